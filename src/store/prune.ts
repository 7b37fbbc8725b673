import { sql } from "kysely";
import { DAY } from "../history/incident.js";
import { atomically } from "./open-database.js";
import { deleteReport, reportsOf } from "./reports.js";
import type { Database } from "./tables.js";
import { updateThread } from "./threads.js";

const BATCH = 100;
/** For rows that take no others with them. */
const LARGE_BATCH = 5000;

/** Deletes a batch of what is older than `cutoff`. True while there is more. */
export async function prune(db: Database, cutoff: number): Promise<boolean> {
  if (await pruneReports(db, cutoff)) return true;
  await db.deleteFrom("commands").where("received_at", "<", cutoff).execute();
  if (await pruneThreads(db)) return true;

  for (const table of ["withdrawals", "proposals"] as const)
    await db.deleteFrom(table).where("at", "<", cutoff).execute();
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
  return pruneTimelines(db, cutoff);
}

/**
 * A build that stays keeps all that its timeline is made of, as a verdict on a part of that could
 * clear a guilty change. Each builder keeps its newest build, which says where it stands.
 */
async function pruneTimelines(db: Database, cutoff: number): Promise<boolean> {
  const oldest = await db
    .selectFrom("builds")
    .select((it) => it.fn.min<number | null>("saved_at").as("at"))
    .executeTakeFirstOrThrow();
  const horizon = Math.min(cutoff, oldest.at ?? cutoff) - DAY;
  const commits = sql`
    delete from commits where (repository_id, sha) in (
      select repository_id, sha from commits where used_at < ${horizon} limit ${LARGE_BATCH})`;
  const results = sql`
    delete from build_results where (repository_id, url) in (
      select repository_id, url from build_results as aged
      where finished_at < ${horizon}
        and not exists (select 1 from commits where repository_id = aged.repository_id and sha = aged.revision)
        and exists (
          select 1 from build_results
          where repository_id = aged.repository_id and builder_url = aged.builder_url and number > aged.number
            and branch is not distinct from aged.branch and is_trial = 0)
      limit ${LARGE_BATCH})`;
  for (const query of [commits, results])
    if ((await query.execute(db)).numAffectedRows) return true;
  return false;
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
