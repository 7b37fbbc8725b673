import { sql } from "kysely";
import { DAY } from "../../history/incident.js";
import type { Database } from "../../store/tables.js";
import { bigint, dayOf } from "./period.js";
import { sumOf, totalOf, VERDICT_COUNTS, type Day, type Verdicts } from "./verdicts.js";

const MOST_STEPS = 48;
const MOST_BUILDERS = 12;

export type Timeline = Awaited<ReturnType<typeof timelineOf>>;

/** Sightings from the first to the last, for the builders that had the most. */
export async function timelineOf(db: Database, incidents: number[], first: number, last: number) {
  const start = Date.parse(dayOf(first));
  const daysPerStep = Math.ceil((last + 1 - start) / DAY / MOST_STEPS);
  const step = daysPerStep * DAY;
  const { rows } = await sql<Verdicts & { builder: string | null; step: number }>`
    select builder, (created_at - ${bigint(start)}) / ${bigint(step)} as step, ${VERDICT_COUNTS}
    from failures where incident_id in (${sql.join(incidents)}) group by 1, 2 order by 1, 2
  `.execute(db);

  const byBuilder = new Map<string | null, Day[]>();
  for (const { builder, step: index, ...verdicts } of rows) {
    const steps = byBuilder.get(builder) ?? [];
    steps.push({ date: dayOf(start + index * step), verdicts });
    byBuilder.set(builder, steps);
  }
  const builders = [...byBuilder]
    .map(([name, steps]) => ({
      name,
      failures: totalOf(sumOf(steps.map((it) => it.verdicts))),
      steps,
    }))
    .sort((a, b) => b.failures - a.failures);
  return {
    from: dayOf(first),
    until: dayOf(last),
    daysPerStep,
    builders: builders.slice(0, MOST_BUILDERS),
    moreBuilders: Math.max(0, builders.length - MOST_BUILDERS),
  };
}
