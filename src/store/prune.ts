import { sql } from "kysely";
import { atomically } from "./open-database.js";
import { deleteReport } from "./reports.js";
import type { Database } from "./tables.js";

const BATCH = 100;

/** Deletes a batch of what is older than `cutoff`. True while there is more. */
export async function prune(db: Database, cutoff: number): Promise<boolean> {
  const reports = await db
    .selectFrom("reports")
    .select("id")
    .where("created_at", "<", cutoff)
    .limit(BATCH)
    .execute();
  await atomically(db, async (on) => {
    for (const { id } of reports) await deleteReport(on, id);
  });
  if (reports.length === BATCH) return true;

  const without = (rows: string) => sql<boolean>`not exists (select 1 from ${sql.raw(rows)})`;
  const statements = [
    db.deleteFrom("commands").where("received_at", "<", cutoff),
    db.deleteFrom("withdrawals").where("at", "<", cutoff),
    db.deleteFrom("outcomes").where("at", "<", cutoff),
    db.deleteFrom("marks").where("at", "<", cutoff),
    db
      .deleteFrom("threads")
      .whereRef("generation", "=", "done_generation")
      .where("is_muted", "=", 0)
      .where(without("reports where thread_id = threads.id"))
      .where(without("commands where thread_id = threads.id")),
    db
      .deleteFrom("builds")
      .where(
        "url",
        "not in",
        db.selectFrom("reports").select("build_url").where("build_url", "is not", null),
      ),
  ];
  for (const statement of statements) await statement.execute();
  return false;
}
