import type { ColumnDefinitionBuilder, Kysely } from "kysely";

const ofRepository = (column: ColumnDefinitionBuilder) =>
  column.notNull().references("repositories.id").onDelete("cascade");
const required = (column: ColumnDefinitionBuilder) => column.notNull();

export async function createProposalsAndBuilders(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("proposals")
    .addColumn("repository_id", "bigint", ofRepository)
    .addColumn("by_number", "integer", required)
    .addColumn("subject", "text", required)
    .addColumn("kind", "text", required)
    .addColumn("branch", "text")
    .addColumn("url", "text", required)
    .addColumn("at", "bigint", required)
    .addPrimaryKeyConstraint("proposals_key", ["repository_id", "by_number", "subject"])
    .execute();
  await db.schema
    .createIndex("proposals_by_subject")
    .on("proposals")
    .columns(["repository_id", "subject"])
    .execute();
  await db.schema
    .createTable("builders")
    .addColumn("repository_id", "bigint", ofRepository)
    .addColumn("url", "text", required)
    .addColumn("first_followed", "bigint", required)
    .addPrimaryKeyConstraint("builders_key", ["repository_id", "url"])
    .execute();
  await db.schema
    .alterTable("watches")
    .addColumn("left_out", "text", (column) => column.notNull().defaultTo("[]"))
    .execute();
}
