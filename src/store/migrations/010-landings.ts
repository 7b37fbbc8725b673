import type { Kysely } from "kysely";

export async function createLandings(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("landings")
    .addColumn("repository_id", "bigint", (column) =>
      column.notNull().references("repositories.id").onDelete("cascade"),
    )
    .addColumn("sha", "text", (column) => column.notNull())
    .addColumn("previous", "text")
    .addColumn("number", "integer")
    .addColumn("at", "bigint", (column) => column.notNull())
    .addPrimaryKeyConstraint("landings_key", ["repository_id", "sha"])
    .execute();
  await db.schema
    .createIndex("landings_by_time")
    .on("landings")
    .columns(["repository_id", "at"])
    .execute();
}
