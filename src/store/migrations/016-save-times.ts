import type { Kysely } from "kysely";

export async function addSaveTimes(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .alterTable("builds")
    .addColumn("saved_at", "bigint", (column) => column.notNull().defaultTo(0))
    .execute();
  await db.schema.createIndex("builds_by_saved_at").on("builds").column("saved_at").execute();
}
