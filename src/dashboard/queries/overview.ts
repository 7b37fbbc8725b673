import { sql } from "kysely";
import { configOf, configProblemsOf } from "../../app/repository-config.js";
import { markSchema } from "../../store/schemas.js";
import { loadNow } from "./breakages.js";
import {
  isWithin,
  sumVerdicts,
  countFailures,
  UNINDEXED_TIME,
  VERDICT_COUNTS,
  countVerdictsByDay,
  type Scope,
  type Verdicts,
} from "./period.js";
import { topIncidents, unexplainedIncidents } from "./rank-incidents.js";
import { describeMark, paged, pageOf, type Paging } from "./sightings.js";

export type Overview = Awaited<ReturnType<typeof loadOverview>>;

/** The head of each of a repository's lists. */
export async function loadOverview(scope: Scope) {
  const first = (perPage: number) => ({ page: 1, perPage });
  const days = await countVerdictsByDay(scope);
  return {
    mode: configOf(scope.repository).mode,
    configProblems: configProblemsOf(scope.repository),
    now: await loadNow(scope.db, scope.repository),
    verdicts: sumVerdicts(days.map((day) => day.verdicts)),
    days,
    incidents: await topIncidents(scope, first(6)),
    builders: await rankMachines(scope, "builder", first(6)),
    workers: await rankMachines(scope, "worker", first(6)),
    unexplained: await unexplainedIncidents(scope, first(6)),
    overrules: await listOverrules(scope, first(4)),
  };
}

export type MachineSummary = "builder" | "worker";

/** Builders or workers, by their failures. */
export function rankMachines(scope: Scope, machine: MachineSummary, paging: Paging) {
  const column = sql.ref(machine);
  const firstName = sql`select min(${column}) from failures where repository_id = ${scope.repository.id}`;
  // Hops from name to name in the index, and so reads only the period's part of it.
  const fetch = async (limit: number, offset: number) => {
    const { rows } = await sql<{ name: string; total: number }>`
      with recursive names (name) as (
        ${firstName}
        union all select (${firstName} and ${column} > name) from names where name is not null
      )
      select name, (select count(*) from failures where ${column} = name and ${isWithin(scope)}) as total
      from names order by total desc, name limit ${limit} offset ${offset}
    `.execute(scope.db);
    return rows.filter(({ total }) => total > 0);
  };
  const describe = async ({ name }: { name: string }) => {
    const { rows } = await sql<Verdicts>`
      select ${VERDICT_COUNTS} from failures where ${column} = ${name} and ${isWithin(scope)}
    `.execute(scope.db);
    return rows.map((verdicts) => ({ name, failures: countFailures(verdicts), verdicts }));
  };
  return paged(paging, fetch, async (rows) => (await Promise.all(rows.map(describe))).flat());
}

/** A thread counts once, by the last word on it, and in the period of its reports. */
export async function listOverrules(scope: Scope, paging: Paging) {
  const { db, repository } = scope;
  const reported = db
    .selectFrom("reports")
    .select("thread_id")
    .where(isWithin(scope, UNINDEXED_TIME));
  const { threads } = await reported
    .clearSelect()
    .select(sql<number>`count(distinct thread_id)`.as("threads"))
    .executeTakeFirstOrThrow();
  const marks = await db
    .selectFrom("marks")
    .innerJoin("threads", (join) =>
      join
        .onRef("threads.repository_id", "=", "marks.repository_id")
        .onRef("threads.number", "=", "marks.number"),
    )
    .select(["marks.number", "kind", "mark", "title"])
    .where("marks.repository_id", "=", repository.id)
    .where("kind", "in", ["caused", "unrelated"])
    .where("undone_by", "is", null)
    .where((when) => when.exists(reported.where("thread_id", "=", sql<number>`threads.id`)))
    .orderBy("at")
    .orderBy("marks.id")
    .execute();
  const lastWords = new Map(marks.map((mark) => [mark.number, mark]));
  const words = marks.filter((mark) => lastWords.get(mark.number) === mark).reverse();
  const caused = words.filter(({ kind }) => kind === "caused").length;
  const described = words.map(({ mark, title }) => ({
    ...describeMark(markSchema.parse(JSON.parse(mark))),
    title,
  }));
  const list = await pageOf(described, paging);
  return { threads, caused, unrelated: words.length - caused, ...list };
}
