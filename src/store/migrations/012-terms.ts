import { sql, type Kysely } from "kysely";

export async function createTerms(db: Kysely<unknown>, isPostgres: boolean): Promise<void> {
  await db.schema
    .createTable("terms")
    .addColumn("repository_id", "bigint", (column) => column.notNull())
    .addColumn("term", "bigint", (column) => column.notNull())
    .addColumn("incident_id", "bigint", (column) =>
      column.notNull().references("incidents.id").onDelete("cascade"),
    )
    .addColumn("thread_id", "bigint", (column) => column.notNull())
    .addColumn("seen_at", "bigint", (column) => column.notNull())
    .addColumn("weight", "integer", (column) => column.notNull())
    .addColumn("total", "integer", (column) => column.notNull())
    .addPrimaryKeyConstraint("terms_key", ["repository_id", "term", "incident_id"])
    // A term's rows then lie together, and a look-up reads one page.
    .modifyEnd(sql.raw(isPostgres ? "" : "without rowid"))
    .execute();
  await db.schema.createIndex("terms_by_incident_id").on("terms").column("incident_id").execute();
}
