import { BuildbotError } from "../../ci/buildbot/buildbot-error.js";
import { pullRequestOf } from "../../history/claims.js";
import { DAY } from "../../history/incident.js";
import { findBuild, saveBuild, type StoredBuild } from "../../store/builds.js";
import { saveOutcome } from "../../store/outcomes.js";
import { getRepository } from "../../store/repositories.js";
import { getThread, type ThreadRow } from "../../store/threads.js";
import { findMending } from "../../verdict/rules/other-builds.js";
import { rereadReports, type Recorded } from "./record-report.js";
import type { FollowUp, Origin, Services } from "../services.js";
import { originOf, requestSync } from "../request-sync.js";

const LONGEST_FOLLOW_UP = DAY;
const LONGEST_GAP = DAY / 8;

/** False if the report links to no build on the operator's list. */
export async function beginFollowUp(
  services: Services,
  origin: Origin,
  report: Recorded,
  isLive: boolean,
) {
  const { thread, buildUrl: url } = report;
  if (url === null || !services.buildbot.knows(url)) return false;
  const followUp = { threadId: thread.id, url, since: Date.now(), round: 0, misses: 0, isLive };
  await services.enqueue({ ...originOf(origin), type: "build", ...followUp }, { lane: "buildbot" });
  return true;
}

/** One look at a build and its neighbours, which schedules the next until the matter is settled. */
export async function followBuild(services: Services, job: Origin & FollowUp): Promise<void> {
  const thread = await getThread(services.db, job.threadId);
  if (!thread) return;
  const known = await findBuild(services.db, thread.repository_id, job.url);
  // A redelivered report starts a second chain of looks, which ends here.
  if (known && known.round > job.round + 1) return;

  const again = async (next: Partial<FollowUp>, delay: number, notBefore = 0) => {
    const runAt = Math.max(Date.now() + Math.min(delay, LONGEST_GAP), notBefore);
    if (runAt > job.since + LONGEST_FOLLOW_UP) return;
    await services.enqueue({ ...job, type: "build", ...next }, { lane: "buildbot", runAt });
  };
  try {
    const build = known?.logsComplete ? known : await readLogs(services, job, thread, known);
    const isSettled = await readNeighbours(services, job, thread, {
      ...build,
      round: job.round + 1,
    });
    if (!isSettled)
      await again({ round: job.round + 1, misses: 0 }, services.followUpDelay * 2 ** job.round);
  } catch (error) {
    if (!(error instanceof BuildbotError)) throw error;
    services.log.warn(`Buildbot did not answer as it should: ${error.message}`);
    if (!error.permanent)
      await again({ misses: job.misses + 1 }, 2000 * 2 ** job.misses, error.retryAt ?? 0);
  }
}

/** Stores a build's logs, and reads the thread's reports of it anew. */
export async function storeBuild(
  { db, buildbot }: Services,
  thread: ThreadRow,
  url: string,
  known: StoredBuild | null,
) {
  const { header, revision, logs, logsComplete } = await buildbot.readBuild(url);
  const build = {
    before: [],
    after: [],
    round: 0,
    ...known,
    url,
    header,
    revision,
    logs,
    logsComplete,
  };
  await saveBuild(db, thread.repository_id, build);
  await rereadReports(db, thread, ({ buildUrl }) => buildUrl === url);
  return build;
}

async function readLogs(
  services: Services,
  job: Origin & FollowUp,
  thread: ThreadRow,
  known: StoredBuild | null,
) {
  const build = await storeBuild(services, thread, job.url, known);
  const isFirstNews = job.isLive && (known?.logs.length ?? 0) === 0;
  await requestSync(services, job, thread, {
    commentRequestedAt: isFirstNews ? job.receivedAt : null,
  });
  return build;
}

async function readNeighbours(
  services: Services,
  job: Origin & FollowUp,
  thread: ThreadRow,
  known: StoredBuild,
) {
  const { db, buildbot } = services;
  const build = { ...known, ...(await buildbot.readNeighbours(job.url)) };
  await saveBuild(db, thread.repository_id, build);

  const repository = await getRepository(db, thread.repository_id);
  const mending = repository && findMending(build, repository.name, thread.number);
  if (mending) {
    const { revision, message } = mending.commit;
    const byNumber = pullRequestOf(message);
    const page = byNumber === null ? `commit/${revision}` : `pull/${byNumber}`;
    await saveOutcome(db, thread.repository_id, {
      kind: mending.how,
      number: thread.number,
      commit: null,
      at: Date.now(),
      byNumber,
      byCommit: revision,
      url: thread.url.replace(/(?:pull|issues)\/\d+$/, page),
    });
  }
  await requestSync(services, job, thread);
  return build.after.some(({ outcome }) => outcome === "passed");
}
