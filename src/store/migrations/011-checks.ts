import type { ColumnDefinitionBuilder, Kysely } from "kysely";

const fromZero = (column: ColumnDefinitionBuilder) => column.notNull().defaultTo(0);

export async function createChecks(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("checks")
    .addColumn("thread_id", "bigint", (column) =>
      column.primaryKey().references("threads.id").onDelete("cascade"),
    )
    .addColumn("branch", "text")
    .addColumn("pushed_at", "bigint")
    .addColumn("events", "integer", fromZero)
    .addColumn("read_events", "integer", fromZero)
    .addColumn("misses", "integer", fromZero)
    .addColumn("awaits_base", "integer", fromZero)
    .addColumn("actions", "text")
    .execute();
  for (const column of ["branch", "awaits_base"])
    await db.schema.createIndex(`checks_by_${column}`).on("checks").column(column).execute();
}
