import { sql } from "kysely";
import { DAY } from "../../history/incident.js";
import type { Repository } from "../../store/repositories.js";
import type { Database } from "../../store/tables.js";

export const MOST_DAYS = 3660;
/** Keeps SQLite off the indexes by time, after which it would have to sort every row to group it. */
export const UNINDEXED_TIME = sql`+created_at`;

/** Whole days in UTC, with both ends included. */
export interface Period {
  from: string;
  until: string;
  days: number;
  /** The days of the repository's first and latest failure. */
  history: { from: string; until: string } | null;
}

/** One repository's failures in one period. */
export interface Scope {
  db: Database;
  repository: Repository;
  period: Period;
}

/** By default it ends at the latest failure, since imported history may be years old. */
export async function scopeOf(
  db: Database,
  repository: Repository,
  asked: { days: number; until?: string },
): Promise<Scope> {
  const { rows } = await sql<{ earliest: number | null; latest: number }>`
    select (select min(created_at) from failures where repository_id = ${repository.id}) as earliest,
      (select max(created_at) from failures where repository_id = ${repository.id}) as latest
  `.execute(db);
  const [ends] = rows;
  const history =
    ends?.earliest == null ? null : { from: dayOf(ends.earliest), until: dayOf(ends.latest) };
  const until = asked.until ?? history?.until ?? dayOf(Date.now());
  const period = { from: addDays(until, 1 - asked.days), until, days: asked.days, history };
  return { db, repository, period };
}

export function dayOf(time: number | Date): string {
  return new Date(time).toISOString().replace(/T.*/, "");
}

export function addDays(day: string, count: number): string {
  return dayOf(Date.parse(day) + count * DAY);
}

/** SQLite would bind a number as a float, and PostgreSQL might take it for 32 bits. */
export function bigint(value: number) {
  return sql<number>`cast(${value} as bigint)`;
}

export function isWithin({ repository, period }: Scope, time = sql`created_at`) {
  const start = Date.parse(period.from);
  return sql<boolean>`repository_id = ${repository.id}
    and ${time} between ${bigint(start)} and ${bigint(start + period.days * DAY - 1)}`;
}

/** For failures. The longest period is the slowest, and needs no look at any row's time. */
export function isWithinForGrouping(scope: Scope) {
  const { from, until, history } = scope.period;
  const isAll = history !== null && from <= history.from && until >= history.until;
  return isAll
    ? sql<boolean>`repository_id = ${scope.repository.id}`
    : isWithin(scope, UNINDEXED_TIME);
}
