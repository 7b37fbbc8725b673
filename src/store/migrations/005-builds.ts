import { sql, type ColumnDefinitionBuilder, type Kysely } from "kysely";

const required = (column: ColumnDefinitionBuilder) => column.notNull();
const ownedBy = (table: string) => (column: ColumnDefinitionBuilder) =>
  column.notNull().references(`${table}.id`).onDelete("cascade");

export async function createBuildTables(db: Kysely<unknown>): Promise<void> {
  const inRepository = (name: string) =>
    db.schema.createTable(name).addColumn("repository_id", "bigint", ownedBy("repositories"));
  const index = (table: string, ...columns: string[]) =>
    db.schema
      .createIndex(`${table}_by_${columns.join("_")}`)
      .on(table)
      .columns(columns);

  const statements = [
    // Changed in place: dropping the table to rebuild it would delete every row that refers to it.
    db.schema.alterTable("threads").alterColumn("number", (column) => column.dropNotNull()),
    index("threads", "repository_id", "url").unique().where(sql.ref("number"), "is", null),
    index("reports", "repository_id", "build_url"),

    inRepository("commits")
      .addColumn("sha", "text", required)
      .addColumn("parent", "text")
      .addColumn("message", "text", required)
      .addColumn("author", "text")
      .addColumn("number", "integer")
      .addColumn("url", "text")
      .addColumn("committed_at", "bigint")
      .addColumn("used_at", "bigint", required)
      .addColumn("diff", "text"),
    index("commits", "repository_id", "sha").unique(),
    index("commits", "repository_id", "number"),
    index("commits", "used_at"),

    inRepository("build_results")
      .addColumn("url", "text", required)
      .addColumn("builder_url", "text", required)
      .addColumn("builder", "text")
      .addColumn("worker", "text")
      .addColumn("number", "integer", required)
      .addColumn("revision", "text")
      .addColumn("branch", "text")
      .addColumn("result", "text", required)
      .addColumn("finished_at", "bigint", required)
      .addColumn("steps", "text")
      .addColumn("failures", "text"),
    index("build_results", "repository_id", "url").unique(),
    index("build_results", "repository_id", "builder_url", "number"),
    index("build_results", "repository_id", "revision"),
    index("build_results", "finished_at"),

    inRepository("suspects")
      .addColumn("thread_id", "bigint", ownedBy("threads"))
      .addColumn("sha", "text", required)
      .addColumn("number", "integer"),
    index("suspects", "thread_id", "sha").unique(),
    index("suspects", "repository_id", "number"),

    inRepository("actions")
      .addColumn("key", "text", required)
      .addColumn("kind", "text", required)
      .addColumn("fingerprint", "text")
      .addColumn("thread_id", "bigint", ownedBy("threads"))
      .addColumn("requested_by", "text")
      .addColumn("created_at", "bigint", required)
      .addColumn("request", "text", required)
      .addColumn("outcome", "text"),
    index("actions", "repository_id", "key").unique(),
    index("actions", "repository_id", "kind", "created_at"),
    index("actions", "repository_id", "fingerprint"),
    index("actions", "thread_id"),
  ];
  for (const statement of statements) await statement.execute();
}
