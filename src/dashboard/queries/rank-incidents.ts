import { sql, type RawBuilder } from "kysely";
import { DAY } from "../../history/incident.js";
import { failureSchema } from "../../store/schemas.js";
import { isAmong, loadJoins, type Joins } from "./joins.js";
import { isOnPullWith } from "./listings.js";
import { bigint, isWithin, isWithinForGrouping, type Scope } from "./period.js";
import { paged, type Paging } from "./sightings.js";

const MAX_TREND_POINTS = 30;
/** The failure is cleared, and so is its pull request as a whole. */
const IS_INNOCENT = sql`blame = 'not-this-change' and ${isOnPullWith("not-this-change")}`;

export type RankedIncident = Awaited<ReturnType<typeof describeIncident>>;

/** Joined incidents are one row, under the id of the oldest. */
interface Ranked {
  id: number;
  /** Set if the ranking has counted them already. */
  innocentPulls?: number;
}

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
    const pullsOf = new Map(innocent.map(({ id, score }) => [id, score]));
    const others =
      innocent.length < wanted ? await rank(scope, joins, { score: sql`count(*)` }, wanted) : [];
    const ids = new Set([...innocent, ...others].map(({ id }) => id));
    return [...ids]
      .slice(offset, wanted)
      .map((id) => ({ id, innocentPulls: pullsOf.get(id) ?? 0 }));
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

/** The few joined incidents are grouped apart, so that an index still groups all the others. */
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
  return rows;
}

function describeIncidents(scope: Scope, joins: Joins, ranked: Ranked[]) {
  return Promise.all(
    ranked.map((row) => describeIncident(scope, row, joins.get(row.id) ?? [row.id])),
  );
}

async function describeIncident(scope: Scope, { id, innocentPulls }: Ranked, members: number[]) {
  const own = sql`from failures where ${isAmong(members)}`;
  const countInnocent = sql`(
    select count(distinct thread_id) ${own} and ${isWithinForGrouping(scope)} and ${IS_INNOCENT}
  )`;
  const { example, lastSeen, ...incident } = await scope.db
    .selectFrom("incidents")
    .select(["fingerprint", "kind", "summary", "example"])
    .select([
      sql<number>`${innocentPulls === undefined ? countInnocent : bigint(innocentPulls)}`.as(
        "innocentPulls",
      ),
      sql<string | null>`(select max(signature) ${own} and ${isWithin(scope)})`.as("signature"),
      sql<number>`(select max(created_at) ${own} and ${isWithin(scope)})`.as("lastSeen"),
    ])
    .where("id", "=", id)
    .executeTakeFirstOrThrow();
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
    return sql`(${bigint(Math.max(start, high - step * DAY))}, ${bigint(Math.min(high, end + 1))})`;
  });
  const { rows } = await sql<{ count: number }>`
    with steps (low, high) as (values ${sql.join(ranges)})
    select (
      select count(*) from failures where ${isAmong(members)} and created_at >= low and created_at < high
    ) as count
    from steps order by low
  `.execute(db);
  return rows.map(({ count }) => count);
}
