import { sql } from "kysely";
import type { ThreadIdentity } from "../../store/threads.js";
import type { Blame } from "../../verdict/evidence.js";
import { isAmong, membersOf } from "./joins.js";
import { isWithin, UNINDEXED_TIME, type Scope } from "./period.js";
import { describeThread, listSightings, paged, type Paging } from "./sightings.js";

// The lists behind the numbers that the other pages show.

export interface ListFilter {
  /** A fingerprint, which stands for the incidents joined to it too. */
  incident?: string;
  builder?: string;
  worker?: string;
  verdict?: Blame;
}

export type FailureListing = Awaited<ReturnType<typeof listFailures>>;
export type ThreadListing = Awaited<ReturnType<typeof listThreads>>;
export type ListedThread = ThreadListing["items"][number];

export async function listFailures(scope: Scope, filter: ListFilter, paging: Paging) {
  const condition = await matches(scope, filter);
  const { total } = await scope.db
    .selectFrom("failures")
    .select(sql<number>`count(*)`.as("total"))
    .where(condition)
    .executeTakeFirstOrThrow();
  return { filter, total, ...(await listSightings(scope.db, condition, paging)) };
}

/** Those with a report in the period. A verdict keeps only the pull requests that have it. */
export async function listThreads(scope: Scope, filter: ListFilter, paging: Paging) {
  const { db } = scope;
  const { incident, verdict } = filter;
  const reported = incident
    ? sql`failures where ${await matches(scope, filter)}`
    : sql`reports where ${isWithin(scope, UNINDEXED_TIME)}`;
  const source = verdict ? sql`${reported} and ${isOnPullWith(verdict)}` : reported;
  const counted = await sql<{ total: number }>`
    select count(distinct thread_id) as total from ${source}
  `.execute(db);
  const fetch = async (limit: number, offset: number) => {
    const { rows } = await sql<ThreadIdentity & { id: number; verdict: Blame | null; at: number }>`
      select id, number, type, title, author, url, blame as verdict, at from threads join (
        select thread_id, max(created_at) as at from ${source}
        group by thread_id order by 2 desc, 1 desc limit ${limit} offset ${offset}
      ) as listed on thread_id = threads.id order by at desc, thread_id desc
    `.execute(db);
    return rows;
  };
  const list = await paged(paging, fetch, (rows) =>
    rows.map((row) => ({
      ...describeThread(row),
      verdict: row.verdict,
      lastReportAt: new Date(row.at),
    })),
  );
  return { filter, total: counted.rows[0]?.total ?? 0, ...list };
}

/** For rows that have a `thread_id`. It asks for the verdict on the whole pull request. */
function isOnPullWith(verdict: Blame) {
  return sql<boolean>`exists (
    select 1 from threads where threads.id = thread_id and type = 'pull' and threads.blame = ${verdict}
  )`;
}

async function matches(scope: Scope, { incident, builder, worker, verdict }: ListFilter) {
  const conditions = [
    isWithin(scope),
    ...(incident ? [isAmong(await membersOf(scope.db, scope.repository.id, incident))] : []),
    ...(builder ? [sql`builder = ${builder}`] : []),
    ...(worker ? [sql`worker = ${worker}`] : []),
    ...(verdict ? [sql`blame = ${verdict}`] : []),
  ];
  return sql<boolean>`${sql.join(conditions, sql` and `)}`;
}
