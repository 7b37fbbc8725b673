import { sql, type ColumnDefinitionBuilder, type Kysely } from "kysely";

const required = (column: ColumnDefinitionBuilder) => column.notNull();
const ownedBy = (table: string) => (column: ColumnDefinitionBuilder) =>
  column.notNull().references(`${table}.id`).onDelete("cascade");

export async function createWatchTables(db: Kysely<unknown>, isPostgres: boolean): Promise<void> {
  const inRepository = (name: string) =>
    db.schema.createTable(name).addColumn("repository_id", "bigint", ownedBy("repositories"));
  const index = (table: string, ...columns: string[]) =>
    db.schema
      .createIndex(`${table}_by_${columns.join("_")}`)
      .on(table)
      .columns(columns);

  const statements = [
    db.schema
      .createTable("watches")
      .addColumn("master", "text", (column) => column.primaryKey())
      .addColumn("cursor", "text", required)
      .addColumn("caught_up_at", "bigint", required),

    db.schema
      .alterTable("build_results")
      .addColumn("is_trial", "integer", (column) => column.notNull().defaultTo(0)),
    inRepository("finished_builds")
      .addColumn("url", "text", required)
      .addColumn("finished_at", "bigint", required)
      .addColumn("due_at", "bigint", required)
      .addColumn("misses", "integer", required)
      .addColumn("build", "text", required),
    index("finished_builds", "repository_id", "url").unique(),

    inRepository("streaks")
      .addColumn("id", isPostgres ? "bigserial" : "integer", (column) =>
        isPostgres ? column.primaryKey() : column.primaryKey().autoIncrement(),
      )
      .addColumn("thread_id", "bigint", ownedBy("threads"))
      .addColumn("breakage_id", "bigint")
      .addColumn("builder_url", "text", required)
      .addColumn("ended_at", "bigint")
      .addColumn("is_settled", "integer", required)
      .addColumn("review_at", "bigint")
      .addColumn("tell_at", "bigint")
      .addColumn("streak", "text", required),
    index("streaks", "repository_id", "ended_at"),
    index("streaks", "repository_id", "builder_url", "is_settled"),
    index("streaks", "breakage_id"),
    index("streaks", "thread_id"),
    index("streaks", "review_at").where(sql.ref("review_at"), "is not", null),
    index("streaks", "tell_at").where(sql.ref("tell_at"), "is not", null),

    inRepository("notices")
      .addColumn("breakage_id", "bigint", required)
      .addColumn("recipient", "text", required)
      .addColumn("created_at", "bigint", required),
    index("notices", "repository_id", "breakage_id", "recipient").unique(),
    index("notices", "repository_id", "created_at"),

    inRepository("worker_faults")
      .addColumn("worker", "text", required)
      .addColumn("faults", "text", required),
    index("worker_faults", "repository_id", "worker").unique(),
  ];
  for (const statement of statements) await statement.execute();
}
