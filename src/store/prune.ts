import { sql } from "kysely";
import { atomically } from "./open-database.js";
import { deleteReport } from "./reports.js";
import type { Database } from "./tables.js";

const BATCH = 100;

/** Deletes a batch of what is older than `cutoff`. True while there is more. */
export async function prune(db: Database, cutoff: number): Promise<boolean> {
  if (await pruneReports(db, cutoff)) return true;
  await db.deleteFrom("commands").where("received_at", "<", cutoff).execute();
  if (await pruneThreads(db)) return true;

  for (const table of ["withdrawals", "outcomes", "marks"] as const) {
    await db.deleteFrom(table).where("at", "<", cutoff).execute();
  }
  const linked = db.selectFrom("reports").select("build_url").where("build_url", "is not", null);
  await db.deleteFrom("builds").where("url", "not in", linked).execute();
  return false;
}

async function pruneReports(db: Database, cutoff: number): Promise<boolean> {
  const old = db.selectFrom("reports").select("id").where("created_at", "<", cutoff);
  const reports = await old.limit(BATCH).execute();
  await atomically(db, async (on) => {
    for (const { id } of reports) await deleteReport(on, id);
  });
  return reports.length === BATCH;
}

/** Of a muted thread, only the fact that it is muted stays. */
async function pruneThreads(db: Database): Promise<boolean> {
  const empty = db
    .selectFrom("threads")
    .select("id")
    .whereRef("generation", "=", "done_generation")
    .where(sql<boolean>`not exists (select 1 from reports where thread_id = threads.id)`)
    .where(sql<boolean>`not exists (select 1 from commands where thread_id = threads.id)`);
  const { numDeletedRows } = await db
    .deleteFrom("threads")
    .where("id", "in", empty.where("is_muted", "=", 0).limit(BATCH))
    .executeTakeFirst();
  if (numDeletedRows === BigInt(BATCH)) return true;

  for (const table of ["changes", "comments"] as const) {
    await db.deleteFrom(table).where("thread_id", "in", empty).execute();
  }
  return false;
}
