import { sql } from "kysely";
import { DAY } from "../../history/incident.js";
import { prepared, preparedRow, type Operand, type Slot } from "../../store/prepared.js";
import type { Repository } from "../../store/repositories.js";
import type { Database } from "../../store/tables.js";
import { BLAMES, type Blame } from "../../verdict/evidence.js";

export const MAX_DAYS = 3660;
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
  /** The period's first and last millisecond. */
  start: number;
  end: number;
  /** No failure of the repository lies outside it. */
  isAll: boolean;
  /** Nothing later counts. A list's further pages ask for the same one. */
  asOf: Date | null;
}

const selectEnds = preparedRow(
  (_db, id: Slot<number>) => sql<{ earliest: number | null; latest: number }>`
    select (select min(created_at) from failures where repository_id = ${id}) as earliest,
      (select max(created_at) from failures where repository_id = ${id}) as latest`,
);

/** By default it ends at the latest failure, since imported history may be years old. */
export async function resolveScope(
  db: Database,
  repository: Repository,
  asked: { days: number; until?: string; asOf?: Date | null },
): Promise<Scope> {
  const { earliest = null, latest = 0 } = (await selectEnds(db, repository.id)) ?? {};
  const history = earliest === null ? null : { from: dayOf(earliest), until: dayOf(latest) };
  const asOf = asked.asOf ?? (history && new Date(latest));
  const until = asked.until ?? dayOf(asOf ?? Date.now());
  const period = { from: addDays(until, 1 - asked.days), until, days: asked.days, history };
  const start = Date.parse(period.from);
  const end = Math.min(start + period.days * DAY - 1, asked.asOf?.getTime() ?? Infinity);
  const isAll = earliest !== null && start <= earliest && end >= latest;
  return { db, repository, period, start, end, isAll, asOf };
}

export function periodBetween(from: string, until: string) {
  return { days: Math.min((Date.parse(until) - Date.parse(from)) / DAY + 1, MAX_DAYS), until };
}

export function dayOf(time: number | Date): string {
  return new Date(time).toISOString().slice(0, -"T00:00:00.000Z".length);
}

export function addDays(day: string, count: number): string {
  return dayOf(Date.parse(day) + count * DAY);
}

/** SQLite would bind a number as a float, and PostgreSQL might take it for 32 bits. */
export function bigint(value: Operand<number>) {
  return sql<number>`cast(${value} as bigint)`;
}

export interface Bounds {
  repository: { id: number };
  start: number;
  end: number;
}

export function isWithin(
  { repository, start, end }: Bounds | Slot<Bounds>,
  time = sql`created_at`,
) {
  return sql<boolean>`repository_id = ${repository.id}
    and ${time} between ${bigint(start)} and ${bigint(end)}`;
}

/** For failures. The longest period is the slowest, and needs no look at any row's time. */
export function isWithinForGrouping(scope: Scope) {
  return scope.isAll
    ? sql<boolean>`repository_id = ${scope.repository.id}`
    : isWithin(scope, UNINDEXED_TIME);
}

/** How many failures have each verdict. */
export type Verdicts = Record<Blame, number>;

export interface Day {
  date: string;
  verdicts: Verdicts;
}

/** Columns that make a group's row a `Verdicts`. */
export const VERDICT_COUNTS = sql.join(
  BLAMES.map(
    (blame) => sql`count(case when blame = ${sql.lit(blame)} then 1 end) as ${sql.id(blame)}`,
  ),
);

export function sumVerdicts(parts: Verdicts[]): Verdicts {
  const sum = { "this-change": 0, "not-this-change": 0, unclear: 0 };
  for (const part of parts) {
    sum["this-change"] += part["this-change"];
    sum["not-this-change"] += part["not-this-change"];
    sum.unclear += part.unclear;
  }
  return sum;
}

export function countFailures(verdicts: Verdicts): number {
  return BLAMES.reduce((total, blame) => total + verdicts[blame], 0);
}

export async function countVerdictsByDay({ db, repository, period }: Scope): Promise<Day[]> {
  const first = Date.parse(period.from);
  const rows = await countByDay(db, repository.id, first, period.days);
  return rows.map((verdicts, index) => ({ date: dayOf(first + index * DAY), verdicts }));
}

/** Counting ranges of an index is ten times as quick as grouping by day. */
const countByDay = prepared(
  (_db, repositoryId: Slot<number>, first: Slot<number>, days: Slot<number>) => {
    const start = sql`${bigint(first)} + n * ${bigint(DAY)}`;
    const counts = BLAMES.map(
      (blame) => sql`(
        select count(*) from failures
        where repository_id = ${repositoryId} and blame = ${blame}
          and created_at >= ${start} and created_at < ${start} + ${bigint(DAY)}
      ) as ${sql.id(blame)}`,
    );
    return sql<Verdicts>`
      with recursive days (n) as (select 0 union all select n + 1 from days where n + 1 < ${days})
      select ${sql.join(counts)} from days order by n`;
  },
);
