import { sql } from "kysely";
import { z } from "zod";
import { DERIVATION_VERSION } from "../decide/read-report.js";
import { CHECK_RESULTS, type Checks, type HeadChecks } from "../verdict/checks.js";
import { timelineSchema } from "./build-schemas.js";
import { preparedRow, type Slot } from "./prepared.js";
import type { Database } from "./tables.js";

// The checks of pull requests before their merge. Their failed jobs are stored as reports.

const builds = timelineSchema.shape.builds;
const headChecksSchema = z.object({
  fingerprintVersion: z.int(),
  head: z.string(),
  runs: z.array(
    z.object({
      id: z.number(),
      attempt: z.number(),
      workflow: z.string(),
      url: z.string(),
      result: z.enum(CHECK_RESULTS),
      cancelledJobs: z.number(),
    }),
  ),
  jobs: z.record(
    z.string(),
    z.object({
      base: z.object({ sha: z.string().nullable(), builds, isRunning: z.boolean() }).nullable(),
      attempts: builds,
    }),
  ),
});

export const findChecksRow = preparedRow((db, threadId: Slot<number>) =>
  db.selectFrom("checks").selectAll().where("thread_id", "=", threadId),
);

export async function getChecks(db: Database, threadId: number): Promise<Checks | null> {
  const row = await findChecksRow(db, threadId);
  if (!row) return null;
  const stored = row.actions === null ? null : headChecksSchema.parse(JSON.parse(row.actions));
  // Fingerprints of another version prove nothing.
  if (stored && stored.fingerprintVersion !== DERIVATION_VERSION) {
    for (const { base, attempts } of Object.values(stored.jobs))
      for (const build of [...(base?.builds ?? []), ...attempts]) build.failures = null;
  }
  return { pushedAt: row.pushed_at, actions: stored };
}

/** Says that GitHub has news of a pull request's checks, which its next sync then reads. */
export async function outdateChecks(db: Database, thread_id: number, pushedAt?: number) {
  await db
    .insertInto("checks")
    .values({ thread_id, events: 1 })
    .onConflict((it) => it.column("thread_id").doUpdateSet({ events: sql`checks.events + 1` }))
    .execute();
  if (pushedAt === undefined) return;
  await db
    .updateTable("checks")
    .set({ pushed_at: pushedAt })
    .where("thread_id", "=", thread_id)
    .where((it) => it.or([it("pushed_at", "is", null), it("pushed_at", "<", pushedAt)]))
    .execute();
}

/** From now on, every run of the branch is news for the pull request. Null ends that. */
export async function followBranch(db: Database, thread_id: number, branch: string | null) {
  const values = { branch: branch?.toLowerCase() ?? null };
  await db
    .insertInto("checks")
    .values({ thread_id, ...values })
    .onConflict((conflict) => conflict.column("thread_id").doUpdateSet(values))
    .execute();
}

/** `events` is the count from before GitHub was asked, so that later news is not lost. */
export async function saveChecks(
  db: Database,
  threadId: number,
  { events, misses }: { events: number; misses: number },
  actions: HeadChecks | null,
) {
  const isWaiting = Object.values(actions?.jobs ?? {}).some((job) => job?.base?.isRunning);
  await db
    .updateTable("checks")
    .set({
      read_events: events,
      misses,
      awaits_base: isWaiting ? 1 : 0,
      ...(actions && {
        actions: JSON.stringify({ fingerprintVersion: DERIVATION_VERSION, ...actions }),
      }),
    })
    .where("thread_id", "=", threadId)
    .execute();
}

export function threadsOfBranch(db: Database, repositoryId: number, branch: string) {
  return checkedThreads(db, repositoryId).where("branch", "=", branch.toLowerCase()).execute();
}

/** Those whose base was still being checked when their own checks failed. */
export function threadsAwaitingBase(db: Database, repositoryId: number) {
  return checkedThreads(db, repositoryId).where("awaits_base", "=", 1).execute();
}

function checkedThreads(db: Database, repositoryId: number) {
  return db
    .selectFrom("checks")
    .innerJoin("threads", "threads.id", "checks.thread_id")
    .selectAll("threads")
    .where("repository_id", "=", repositoryId);
}
