import { configOf } from "../../app/repository-config.js";
import { noisiest } from "./noisiest.js";
import { overrules } from "./overrules.js";
import type { Scope } from "./period.js";
import { topIncidents, unexplainedIncidents } from "./rank-incidents.js";
import { sumOf, verdictsByDay } from "./verdicts.js";

export type Overview = Awaited<ReturnType<typeof overviewOf>>;

/** The head of each of a repository's lists. */
export async function overviewOf(scope: Scope) {
  const first = (perPage: number) => ({ page: 1, perPage });
  const days = await verdictsByDay(scope);
  return {
    mode: configOf(scope.repository).mode,
    verdicts: sumOf(days.map((day) => day.verdicts)),
    days,
    incidents: await topIncidents(scope, first(6)),
    builders: await noisiest(scope, "builder", first(6)),
    workers: await noisiest(scope, "worker", first(6)),
    unexplained: await unexplainedIncidents(scope, first(6)),
    overrules: await overrules(scope, first(4)),
  };
}
