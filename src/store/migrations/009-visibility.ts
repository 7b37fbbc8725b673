import type { Kysely } from "kysely";

export async function addVisibility(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .alterTable("repositories")
    .addColumn("has_hidden_records", "integer", (column) => column.notNull().defaultTo(0))
    .execute();
  await db.schema
    .createTable("uninstalls")
    .addColumn("installation", "bigint", (column) => column.notNull())
    .addColumn("github_id", "bigint", (column) => column.notNull())
    .addPrimaryKeyConstraint("uninstalls_key", ["installation", "github_id"])
    .execute();
}
