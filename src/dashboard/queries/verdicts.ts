import { sql } from "kysely";
import { DAY } from "../../history/incident.js";
import { BLAMES, type Blame } from "../../verdict/evidence.js";
import { addDays, bigint, type Scope } from "./period.js";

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

export function sumOf(parts: Verdicts[]): Verdicts {
  const sum = { "this-change": 0, "not-this-change": 0, unclear: 0 };
  for (const part of parts) for (const blame of BLAMES) sum[blame] += part[blame];
  return sum;
}

export function totalOf(verdicts: Verdicts): number {
  return BLAMES.reduce((total, blame) => total + verdicts[blame], 0);
}

/** Counting ranges of an index is ten times as quick as grouping by day. */
export async function verdictsByDay({ db, repository, period }: Scope): Promise<Day[]> {
  const start = sql`${bigint(Date.parse(period.from))} + n * ${bigint(DAY)}`;
  const counts = BLAMES.map(
    (blame) => sql`(
      select count(*) from failures
      where repository_id = ${repository.id} and blame = ${blame}
        and created_at >= ${start} and created_at < ${start} + ${bigint(DAY)}
    ) as ${sql.id(blame)}`,
  );
  const { rows } = await sql<Verdicts>`
    with recursive days (n) as (select 0 union all select n + 1 from days where n + 1 < ${period.days})
    select ${sql.join(counts)} from days order by n
  `.execute(db);
  return rows.map((verdicts, index) => ({ date: addDays(period.from, index), verdicts }));
}
