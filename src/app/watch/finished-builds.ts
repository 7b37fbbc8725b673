import { CiError } from "../../ci/provider.js";
import { GitHubHistory } from "../../github/commit-history.js";
import { RateLimited, Refused } from "../../github/errors.js";
import type { Again } from "../../queue/workers.js";
import * as finished from "../../store/finished-builds.js";
import { getRepository, type Repository } from "../../store/repositories.js";
import { dueStreaks, scheduleStreaks } from "../../store/streaks.js";
import { getThread, isOnGitHub, threadsOfBuild } from "../../store/threads.js";
import type { FinishedBuild } from "../../verdict/build.js";
import { configOf, withFreshConfig } from "../repository-config.js";
import { originOf, requestRefresh, requestSync, requestSyncByNumber } from "../request-sync.js";
import { ciFor, remoteOf, type Origin, type Services } from "../services.js";
import { reviewThread } from "./review-streaks.js";
import { tellSuspects } from "./tell.js";
import { trackBuild } from "./track-build.js";
import type { Tracker } from "./tracker.js";

/** The pauses double from two seconds, so that a build is given up after about a day. */
const MOST_MISSES = 15;
const FIRST_RETRY = 2000;
const CAPPED_RETRY = 5 * 60_000;
/** Long enough for a job that had found no more work to have left the queue. */
const NUDGE_DELAY = 2000;

/**
 * Tells the App of builds of a branch that have finished, green or red, from any CI system that
 * `ciFor` knows. Their order does not matter, and neither does a repeat.
 */
export async function recordFinishedBuilds(
  services: Services,
  origin: Origin,
  repository: Repository,
  builds: FinishedBuild[],
): Promise<void> {
  await finished.saveFinishedBuilds(services.db, repository.id, builds);
  await enqueueTracking(services, origin, repository.id);
  await enqueueNudge(services, origin, repository.id, Date.now() + NUDGE_DELAY);
}

/** Has the failures of these threads judged again, and their suspects told. */
export async function requestReview(
  services: Services,
  origin: Origin,
  repositoryId: number,
  threadIds: number[],
) {
  if (threadIds.length === 0) return;
  await scheduleStreaks(services.db, threadIds, "review_at", 0);
  await nudgeTracking(services, origin, repositoryId);
  await enqueueNudge(services, origin, repositoryId, Date.now() + NUDGE_DELAY);
}

/** Starts the repository's job, if there is work for it. */
export async function nudgeTracking(services: Services, origin: Origin, repositoryId: number) {
  const at = await finished.nextTaskAt(services.db, repositoryId);
  if (at !== null && at <= Date.now()) await enqueueTracking(services, origin, repositoryId);
}

/** The key makes it one job a repository, so its streaks and breakages need no lock. */
function enqueueTracking(services: Services, origin: Origin, repositoryId: number) {
  const job = { ...originOf(origin), type: "track", repositoryId } as const;
  return services.enqueue(job, { lane: "buildbot", key: `track ${repositoryId}` });
}

/** A job with a key cannot be queued twice, so this one, which has none, queues it later. */
function enqueueNudge(services: Services, origin: Origin, repositoryId: number, runAt: number) {
  const job = { ...originOf(origin), type: "nudge", repositoryId } as const;
  return services.enqueue(job, { lane: "buildbot", runAt });
}

/** Tracks a batch of builds, judges the streaks that they touched, and tells the suspects. */
export async function trackRepository(
  services: Services,
  job: Origin,
  repositoryId: number,
): Promise<Again> {
  const { db } = services;
  const stored = await getRepository(db, repositoryId);
  if (!stored?.installation) return null;
  const origin = { ...job, installation: stored.installation, receivedAt: Date.now() };
  const remote = remoteOf(services, stored);
  const repository = await withFreshConfig(db, stored, remote);
  const tracker: Tracker = {
    ...services,
    repository,
    git: new GitHubHistory(remote.connection.client, repository.name),
    ciOf: (url) => ciFor(services, repository, url),
  };
  // A later build that is still waiting may show that a breakage is over, so telling comes last.
  const isDrained = await trackDueBuilds(services, origin, tracker);
  await reviewDueStreaks(services, origin, tracker);
  if (isDrained) await tellDueBreakages(services, origin, repository);

  const next = await finished.nextTaskAt(db, repositoryId);
  if (next !== null && next <= Date.now()) return { againAt: Date.now() };
  if (next !== null) await enqueueNudge(services, origin, repositoryId, next);
  return null;
}

/** False if more builds may be due. */
async function trackDueBuilds(services: Services, origin: Origin, tracker: Tracker) {
  const { db } = services;
  const repositoryId = tracker.repository.id;
  const due = await finished.dueBuilds(db, repositoryId);
  for (const { build, misses } of due) {
    const retryAt = await attempt(services, misses, async () => {
      if (!(await trackBuild(tracker, build))) return;
      const job = { ...origin, type: "workers", repositoryId } as const;
      await services.enqueue(job, { key: `workers ${repositoryId}` });
    });
    if (retryAt === null || misses >= MOST_MISSES) {
      await finished.dismissBuild(db, repositoryId, build.url);
    } else {
      const values = { due_at: retryAt, misses: misses + 1 };
      await finished.postponeBuild(db, repositoryId, build.url, values);
    }
  }
  return due.length < finished.BATCH;
}

async function reviewDueStreaks(services: Services, origin: Origin, tracker: Tracker) {
  const { db } = services;
  const repositoryId = tracker.repository.id;
  const due = await dueStreaks(db, repositoryId, "review_at");
  for (const threadId of new Set(due.map((streak) => streak.threadId))) {
    const retryAt = await attempt(services, 0, async () => {
      const mentioned = await reviewThread(tracker, threadId);
      await requestSyncByNumber(services, origin, repositoryId, mentioned);
      const own = due.filter((streak) => streak.threadId === threadId);
      for (const told of await threadsOfBuild(db, repositoryId, own[0]?.opened.url ?? ""))
        if (isOnGitHub(told)) await requestRefresh(services, origin, told);
      // Actions are taken in a sync, which a build's thread has no other need of.
      const thread = configOf(tracker.repository).autoBisect && (await getThread(db, threadId));
      const isLive = own.some((streak) => streak.isLive && !streak.end);
      if (thread && isLive) await requestSync(services, origin, thread);
    });
    const at = retryAt && Math.max(retryAt, Date.now() + services.followUpDelay);
    await scheduleStreaks(db, [threadId], "review_at", at);
  }
}

async function tellDueBreakages(services: Services, origin: Origin, repository: Repository) {
  const due = await dueStreaks(services.db, repository.id, "tell_at");
  const waits = new Map<number, number>();
  for (const id of new Set(due.flatMap(({ breakageId }) => breakageId ?? []))) {
    const retryAt = await attempt(services, 0, async () => {
      if (!(await tellSuspects({ services, origin, repository }, id)))
        waits.set(id, Date.now() + CAPPED_RETRY);
    });
    if (retryAt !== null) waits.set(id, Math.max(retryAt, Date.now() + services.followUpDelay));
  }
  // The streaks of one thread may belong to several breakages, so those that wait are set last.
  const threads = due.map(({ threadId }) => threadId);
  await scheduleStreaks(services.db, threads, "tell_at", null);
  for (const { threadId, breakageId } of due) {
    const at = waits.get(breakageId ?? 0);
    if (at !== undefined) await scheduleStreaks(services.db, [threadId], "tell_at", at);
  }
}

/** One build that cannot be read must not hold up the others. Gives a time to try again at. */
async function attempt({ log }: Services, misses: number, work: () => Promise<void>) {
  try {
    await work();
    return null;
  } catch (err) {
    if (err instanceof RateLimited) throw err;
    const isExpected = err instanceof CiError || err instanceof Refused;
    if (isExpected) log.warn(`Cannot follow a build: ${err.message}`);
    else log.warn({ err }, "Cannot follow a build");
    if (err instanceof Refused || (err instanceof CiError && err.permanent)) return null;
    const asked = err instanceof CiError ? err.retryAt : null;
    return Math.max(asked ?? 0, Date.now() + FIRST_RETRY * 2 ** misses);
  }
}
