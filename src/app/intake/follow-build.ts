import { isDeepStrictEqual } from "node:util";
import { CiError, type CiProvider, type Neighbours } from "../../ci/provider.js";
import { sourcesOf } from "../../ci/read-timeline.js";
import { digestOf } from "../../decide/plan.js";
import { GitHubHistory } from "../../github/commit-history.js";
import { DAY } from "../../history/incident.js";
import * as builds from "../../store/builds.js";
import { getRepository, type Repository } from "../../store/repositories.js";
import { getThread, isOnGitHub, threadsOfBuild, type ThreadRow } from "../../store/threads.js";
import type { BuildStatus } from "../../verdict/build.js";
import { originOf, requestRefresh, requestSync, requestSyncByNumber } from "../request-sync.js";
import { ciFor, remoteOf, type FollowUp, type Origin, type Services } from "../services.js";
import { fetchChange, storeChange } from "./fetch-change.js";
import type { Recorded } from "./record-report.js";
import { isCurrent, storeLogs, storeTimeline, type CurrentBuild } from "./store-build.js";
import { withStore } from "./stored-sources.js";

const LONGEST_FOLLOW_UP = DAY;
const LONGEST_GAP = DAY / 8;
/** Each wait is this much longer than the last. A look that finds nothing new is one request. */
const GAP_GROWTH = 1.25;
const FIRST_RETRY = 2000;
const REREAD_BUILDS_OF_LAST = 7 * DAY;

/** False if the report links to no build on the operator's list. */
export async function beginFollowUp(
  services: Services,
  origin: Origin,
  { thread, buildUrl: url }: Recorded,
  isLive: boolean,
) {
  const repository = await getRepository(services.db, thread.repository_id);
  if (url === null || !repository || !ciFor(services, repository, url)) return false;
  await builds.expectBuild(services.db, thread.repository_id, url);
  await enqueueFirstLook(services, origin, { threadId: thread.id, url, round: 0, isLive });
  return true;
}

/** Has recent builds read again if an earlier release stored them and their master is listed. */
export async function rereadOutdatedBuilds(services: Services): Promise<void> {
  const outdated = await builds.findOutdatedBuilds(services.db, Date.now() - REREAD_BUILDS_OF_LAST);
  for (const { repositoryId, threadId, url, round } of outdated) {
    const repository = await getRepository(services.db, repositoryId);
    if (!repository?.installation || !ciFor(services, repository, url)) continue;
    const { installation, name } = repository;
    const origin = { installation, delivery: null, about: name, receivedAt: Date.now() };
    await enqueueFirstLook(services, origin, { threadId, url, round, isLive: false });
  }
}

function enqueueFirstLook(
  services: Services,
  origin: Origin,
  look: Omit<FollowUp, "since" | "misses">,
) {
  const followUp = { ...look, since: Date.now(), misses: 0 };
  return services.enqueue(
    { ...originOf(origin), type: "build", ...followUp },
    { lane: "buildbot" },
  );
}

/** One look at a build and its neighbours, which schedules the next until nothing can change. */
export async function followBuild(services: Services, job: Origin & FollowUp): Promise<void> {
  const { db } = services;
  const thread = await getThread(db, job.threadId);
  const repository = thread && (await getRepository(db, thread.repository_id));
  const ci = repository && ciFor(services, repository, job.url);
  if (!ci) return;
  const known = await builds.findBuild(db, repository.id, job.url);
  // A second report of the build starts a second chain of looks, which ends here.
  if (known && known.round > job.round + 1 && !builds.isOutdated(known.facts)) return;

  const lookAgain = async (next: Partial<FollowUp>, delay: number, notBefore = 0) => {
    const runAt = Math.max(Date.now() + Math.min(delay, LONGEST_GAP), notBefore);
    if (runAt > job.since + LONGEST_FOLLOW_UP) return;
    await services.enqueue({ ...job, type: "build", ...next }, { lane: "buildbot", runAt });
  };
  let isIdle = false;
  try {
    const hasLogs = known && isCurrent(known) && known.facts.logsComplete;
    const build = hasLogs ? known : await storeLogs({ db, ci }, repository.id, job.url, known);
    const status = await ci.readStatus(job.url);
    const neighbours = await ci.listNeighbours(status);
    const seen = digestOf(neighbours.builds.flatMap((each) => each.finishedAt ?? []).join());
    // Most looks find no newly finished build, and then the timeline would come out the same.
    isIdle = hasLogs === true && build.facts.timeline?.source === "git" && seen === job.seen;
    const round = job.round + 1;
    const look = { ci, status, neighbours, known: { ...build, round } };
    if (!isIdle && (await lookAround(services, job, repository, thread, look))) return;
    await lookAgain({ round, seen, misses: 0 }, services.followUpDelay * GAP_GROWTH ** job.round);
  } catch (error) {
    if (!(error instanceof CiError)) throw error;
    services.log.warn(`The CI system did not answer as it should: ${error.message}`);
    if (error.permanent) return;
    const delay = Math.min(FIRST_RETRY, services.followUpDelay) * 2 ** job.misses;
    await lookAgain({ misses: job.misses + 1 }, delay, error.retryAt ?? 0);
  } finally {
    if (!isIdle) await syncIfChanged(services, job, repository.id, known);
  }
}

interface Look {
  ci: CiProvider;
  status: BuildStatus;
  neighbours: Neighbours;
  known: CurrentBuild;
}

/** True when later builds can add nothing. */
async function lookAround(
  services: Services,
  origin: Origin,
  repository: Repository,
  thread: ThreadRow,
  { ci, status, neighbours, known }: Look,
): Promise<boolean> {
  const { db } = services;
  const remote = remoteOf(services, repository);
  const isPull = isOnGitHub(thread) && thread.type === "pull";
  if (isPull && thread.merge_commit === null && known.facts.isAwaited) {
    await storeChange(db, thread, await fetchChange(remote, thread.number));
  }
  const git = new GitHubHistory(remote.connection.client, repository.name);
  const listNeighbours = () => Promise.resolve(neighbours);
  const sources = withStore(db, repository.id, { ...sourcesOf(ci, git), listNeighbours });
  const { isSettled, mentioned } = await storeTimeline(
    { db, ci, sources },
    repository,
    status,
    known,
  );
  await requestSyncByNumber(services, origin, repository.id, mentioned);
  return isSettled;
}

async function syncIfChanged(
  services: Services,
  job: Origin & FollowUp,
  repositoryId: number,
  before: builds.StoredBuild | null,
) {
  const after = await builds.findBuild(services.db, repositoryId, job.url);
  // A look that was interrupted may have stored its news and told nobody.
  const isRepeat = before !== null && before.round > job.round;
  if (!isRepeat && isDeepStrictEqual([before?.facts, before?.logs], [after?.facts, after?.logs]))
    return;
  const isFirstNews =
    job.isLive && (before === null || builds.trustedFacts(before.facts).isAwaited);
  for (const thread of await threadsOfBuild(services.db, repositoryId, job.url)) {
    const commentRequestedAt = job.receivedAt;
    if (isFirstNews && thread.id === job.threadId)
      await requestSync(services, job, thread, { commentRequestedAt });
    else await requestRefresh(services, job, thread);
  }
}
