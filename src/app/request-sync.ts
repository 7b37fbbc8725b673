import { clearedAlike } from "../store/incidents.js";
import { countReportsOn } from "../store/reports.js";
import { findThread, getThread, raiseGeneration, type ThreadRow } from "../store/threads.js";
import type { Job, Origin, Services } from "./services.js";

/** Every three reports on a thread put its refreshes one more `followUpDelay` apart. */
const REPORTS_PER_DELAY = 3;
const MOST_DELAYS = 5;

interface SyncOptions {
  /** Set by a live report or a command, the only facts that may lead to a new comment. */
  commentRequestedAt?: number | null;
  runAt?: number;
}

/** Says that a thread has a new fact, and sees that a worker will look at it. */
export async function requestSync(
  services: Services,
  origin: Origin,
  thread: ThreadRow,
  options: SyncOptions = {},
) {
  const generation = await raiseGeneration(services.db, thread.id, options.commentRequestedAt);
  await enqueueSync(services, origin, thread, { runAt: options.runAt, generation });
}

/**
 * Asks for a sync because of news of the builds around a reported one. Each of many reports brings
 * such news all the time, and a sync decides them all. So one job stands for a whole period's news.
 */
export async function requestRefresh(services: Services, origin: Origin, thread: ThreadRow) {
  // The news may take away the grounds on which the change was cleared.
  if (thread.blame === "not-this-change") return requestSync(services, origin, thread);
  const reports = await countReportsOn(services.db, thread.id);
  const delays = Math.min(Math.floor((reports - 1) / REPORTS_PER_DELAY), MOST_DELAYS);
  const period = Math.round(delays * services.followUpDelay);
  if (period <= 0) return requestSync(services, origin, thread);
  const runAt = (Math.floor(Date.now() / period) + 1) * period;
  const job = { ...originOf(origin), type: "refresh", threadId: thread.id } as const;
  await services.enqueue(job, { runAt, key: `refresh ${thread.id} ${runAt}` });
}

export async function refreshThread(services: Services, job: Extract<Job, { type: "refresh" }>) {
  const thread = await getThread(services.db, job.threadId);
  if (thread) await requestSync(services, job, thread);
}

/** A job with a `generation` gives way to the jobs of later generations when it has to wait. */
export function enqueueSync(
  services: Services,
  origin: Origin,
  thread: ThreadRow,
  { runAt, generation }: { runAt?: number; generation?: number } = {},
) {
  const about = `${origin.about?.split("#")[0] ?? ""}#${thread.number ?? thread.url}`;
  return services.enqueue(
    { ...originOf(origin), about, type: "thread", threadId: thread.id, generation },
    { runAt },
  );
}

/** Those of the numbered threads that have a history here. */
export async function requestSyncByNumber(
  services: Services,
  origin: Origin,
  repositoryId: number,
  numbers: number[],
) {
  for (const number of new Set(numbers)) {
    const thread = await findThread(services.db, repositoryId, number);
    if (thread) await requestSync(services, origin, thread);
  }
}

/** What is now known of this thread may take away the grounds on which others were cleared. */
export async function requestSyncOfCleared(
  services: Services,
  origin: Origin,
  repositoryId: number,
  number: number,
) {
  await requestSyncByNumber(
    services,
    origin,
    repositoryId,
    await clearedAlike(services.db, repositoryId, number),
  );
}

/** A mark on this thread may be what others of its incidents lacked to be cleared. */
export async function requestSyncOfUnclear(
  services: Services,
  origin: Origin,
  repositoryId: number,
  number: number,
) {
  const numbers = await clearedAlike(services.db, repositoryId, number, "unclear");
  await requestSyncByNumber(services, origin, repositoryId, numbers);
}

export function originOf({ installation, delivery, about, receivedAt }: Origin): Origin {
  return { installation, delivery, about, receivedAt };
}
