import type { Kysely } from "kysely";

/** The files of the reverts that are stored already stay unknown. */
export async function addRevertedPaths(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable("outcomes").addColumn("paths", "text").execute();
  await db.schema
    .createIndex("outcomes_by_kind")
    .on("outcomes")
    .columns(["repository_id", "kind", "at"])
    .execute();
}
