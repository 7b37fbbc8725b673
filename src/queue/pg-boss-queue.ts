import { CompiledQuery, sql } from "kysely";
import PgBoss from "pg-boss";
import type { Database } from "../store/tables.js";
import { inGroups } from "./in-groups.js";
import { afresh, LANES, type Claim, type Queue, type QueueStats, type Ticket } from "./queue.js";

const SET_ASIDE = "set-aside";
const SET_UP_LOCK = 7_180_419;
/** A dead replica's jobs come round again after this long. Running one twice is harmless. */
const EXPIRY_SECONDS = 20;
const YEAR_IN_MINUTES = 365 * 24 * 60;

export async function pgBossQueue<Job>(
  db: Database,
  onError: (error: Error) => void,
): Promise<Queue<Job>> {
  const executeSql = (text: string, values: unknown[] = []) =>
    db.executeQuery(CompiledQuery.raw(text, values));
  const boss = new PgBoss({ db: { executeSql }, schedule: false, maintenanceIntervalSeconds: 5 });
  boss.on("error", onError);
  await setUp(db, boss);

  const insert = inGroups((jobs: PgBoss.JobInsert[]) => boss.insert(jobs));
  // A job that is due now has no start time, so that the two clocks need not agree.
  const put = (name: string, ticket: Ticket<Job>) =>
    insert({
      name,
      // As text, for `jsonb` refuses some characters that JSON allows.
      data: { installation: ticket.installation, ticket: JSON.stringify(ticket) },
      ...(ticket.runAt > Date.now() && { startAfter: new Date(ticket.runAt) }),
    });
  const move = async (from: string, { id }: Claim<Job>, to: string, next: Ticket<Job>) => {
    await put(to, next);
    await boss.deleteJob(from, id);
  };
  const toClaim = ({ id, data }: { id: string; data: { ticket: string } }): Claim<Job> => ({
    ...(JSON.parse(data.ticket) as Ticket<Job>),
    id,
  });

  return {
    add: (ticket) => put(ticket.lane, ticket),
    take: async (lane, batchSize) =>
      (await boss.fetch<{ ticket: string }>(lane, { batchSize, priority: false })).map(toClaim),
    finish: ({ lane, id }) => boss.deleteJob(lane, id),
    replace: (claim, next) => move(claim.lane, claim, next.lane, next),
    setAside: (claim) => move(claim.lane, claim, SET_ASIDE, claim),
    async listSetAside() {
      const { rows } = await sql<Parameters<typeof toClaim>[0]>`
        select id, data from pgboss.job where name = ${SET_ASIDE} order by created_on`.execute(db);
      return rows.map(toClaim);
    },
    retry: (claim) => move(SET_ASIDE, claim, claim.lane, afresh(claim)),
    async discard(installation) {
      await sql`delete from pgboss.job where data->>'installation' = ${String(installation)}`.execute(
        db,
      );
    },
    stats: () => statsOf(db),
    close: () => boss.stop({ graceful: false }),
  };
}

/** One replica at a time, as pg-boss's own set-up can deadlock against itself. */
function setUp(db: Database, boss: PgBoss): Promise<void> {
  return db.connection().execute(async (connection) => {
    await sql`select pg_advisory_lock(${SET_UP_LOCK})`.execute(connection);
    try {
      await boss.start();
      for (const name of [SET_ASIDE, ...LANES]) {
        await boss.createQueue(name, {
          name,
          expireInSeconds: EXPIRY_SECONDS,
          retryLimit: 100,
          retentionMinutes: YEAR_IN_MINUTES,
          ...(name !== SET_ASIDE && { deadLetter: SET_ASIDE }),
        });
      }
    } finally {
      await sql`select pg_advisory_unlock(${SET_UP_LOCK})`.execute(connection);
    }
  });
}

async function statsOf(db: Database): Promise<QueueStats> {
  const isWaiting = sql`name <> ${SET_ASIDE} and state < 'active'`;
  const isReady = sql`${isWaiting} and start_after <= now()`;
  return db
    .selectFrom(sql`pgboss.job`.as("job"))
    .select([
      sql<number>`count(*) filter (where ${isReady})`.as("ready"),
      sql<number>`count(*) filter (where state = 'active')`.as("running"),
      sql<number>`count(*) filter (where ${isWaiting} and start_after > now())`.as("delayed"),
      sql<number>`count(*) filter (where name = ${SET_ASIDE})`.as("setAside"),
      sql<number>`coalesce(1000 * extract(epoch from now() - min(start_after) filter (where ${isReady})), 0)::bigint`.as(
        "oldestAge",
      ),
    ])
    .executeTakeFirstOrThrow();
}
