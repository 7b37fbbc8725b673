import { createHash } from "node:crypto";
import { CompiledQuery, sql } from "kysely";
import PgBoss from "pg-boss";
import { z } from "zod";
import { withAdvisoryLock } from "../store/postgres-dialect.js";
import type { Database } from "../store/tables.js";
import {
  batchWrites,
  freshTicket,
  LANES,
  SET_ASIDE,
  toClaim,
  type ClaimedJob,
  type Queue,
  type QueueStats,
  type Ticket,
} from "./queue.js";

// Every write goes through pg-boss. Its API cannot list jobs or tell the due ones from the delayed
// ones, so those questions are asked of its documented job table.

const SET_UP_LOCK = 7_180_419;
/**
 * After this long, pg-boss offers an unfinished job to the other replicas. That is how a dead
 * replica's work resumes. A job that is only slow may then run twice, which is harmless.
 */
const EXPIRY_SECONDS = 15;
const YEAR_IN_MINUTES = 365 * 24 * 60;

/** pg-boss's types leave out what `deleteJob` returns. */
const deletion = z.object({ affected: z.number() });

/** The queue on PostgreSQL, which any number of replicas can share. */
export async function pgBossQueue<Job>(
  db: Database,
  onError: (error: Error) => void,
): Promise<Queue<Job>> {
  const boss = new PgBoss({ db: poolOf(db), schedule: false, maintenanceIntervalSeconds: 3 });
  boss.on("error", onError);
  // Two replicas that set pg-boss up together can deadlock.
  await withAdvisoryLock(db, SET_UP_LOCK, () => createQueues(boss));

  const claimed = new Set<string>();
  const insert = batchWrites((jobs: PgBoss.JobInsert[]) => boss.insert(jobs));
  /** A job that is gone was discarded, or another replica has finished it. */
  const swap = (from: string, { id }: ClaimedJob<Job>, next: PgBoss.JobInsert) => {
    claimed.delete(id);
    return db.transaction().execute(async (on) => {
      const options = { db: { executeSql: queryOn(on) } };
      const { affected } = await boss.deleteJob(from, id, options).then((it) => deletion.parse(it));
      if (affected > 0) await boss.insert([next], options);
    });
  };

  return {
    add: (ticket) => insert(toJob(ticket)),
    async take(lane, most) {
      const jobs = (await fetchJobs(boss, db, lane, most)).filter(({ id }) => !claimed.has(id));
      for (const { id } of jobs) claimed.add(id);
      return jobs.map(({ id, data }) => toClaim<Job>({ id, ticket: data.ticket }));
    },
    async finish({ lane, id }) {
      await boss.deleteJob(lane, id);
      claimed.delete(id);
    },
    replace: (claim, next) => swap(claim.lane, claim, toJob(next)),
    setAside: (claim) => swap(claim.lane, claim, toJob(claim, SET_ASIDE)),
    async listSetAside() {
      const { rows } = await sql<{ id: string; ticket: string }>`
        select id, data->>'ticket' as ticket from pgboss.job
        where name = ${SET_ASIDE} order by created_on`.execute(db);
      return rows.map(toClaim<Job>);
    },
    retry: (claim) => swap(SET_ASIDE, claim, toJob(freshTicket(claim))),
    async discard(installation) {
      const { rows } = await sql<{ name: string; ids: string[] }>`
        select name, array_agg(id::text) as ids from pgboss.job
        where data->>'installation' = ${String(installation)} group by name`.execute(db);
      for (const { name, ids } of rows) await boss.deleteJob(name, ids);
    },
    stats: () => countJobs(db),
    close: () => boss.stop({ graceful: false }),
  };
}

async function createQueues(boss: PgBoss): Promise<void> {
  await boss.start();
  for (const name of [SET_ASIDE, ...LANES]) {
    await boss.createQueue(name, {
      name,
      // pg-boss counts only expiries. The workers retry a job that throws, alike on both databases.
      retryLimit: 100,
      retentionMinutes: YEAR_IN_MINUTES,
      ...(name !== SET_ASIDE && { deadLetter: SET_ASIDE }),
    });
  }
}

/** pg-boss's `fetch` turns every SQL error into "no jobs", so the error is caught on its way there. */
async function fetchJobs(boss: PgBoss, db: Database, lane: string, batchSize: number) {
  let query: ReturnType<PgBoss.Db["executeSql"]> | undefined;
  const jobs = await boss.fetch<{ ticket: string }>(lane, {
    batchSize,
    priority: false,
    db: { executeSql: (text, values) => (query = queryOn(db)(text, values)) },
  });
  await query;
  return jobs;
}

function toJob<Job>(ticket: Ticket<Job>, name: string = ticket.lane): PgBoss.JobInsert {
  return {
    name,
    expireInSeconds: EXPIRY_SECONDS,
    // pg-boss ignores a job whose id it already has.
    ...(ticket.key !== undefined && { id: uuidOf(ticket.key) }),
    // The ticket is stored as text, because `jsonb` refuses some characters that JSON allows.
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

/**
 * Shares the App's connections with pg-boss. It sends a whole transaction as one text, which a
 * failure would leave open on the connection.
 */
function poolOf(db: Database): PgBoss.Db {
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

async function countJobs(db: Database): Promise<QueueStats> {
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
