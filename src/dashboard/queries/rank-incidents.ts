import { sql } from "kysely";
import type { Fingerprinted } from "../../history/fingerprint.js";
import { DAY } from "../../history/incident.js";
import { bigint, isWithin, isWithinForGrouping, type Scope } from "./period.js";
import { paged, type Paging } from "./sightings.js";

const MAX_TREND_POINTS = 30;

export type RankedIncident = Awaited<ReturnType<typeof describeIncidents>>[number];

/** By innocent pull requests hit. Those that hit none follow, by their failures. */
export function topIncidents(scope: Scope, paging: Paging) {
  const fetch = async (limit: number, offset: number) => {
    const wanted = offset + limit;
    const innocent = await groupByIncident(scope)
      .where("blame", "=", "not-this-change")
      .clearOrderBy()
      .orderBy(sql`count(distinct thread_id)`, "desc")
      .orderBy("incident_id", "desc")
      .limit(wanted)
      .execute();
    if (innocent.length === wanted) return innocent.slice(offset);
    const others = await groupByIncident(scope)
      .having(sql<boolean>`count(case when blame = 'not-this-change' then 1 end) = 0`)
      .limit(wanted - innocent.length)
      .execute();
    return [...innocent, ...others].slice(offset);
  };
  return paged(paging, fetch, (rows) => describeIncidents(scope, rows));
}

/** Those that no signature matched in the period, by their failures. */
export function unexplainedIncidents(scope: Scope, paging: Paging) {
  const query = groupByIncident(scope).having(sql<boolean>`count(signature) = 0`);
  return paged(
    paging,
    (limit, offset) => query.limit(limit).offset(offset).execute(),
    (rows) => describeIncidents(scope, rows),
  );
}

function groupByIncident(scope: Scope) {
  return scope.db
    .selectFrom("failures")
    .select("incident_id as id")
    .where(isWithinForGrouping(scope))
    .groupBy("incident_id")
    .orderBy(sql`count(*)`, "desc")
    .orderBy("incident_id", "desc");
}

async function describeIncidents(scope: Scope, ranked: { id: number }[]) {
  const ids = ranked.map(({ id }) => id);
  const own = sql`from failures where incident_id = incidents.id`;
  const rows = await scope.db
    .selectFrom("incidents")
    .select(["id", "fingerprint", "kind", "summary", "example"])
    .select([
      sql<number>`(select count(distinct thread_id) ${own}
        and blame = 'not-this-change' and ${isWithinForGrouping(scope)})`.as("innocentPulls"),
      sql<string | null>`(select max(signature) ${own} and ${isWithin(scope)})`.as("signature"),
      sql<number>`(select max(created_at) ${own})`.as("lastSeen"),
    ])
    .where("id", "in", ids)
    .execute();
  const trends = await loadTrends(scope, ids);
  return rows
    .sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
    .map(({ id, example, lastSeen, ...incident }) => {
      const { cause, tests, targets } = JSON.parse(example) as Fingerprinted;
      const trend = trends.filter((point) => point.id === id).map(({ count }) => count);
      return {
        ...incident,
        subject: tests[0] ?? targets[0] ?? null,
        hasCause: cause !== null,
        failures: trend.reduce((sum, count) => sum + count, 0),
        lastSeenAt: new Date(lastSeen),
        trend,
      };
    });
}

/** Each incident's failures in steps of whole days, of which only the first may be short. */
async function loadTrends(scope: Scope, ids: number[]) {
  const { from, days } = scope.period;
  const step = Math.ceil(days / MAX_TREND_POINTS);
  const start = Date.parse(from);
  const end = start + days * DAY;
  const ranges = Array.from({ length: Math.ceil(days / step) }, (_, index) => {
    const high = end - index * step * DAY;
    return sql`(${bigint(Math.max(start, high - step * DAY))}, ${bigint(high)})`;
  });
  const { rows } = await sql<{ id: number; count: number }>`
    with steps (low, high) as (values ${sql.join(ranges)})
    select id, (
      select count(*) from failures
      where incident_id = incidents.id and created_at >= low and created_at < high
    ) as count
    from incidents cross join steps where id in (${sql.join(ids)}) order by low
  `.execute(scope.db);
  return rows;
}
