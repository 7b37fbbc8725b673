import { sql } from "kysely";
import { DAY } from "../history/incident.js";
import { atomically } from "./open-database.js";
import { deleteReport, reportsOf } from "./reports.js";
import type { Database } from "./tables.js";
import { updateThread } from "./threads.js";

const BATCH = 100;

/** Deletes a batch of what is older than `cutoff`. True while there is more. */
export async function prune(db: Database, cutoff: number): Promise<boolean> {
  if (await pruneReports(db, cutoff)) return true;
  await db.deleteFrom("commands").where("received_at", "<", cutoff).execute();
  if (await pruneThreads(db)) return true;

  await db.deleteFrom("withdrawals").where("at", "<", cutoff).execute();
  for (const table of ["outcomes", "marks"] as const) {
    const isOnLiveThread = sql<boolean>`exists (
      select 1 from threads join reports on thread_id = threads.id
      where threads.repository_id = ${sql.table(table)}.repository_id and threads.number = ${sql.table(table)}.number)`;
    await db
      .deleteFrom(table)
      .where("at", "<", cutoff)
      .where(sql<boolean>`not ${isOnLiveThread}`)
      .execute();
  }
  const linked = db.selectFrom("reports").select("build_url").where("build_url", "is not", null);
  await db.deleteFrom("builds").where("url", "not in", linked).execute();
  const breakages = db
    .selectFrom("streaks")
    .select("breakage_id")
    .where("breakage_id", "is not", null);
  await db
    .deleteFrom("notices")
    .where("created_at", "<", cutoff)
    .where("breakage_id", "not in", breakages)
    .execute();
  if (await pruneOldestDay(db, "build_results", "finished_at", cutoff)) return true;

  // A report that stays needs the commits of its timeline, which were last used at about its time.
  const oldest = await db
    .selectFrom("reports")
    .select((it) => it.fn.min<number | null>("created_at").as("at"))
    .executeTakeFirstOrThrow();
  return pruneOldestDay(db, "commits", "used_at", Math.min(cutoff, oldest.at ?? cutoff) - DAY);
}

/** False if nothing was older than `cutoff`. */
async function pruneOldestDay(
  db: Database,
  table: "commits" | "build_results",
  column: "used_at" | "finished_at",
  cutoff: number,
): Promise<boolean> {
  const [rows, time] = [sql.table(table), sql.ref(column)];
  const { numAffectedRows } = await sql`
    delete from ${rows} where ${time} < ${cutoff} and ${time} < (select min(${time}) + ${DAY} from ${rows})
  `.execute(db);
  return Boolean(numAffectedRows);
}

/** A thread's reports go together, as a verdict on some of them could clear a guilty change. */
async function pruneReports(db: Database, cutoff: number): Promise<boolean> {
  const old = await db
    .selectFrom("reports as aged")
    .select("thread_id")
    .where("created_at", "<", cutoff)
    .where(
      sql<boolean>`not exists (select 1 from reports where thread_id = aged.thread_id and created_at >= ${cutoff})`,
    )
    .where(
      sql<boolean>`not exists (select 1 from commands where thread_id = aged.thread_id and received_at >= ${cutoff})`,
    )
    .limit(BATCH)
    .execute();
  await atomically(db, async (on) => {
    for (const threadId of new Set(old.map(({ thread_id }) => thread_id))) {
      // Forgetting the comment leaves it on GitHub, where a thread with no reports would lose it.
      await updateThread(on, threadId, { posted: null });
      for (const { id } of await reportsOf(on, threadId)) await deleteReport(on, id);
    }
  });
  return old.length === BATCH;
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
