import { duplicatesIn, TRIAGE_KEY } from "../../decide/plan.js";
import type { Again } from "../../queue/workers.js";
import { getRepository } from "../../store/repositories.js";
import {
  getThread,
  isOnGitHub,
  requestCommentCheck,
  updateThread,
  type ThreadRow,
} from "../../store/threads.js";
import { enqueueSync, originOf } from "../request-sync.js";
import { remoteOf, type Job, type Origin, type Services } from "../services.js";
import { ownCommentsIn } from "./outlets.js";
import { postedOf } from "./posted.js";

// GitHub can fail a POST, or never answer it, and still create the comment many seconds later. By
// then a retry has posted another. So after each POST with an unknown result, the thread's comments
// are listed a few more times.

/** When to look, as shares of `recheckPeriod`. */
const LOOKS = [1 / 16, 1 / 4, 1 / 2, 1];

/** Call this before a sync posts anything. It does nothing unless a POST's result is unknown. */
export async function scheduleRecheck(services: Services, origin: Origin, row: ThreadRow) {
  if (row.pending_post === null) return;
  const since = Date.now();
  await services.enqueue(
    { ...originOf(origin), type: "recheck", threadId: row.id, since },
    { runAt: nextLookAfter(since, since, services) },
  );
  await updateThread(services.db, row.id, { pending_post: null });
}

/** Requests a sync if GitHub shows a comment that the App does not know of. */
export async function recheckThread(
  services: Services,
  job: Extract<Job, { type: "recheck" }>,
): Promise<Again> {
  const { db, github } = services;
  const startedAt = Date.now();
  const row = await getThread(db, job.threadId);
  const repository = row && (await getRepository(db, row.repository_id));
  if (!repository?.installation || !row || !isOnGitHub(row)) return null;

  const thread = remoteOf(services, repository).thread(row.number);
  const listed = await ownCommentsIn(await thread.comments(), github);
  const triage = listed.find(({ key }) => key === TRIAGE_KEY);
  if (duplicatesIn(listed).length > 0 || (triage && triage.id !== postedOf(row)?.comment?.id)) {
    await requestCommentCheck(db, row.id);
    await enqueueSync(services, job, row);
  }
  const againAt = nextLookAfter(startedAt, job.since, services);
  return againAt === undefined ? null : { againAt };
}

function nextLookAfter(time: number, since: number, { recheckPeriod }: Services) {
  return LOOKS.map((share) => since + Math.round(share * recheckPeriod)).find((at) => at > time);
}
