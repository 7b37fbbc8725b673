import { toBuild } from "../../ci/actions/actions-provider.js";
import { isOfOwnBranch } from "../../ci/actions/job-reader.js";
import { checkedBranch } from "../../ci/actions/read-checks.js";
import { hasFailed, isGreen } from "../../ci/provider.js";
import { isWatchedWorkflow } from "../../config/config.js";
import type { RunEvent } from "../../github/events.js";
import type { WorkflowRun } from "../../github/remote-actions.js";
import type { ThreadDetails } from "../../github/schemas.js";
import { DAY } from "../../history/incident.js";
import * as checks from "../../store/checks.js";
import type { Repository } from "../../store/repositories.js";
import { forgetRedBuilder, recentStreaks } from "../../store/streaks.js";
import { ensureThread, findThread, getThread, type ThreadRow } from "../../store/threads.js";
import { configOf, withFreshConfig } from "../repository-config.js";
import { requestSync } from "../request-sync.js";
import { jobReaderOf, remoteOf, type Job, type Origin, type Services } from "../services.js";
import { recordFinishedBuilds } from "../watch/finished-builds.js";

/** A workflow may run some of its jobs only once a week. */
const RETIRED_AFTER = 8 * DAY;

// An event only says that there is news. The thread's sync asks GitHub how things stand now, so
// events may come late, twice or out of order.

/** A GitHub Actions run has ended. */
export async function applyRun(
  services: Services,
  origin: Origin,
  stored: Repository,
  { run, defaultBranch }: RunEvent,
): Promise<void> {
  const { db } = services;
  const repository = await withFreshConfig(db, stored, remoteOf(services, stored));
  if (!isWatchedWorkflow(configOf(repository), run.workflow)) return;

  if (!run.event.startsWith("pull_request")) {
    for (const thread of await checks.threadsAwaitingBase(db, repository.id))
      await requestChecks(services, origin, thread);
    if (isOfOwnBranch(run, repository.name, defaultBranch))
      return applyBranchRun(services, origin, repository, run);
  }
  const branch = checkedBranch(run);
  if (branch === null) return;
  if (hasFailed(run)) return applyFailedCheck(services, origin, repository, run, branch);
  // Any other result is news only where a check has failed before, and so costs no request.
  for (const thread of await checks.threadsOfBranch(db, repository.id, branch))
    await requestChecks(services, origin, thread);
}

/** Each job of a run of the default branch is a build, like one of a watched Buildbot's. */
async function applyBranchRun(
  services: Services,
  origin: Origin,
  repository: Repository,
  run: WorkflowRun,
) {
  const jobs = await jobReaderOf(services, repository).jobsOf(run);
  const builds = jobs
    .filter((job) => job.attempt === run.attempt)
    // A job may be allowed to fail, and may fail because its run was cancelled.
    .filter((job) => isGreen(job) || (hasFailed(job) && hasFailed(run)))
    .map((job) => ({ ...toBuild(run, job), isLive: true, isSilent: false }));
  await recordFinishedBuilds(services, origin, repository, builds);
  const listed = jobs.map((job) => toBuild(run, job).builderUrl);
  await forgetRetiredJobs(services, repository, run, listed);
}

/** No run will end the breakage of a job that was renamed or removed. */
async function forgetRetiredJobs(
  { db }: Services,
  repository: Repository,
  run: WorkflowRun,
  listed: string[],
) {
  const workflow = listed[0]?.replace(/#.*/, "#");
  if (workflow === undefined) return;
  for (const { last, hiddenBy } of await recentStreaks(db, repository.id)) {
    const { builderUrl, finishedAt } = hiddenBy ?? last;
    const isGone = builderUrl.startsWith(workflow) && !listed.includes(builderUrl);
    if (isGone && run.updatedAt - (finishedAt ?? Infinity) > RETIRED_AFTER)
      await forgetRedBuilder(db, builderUrl);
  }
}

async function applyFailedCheck(
  services: Services,
  origin: Origin,
  repository: Repository,
  run: WorkflowRun,
  branch: string,
) {
  const { db } = services;
  const isLive = configOf(repository).mode !== "on-demand";
  const pulls = await remoteOf(services, repository).actions().openPullsOf(branch);
  const open = pulls.filter(({ head }) => head === run.sha);
  for (const pull of open) {
    const thread = await ensureThread(db, repository.id, pull.thread);
    await checks.followBranch(db, thread.id, branch);
    await requestChecks(services, origin, thread, isLive ? origin.receivedAt : null);
  }
  if (pulls.length > 0) return;
  // One that was merged before its checks ended must not keep a verdict on only some of them.
  for (const thread of await checks.threadsOfBranch(db, repository.id, branch))
    await requestChecks(services, origin, thread);
}

/** A push to a pull request outdates what its checks said. */
export async function applyNewHead(
  services: Services,
  origin: Origin,
  repository: Repository,
  { thread: { number }, editedAt }: ThreadDetails,
): Promise<void> {
  const thread = await findThread(services.db, repository.id, number);
  if (!thread) return;
  await checks.outdateChecks(services.db, thread.id, editedAt);
  await requestSync(services, origin, thread);
}

/** Another look at a pull request's checks, for a log or a result that was not there yet. */
export async function lookAtChecksAgain(services: Services, job: Extract<Job, { type: "checks" }>) {
  const thread = await getThread(services.db, job.threadId);
  if (thread) await requestChecks(services, job, thread, job.invitedAt);
}

async function requestChecks(
  services: Services,
  origin: Origin,
  thread: ThreadRow,
  commentRequestedAt: number | null = null,
) {
  await checks.outdateChecks(services.db, thread.id);
  await requestSync(services, origin, thread, { commentRequestedAt });
}
