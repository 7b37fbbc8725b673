import type { ColumnDefinitionBuilder, CreateTableBuilder, Kysely } from "kysely";

type Column = (column: ColumnDefinitionBuilder) => ColumnDefinitionBuilder;

const required: Column = (column) => column.notNull();
const startingAt =
  (value: number | string): Column =>
  (column) =>
    column.notNull().defaultTo(value);
const ownedBy =
  (table: string): Column =>
  (column) =>
    column.notNull().references(`${table}.id`).onDelete("cascade");

export async function createHistory(db: Kysely<unknown>, isPostgres: boolean): Promise<void> {
  const withId = (name: string) =>
    db.schema
      .createTable(name)
      .addColumn("id", isPostgres ? "bigserial" : "integer", (column) =>
        isPostgres ? column.primaryKey() : column.primaryKey().autoIncrement(),
      );
  const inRepository = (table: CreateTableBuilder<string, string>) =>
    table.addColumn("repository_id", "bigint", ownedBy("repositories"));
  const plain = (name: string) => db.schema.createTable(name);
  const index = (table: string, ...columns: string[]) =>
    db.schema
      .createIndex(`${table}_by_${columns.join("_")}`)
      .on(table)
      .columns(columns);

  const statements = [
    withId("repositories")
      .addColumn("name", "text", required)
      .addColumn("name_key", "text", (column) => column.notNull().unique())
      .addColumn("github_id", "bigint", (column) => column.unique())
      .addColumn("installation", "bigint")
      .addColumn("is_private", "integer")
      .addColumn("config_text", "text")
      .addColumn("config_problems", "text", startingAt("[]"))
      .addColumn("config_checked_at", "bigint")
      .addColumn("backfill", "text"),

    inRepository(withId("threads"))
      .addColumn("number", "integer", required)
      .addColumn("type", "text", required)
      .addColumn("title", "text")
      .addColumn("author", "text")
      .addColumn("url", "text", required)
      .addColumn("merge_commit", "text")
      .addColumn("generation", "integer", startingAt(0))
      .addColumn("done_generation", "integer", startingAt(0))
      .addColumn("invited_at", "bigint")
      .addColumn("is_muted", "integer", startingAt(0))
      .addColumn("doubted_generation", "integer", startingAt(0))
      .addColumn("lock_owner", "text")
      .addColumn("locked_until", "bigint", startingAt(0))
      .addColumn("numbering", "text", startingAt("[]"))
      .addColumn("blame", "text")
      .addColumn("posted", "text"),
    index("threads", "repository_id", "number").unique(),
    index("threads", "repository_id", "merge_commit"),

    plain("changes")
      .addColumn("thread_id", "bigint", (column) => ownedBy("threads")(column).primaryKey())
      .addColumn("change", "text", required),
    plain("comments")
      .addColumn("thread_id", "bigint", (column) => ownedBy("threads")(column).primaryKey())
      .addColumn("body", "text", required),

    inRepository(withId("reports"))
      .addColumn("thread_id", "bigint", ownedBy("threads"))
      .addColumn("key", "text", required)
      .addColumn("source", "text", required)
      .addColumn("url", "text")
      .addColumn("build_url", "text")
      .addColumn("created_at", "bigint", required)
      .addColumn("edited_at", "bigint", required)
      .addColumn("version", "integer", required)
      .addColumn("reading", "text", required)
      .addColumn("body", "text", required),
    index("reports", "repository_id", "key").unique(),
    index("reports", "thread_id"),
    index("reports", "version"),
    index("reports", "created_at"),

    inRepository(plain("withdrawals"))
      .addColumn("key", "text", required)
      .addColumn("at", "bigint", required),
    index("withdrawals", "repository_id", "key").unique(),

    inRepository(plain("builds"))
      .addColumn("url", "text", required)
      .addColumn("round", "integer", startingAt(0))
      .addColumn("header", "text", required)
      .addColumn("facts", "text", required)
      .addColumn("logs", "text", required),
    index("builds", "repository_id", "url").unique(),

    inRepository(withId("incidents"))
      .addColumn("fingerprint", "text", required)
      .addColumn("kind", "text", required)
      .addColumn("summary", "text", required)
      .addColumn("is_generic", "integer", required)
      .addColumn("example", "text", required),
    index("incidents", "repository_id", "fingerprint").unique(),

    inRepository(withId("failures"))
      .addColumn("incident_id", "bigint", ownedBy("incidents"))
      .addColumn("thread_id", "bigint", ownedBy("threads"))
      .addColumn("report_id", "bigint", ownedBy("reports"))
      .addColumn("created_at", "bigint", required)
      .addColumn("source", "text", required)
      .addColumn("builder", "text")
      .addColumn("worker", "text")
      .addColumn("subjects", "text", required)
      .addColumn("signature", "text")
      .addColumn("blame", "text", startingAt("unclear"))
      .addColumn("is_suspected", "integer", startingAt(1)),
    index("failures", "incident_id", "created_at", "id"),
    index("failures", "repository_id", "created_at"),
    index("failures", "thread_id", "incident_id"),
    index("failures", "report_id"),

    inRepository(plain("features"))
      .addColumn("feature", "text", required)
      .addColumn("incident_id", "bigint", ownedBy("incidents"))
      .addColumn("seen_at", "bigint", required),
    index("features", "repository_id", "feature", "incident_id").unique(),
    index("features", "incident_id"),

    inRepository(plain("outcomes"))
      .addColumn("key", "text", required)
      .addColumn("number", "integer")
      .addColumn("commit_sha", "text")
      .addColumn("kind", "text", required)
      .addColumn("at", "bigint", required)
      .addColumn("by_number", "integer")
      .addColumn("by_commit", "text")
      .addColumn("url", "text", required),
    index("outcomes", "repository_id", "key").unique(),
    index("outcomes", "repository_id", "number", "commit_sha"),

    inRepository(withId("marks"))
      .addColumn("key", "text", required)
      .addColumn("number", "integer", required)
      .addColumn("kind", "text", required)
      .addColumn("worker", "text")
      .addColumn("at", "bigint", required)
      .addColumn("mark", "text", required)
      .addColumn("undone_by", "text")
      .addColumn("fingerprint", "text")
      .addColumn("other_number", "integer")
      .addColumn("other_fingerprint", "text"),
    index("marks", "repository_id", "key").unique(),
    ...["number", "worker", "fingerprint", "other_number", "other_fingerprint"].map((column) =>
      index("marks", "repository_id", column),
    ),

    inRepository(plain("commands"))
      .addColumn("thread_id", "bigint", ownedBy("threads"))
      .addColumn("comment_id", "bigint", required)
      .addColumn("author", "text", required)
      .addColumn("received_at", "bigint", required)
      .addColumn("pending", "text"),
    index("commands", "thread_id", "comment_id").unique(),
    index("commands", "repository_id", "author", "received_at"),
  ];
  for (const statement of statements) await statement.execute();
}
