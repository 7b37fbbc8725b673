import { sql } from "kysely";
import { findBreakage, listBreakages } from "../../app/watch/list-breakages.js";
import type { Breakage } from "../../decide/breakage.js";
import type { Repository } from "../../store/repositories.js";
import type { Database } from "../../store/tables.js";
import { listBadWorkers } from "../../store/worker-faults.js";
import { bigint, type Scope } from "./period.js";
import { paged, type Paging } from "./sightings.js";

export type Now = Awaited<ReturnType<typeof loadNow>>;
export type ShownBreakage = NonNullable<Awaited<ReturnType<typeof findShownBreakage>>>;

/** What is red, and how fresh that knowledge is. */
export async function loadNow(db: Database, repository: Repository) {
  const masters = await mastersOf(db, repository);
  const streak = await db
    .selectFrom("streaks")
    .select("id")
    .where("repository_id", "=", repository.id)
    .limit(1)
    .executeTakeFirst();
  return {
    /** Unless the App follows every build, an empty list does not mean that all is green. */
    isWatched: masters.length > 0 || streak !== undefined,
    masters,
    breakages: await listBreakages(db, repository),
    badWorkers: await listBadWorkers(db, repository.id),
  };
}

export async function findShownBreakage(db: Database, repository: Repository, id: number) {
  const breakage = await findBreakage(db, repository, id);
  if (!breakage) return null;
  const incident = await db
    .selectFrom("incidents")
    .select("fingerprint")
    .where("repository_id", "=", repository.id)
    .where("fingerprint", "=", breakage.failure.fingerprint)
    .executeTakeFirst();
  return { ...breakage, incident: incident?.fingerprint ?? null };
}

/** Red or mended, by when the App first saw them. */
export function breakagesIn({ db, repository, start, end }: Scope, paging: Paging) {
  const fetch = async (limit: number, offset: number) => {
    const { rows } = await sql<{ id: number }>`
      select breakage_id as id from streaks join reports on reports.thread_id = streaks.thread_id
      where streaks.repository_id = ${repository.id} and breakage_id is not null
      group by breakage_id having min(created_at) between ${bigint(start)} and ${bigint(end)}
      order by min(created_at) desc, breakage_id desc limit ${limit} offset ${offset}
    `.execute(db);
    return rows;
  };
  return paged(paging, fetch, (rows) => findEach(db, repository, rows));
}

/** Those that began with the builds of these threads, newest first. */
export async function breakagesOfBuilds(db: Database, repository: Repository, threadIds: number[]) {
  if (threadIds.length === 0) return [];
  const rows = await db
    .selectFrom("streaks")
    .select("breakage_id as id")
    .distinct()
    .where("thread_id", "in", threadIds)
    .where("breakage_id", "is not", null)
    .orderBy("breakage_id", "desc")
    .$narrowType<{ id: number }>()
    .execute();
  return findEach(db, repository, rows);
}

async function findEach(db: Database, repository: Repository, rows: { id: number }[]) {
  const found: (Breakage | null)[] = [];
  for (const { id } of rows) found.push(await findBreakage(db, repository, id));
  return found.filter((breakage) => breakage !== null);
}

/** The watched masters that have built this repository. */
async function mastersOf(db: Database, repository: Repository) {
  const { rows } = await sql<{ master: string; caught_up_at: number; builder: string | null }>`
    select master, caught_up_at, (
      select min(builder_url) from build_results where repository_id = ${repository.id} and builder_url >= master
    ) as builder
    from watches order by master
  `.execute(db);
  return rows
    .filter(({ master, builder }) => builder?.startsWith(master))
    .map(({ master, caught_up_at }) => ({ url: master, caughtUpAt: caught_up_at }));
}
