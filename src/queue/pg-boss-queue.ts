import { createHash } from "node:crypto";
import { CompiledQuery, sql } from "kysely";
import PgBoss from "pg-boss";
import type { Database } from "../store/tables.js";
import { inGroups } from "./in-groups.js";
import {
  afresh,
  LANES,
  SET_ASIDE,
  toClaim,
  type Claim,
  type Queue,
  type QueueStats,
  type Ticket,
} from "./queue.js";

const SET_UP_LOCK = 7_180_419;
/** A replica that has not renewed its claims for this long is taken for dead. */
const EXPIRY_SECONDS = 10;
const YEAR_IN_MINUTES = 365 * 24 * 60;

export async function pgBossQueue<Job>(
  db: Database,
  onError: (error: Error) => void,
): Promise<Queue<Job>> {
  const boss = new PgBoss({ db: lend(db), schedule: false, maintenanceIntervalSeconds: 3 });
  boss.on("error", onError);
  await setUp(db, boss);

  const claimed = new Set<string>();
  const heartbeat = setInterval(() => void renew(db, claimed).catch(onError), EXPIRY_SECONDS * 250);
  const insert = inGroups((jobs: PgBoss.JobInsert[]) => boss.insert(jobs));
  /** A job that is gone was discarded, or settled by the replica that took it over. */
  const settle = async (from: string, { id }: Claim<Job>, next: PgBoss.JobInsert | null) => {
    const remove = sql`delete from pgboss.job where name = ${from} and id = ${id} returning id`;
    await (next === null
      ? remove.execute(db)
      : db.transaction().execute(async (on) => {
          const { rows } = await remove.execute(on);
          if (rows.length > 0) await boss.insert([next], { db: { executeSql: queryOn(on) } });
        }));
    claimed.delete(id);
  };

  return {
    add: (ticket) => insert(toJob(ticket)),
    async take(lane, batchSize) {
      const jobs = await boss.fetch<{ ticket: string }>(lane, { batchSize, priority: false });
      for (const { id } of jobs) claimed.add(id);
      return jobs.map(({ id, data }) => toClaim<Job>({ id, ticket: data.ticket }));
    },
    finish: (claim) => settle(claim.lane, claim, null),
    replace: (claim, next) => settle(claim.lane, claim, toJob(next)),
    setAside: (claim) => settle(claim.lane, claim, toJob(claim, SET_ASIDE)),
    async listSetAside() {
      const { rows } = await sql<{ id: string; ticket: string }>`
        select id, data->>'ticket' as ticket from pgboss.job
        where name = ${SET_ASIDE} order by created_on`.execute(db);
      return rows.map(toClaim<Job>);
    },
    retry: (claim) => settle(SET_ASIDE, claim, toJob(afresh(claim))),
    async discard(installation) {
      const isTheirs = sql`data->>'installation' = ${String(installation)}`;
      await sql`delete from pgboss.job where ${isTheirs}`.execute(db);
    },
    stats: () => statsOf(db),
    close() {
      clearInterval(heartbeat);
      return boss.stop({ graceful: false });
    },
  };
}

function toJob<Job>(ticket: Ticket<Job>, name: string = ticket.lane): PgBoss.JobInsert {
  return {
    name,
    // pg-boss ignores a job whose id it already has.
    ...(ticket.key !== undefined && { id: uuidOf(ticket.key) }),
    // As text, for `jsonb` refuses some characters that JSON allows.
    data: { installation: ticket.installation, ticket: JSON.stringify(ticket) },
    // A job that is due now has no start time, so that the two clocks need not agree.
    ...(ticket.runAt > Date.now() && { startAfter: new Date(ticket.runAt) }),
  };
}

function uuidOf(key: string): string {
  return createHash("sha256").update(key).digest("hex").slice(0, 32);
}

function queryOn(db: Database): PgBoss.Db["executeSql"] {
  return (text, values) => db.executeQuery(CompiledQuery.raw(text, values));
}

/** pg-boss sends whole transactions as one text, which a failure leaves open on the connection. */
function lend(db: Database): PgBoss.Db {
  return {
    executeSql: (text, values) =>
      db.connection().execute((connection) =>
        queryOn(connection)(text, values).catch(async (error: unknown) => {
          await Promise.allSettled([sql`rollback`.execute(connection)]);
          throw error;
        }),
      ),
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

/** pg-boss has no heartbeat, and would hand a slow job to a second worker. */
async function renew(db: Database, ids: Set<string>): Promise<void> {
  if (ids.size === 0) return;
  await sql`update pgboss.job set started_on = now()
    where name = any(${LANES}) and id = any(${[...ids]}) and state = 'active'`.execute(db);
}

async function statsOf(db: Database): Promise<QueueStats> {
  const isWaiting = sql`name <> ${SET_ASIDE} and state < 'active'`;
  const isReady = sql`${isWaiting} and start_after <= now()`;
  const age = sql`extract(epoch from now() - min(start_after) filter (where ${isReady}))`;
  return db
    .selectFrom(sql`pgboss.job`.as("job"))
    .select([
      sql<number>`count(*) filter (where ${isReady})`.as("ready"),
      sql<number>`count(*) filter (where state = 'active')`.as("running"),
      sql<number>`count(*) filter (where ${isWaiting} and start_after > now())`.as("delayed"),
      sql<number>`count(*) filter (where name = ${SET_ASIDE})`.as("setAside"),
      sql<number>`coalesce(1000 * ${age}, 0)::bigint`.as("oldestAge"),
    ])
    .executeTakeFirstOrThrow();
}
