import type { Kysely } from "kysely";

export async function createJobs(db: Kysely<unknown>, isPostgres: boolean): Promise<void> {
  if (isPostgres) return;
  await db.schema
    .createTable("jobs")
    .addColumn("id", "integer", (column) => column.primaryKey().autoIncrement())
    .addColumn("lane", "text", (column) => column.notNull())
    .addColumn("installation", "bigint", (column) => column.notNull())
    .addColumn("run_at", "bigint", (column) => column.notNull())
    .addColumn("ticket", "text", (column) => column.notNull())
    .execute();
  await db.schema
    .createIndex("jobs_by_lane_run_at")
    .on("jobs")
    .columns(["lane", "run_at"])
    .execute();
}
