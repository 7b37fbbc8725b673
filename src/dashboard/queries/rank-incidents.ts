import { sql, type RawBuilder } from "kysely";
import { DAY } from "../../history/incident.js";
import { prepared, preparedOne, type Slot } from "../../store/prepared.js";
import { failureSchema } from "../../store/schemas.js";
import { isAmong, loadJoins, type Joins } from "./joins.js";
import {
  bigint,
  isWithin,
  isWithinForGrouping,
  UNINDEXED_TIME,
  type Bounds,
  type Scope,
} from "./period.js";
import { paged, type Paging } from "./sightings.js";

const MAX_TREND_POINTS = 30;
/** Spelled as in the condition of its index, which is otherwise not used. */
const IS_INNOCENT = sql`is_innocent = 1`;

export type RankedIncident = Awaited<ReturnType<typeof describeIncident>>;

interface Ranking {
  score: RawBuilder<unknown>;
  where?: RawBuilder<unknown>;
  having?: RawBuilder<unknown>;
}

/** By innocent pull requests hit. Those that hit none follow, by their failures. */
export async function topIncidents(scope: Scope, paging: Paging) {
  const joins = await loadJoins(scope.db, scope.repository.id);
  const fetch = async (limit: number, offset: number) => {
    const wanted = offset + limit;
    const byPulls = { score: sql`count(distinct thread_id)`, where: IS_INNOCENT };
    const innocent = await rank(scope, joins, byPulls, wanted);
    const others =
      innocent.length < wanted ? await rank(scope, joins, { score: sql`count(*)` }, wanted) : [];
    return [...new Set([...innocent, ...others])].slice(offset, wanted);
  };
  return paged(paging, fetch, (rows) => describeIncidents(scope, joins, rows));
}

/** Those that no signature matched in the period, by their failures. */
export async function unexplainedIncidents(scope: Scope, paging: Paging) {
  const joins = await loadJoins(scope.db, scope.repository.id);
  const ranking = { score: sql`count(*)`, having: sql`count(signature) = 0` };
  return paged(
    paging,
    async (limit, offset) => (await rank(scope, joins, ranking, offset + limit)).slice(offset),
    (rows) => describeIncidents(scope, joins, rows),
  );
}

/**
 * Joined incidents are one row, under the id of the oldest. They are few, and are grouped apart so
 * that an index still groups all the others.
 */
async function rank(scope: Scope, joins: Joins, ranking: Ranking, most: number) {
  const { score, where = sql`true`, having = sql`true` } = ranking;
  const isJoined = isAmong([...joins.keys()]);
  const from = sql`from failures where ${isWithinForGrouping(scope)} and ${where}`;
  const cases = [...joins].map(
    ([id, [oldest]]) => sql`when ${sql.lit(id)} then ${sql.lit(oldest)}`,
  );
  const joined = sql`union all
    select case incident_id ${sql.join(cases, sql` `)} end, ${score} ${from} and ${isJoined}
    group by 1 having ${having}`;
  const { rows } = await sql<{ id: number; score: number }>`
    select incident_id as id, ${score} as score ${from}
    group by incident_id having ${having} and not ${isJoined}
    ${joins.size > 0 ? joined : sql``}
    order by score desc, id desc limit ${most}
  `.execute(scope.db);
  return rows.map(({ id }) => id);
}

function describeIncidents(scope: Scope, joins: Joins, ids: number[]) {
  return Promise.all(ids.map((id) => describeIncident(scope, id, joins.get(id) ?? [id])));
}

const selectIncident = preparedOne(
  (db, id: Slot<number>, members: Slot<number[]>, within: Slot<Bounds>) => {
    const own = sql`from failures where incident_id in (${sql.join(members)})`;
    return db
      .selectFrom("incidents")
      .select(["fingerprint", "kind", "summary", "example"])
      .select([
        sql<number>`(select count(distinct thread_id) ${own} and ${isWithin(within, UNINDEXED_TIME)} and ${IS_INNOCENT})`.as(
          "innocentPulls",
        ),
        sql<string | null>`(select max(signature) ${own} and ${isWithin(within)})`.as("signature"),
        sql<number>`(select max(created_at) ${own} and ${isWithin(within)})`.as("lastSeen"),
      ])
      .where("id", "=", id);
  },
);

async function describeIncident(scope: Scope, id: number, members: number[]) {
  const { db, repository, start, end } = scope;
  const within = { repository: { id: repository.id }, start, end };
  const { example, lastSeen, ...incident } = await selectIncident(db, id, members, within);
  const { cause, tests, targets } = failureSchema.parse(JSON.parse(example));
  const trend = await loadTrend(scope, members);
  return {
    ...incident,
    subject: tests[0] ?? targets[0] ?? null,
    hasCause: cause !== null,
    joined: members.length - 1,
    failures: trend.reduce((sum, count) => sum + count, 0),
    lastSeenAt: new Date(lastSeen),
    trend,
  };
}

/** The failures in steps of whole days, of which only the first may be short. */
async function loadTrend({ db, period, start, end }: Scope, members: number[]) {
  const step = Math.ceil(period.days / MAX_TREND_POINTS);
  const ranges = Array.from({ length: Math.ceil(period.days / step) }, (_, index) => {
    const high = start + (period.days - index * step) * DAY;
    return { low: Math.max(start, high - step * DAY), high: Math.min(high, end + 1) };
  });
  return (await countInRanges(db, members, ranges)).map(({ count }) => count);
}

const countInRanges = prepared(
  (_db, incidents: Slot<number[]>, ranges: Slot<{ low: number; high: number }[]>) => {
    const rows = ranges.map(({ low, high }) => sql`(${bigint(low)}, ${bigint(high)})`);
    return sql<{ count: number }>`
      with steps (low, high) as (values ${sql.join(rows)})
      select (
        select count(*) from failures
        where incident_id in (${sql.join(incidents)}) and created_at >= low and created_at < high
      ) as count
      from steps order by low`;
  },
);
