import type { Kysely } from "kysely";

/** Each covers one of the dashboard's counts, which then reads no table row and sorts nothing. */
const INDEXES = {
  failures_by_blame: ["repository_id", "blame", "created_at"],
  failures_by_builder: ["repository_id", "builder", "created_at", "blame"],
  failures_by_worker: ["repository_id", "worker", "created_at", "blame"],
  failures_by_verdict: ["repository_id", "blame", "incident_id", "thread_id", "created_at"],
  failures_by_signature: ["repository_id", "incident_id", "created_at", "signature", "blame"],
};

export async function createDashboardIndexes(db: Kysely<unknown>): Promise<void> {
  for (const [name, columns] of Object.entries(INDEXES)) {
    await db.schema.createIndex(name).on("failures").columns(columns).execute();
  }
  await db.schema
    .createIndex("reports_by_period")
    .on("reports")
    .columns(["repository_id", "thread_id", "created_at"])
    .execute();
  await db.schema
    .createTable("messages")
    .addColumn("incident_id", "bigint", (column) =>
      column.primaryKey().references("incidents.id").onDelete("cascade"),
    )
    .addColumn("text", "text", (column) => column.notNull())
    .execute();
}
