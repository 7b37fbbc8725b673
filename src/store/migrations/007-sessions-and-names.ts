import type { Kysely } from "kysely";

export async function createSessionsAndNames(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("sessions")
    .addColumn("digest", "text", (column) => column.primaryKey())
    .addColumn("ends_at", "bigint", (column) => column.notNull())
    .execute();
  await db.schema
    .createTable("former_names")
    .addColumn("name_key", "text", (column) => column.primaryKey())
    .addColumn("repository_id", "bigint", (column) =>
      column.notNull().references("repositories.id").onDelete("cascade"),
    )
    .execute();
}
