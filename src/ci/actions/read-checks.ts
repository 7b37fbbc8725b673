import type { GitHistory } from "../../git/history.js";
import type { WorkflowRun, RunJob } from "../../github/remote-actions.js";
import type { ThreadDetails } from "../../github/schemas.js";
import type { JobReport } from "../../report/actions-job.js";
import type { CheckRun, HeadChecks } from "../../verdict/checks.js";
import { hasFailed, isGreen } from "../provider.js";
import { BaseFinder } from "./find-base.js";
import { builderOf, type JobReader } from "./job-reader.js";

/** Of one commit's failed jobs, and as many again of its base's. */
const MOST_LOGS = 30;
/** A matrix cancels its other jobs this soon after one has failed. */
const CANCELLING_TIME = 6 * 60_000;
const PULL_EVENTS = ["pull_request", "pull_request_target", "push"];

export interface ChecksSources {
  jobs: JobReader;
  git: GitHistory;
  isWatched: (workflow: WorkflowRun["workflow"]) => boolean;
  isIgnored: (builder: string) => boolean;
}

export interface ChecksReading {
  checks: HeadChecks;
  /** A key names the pull request too, as one branch can have several. */
  reports: { key: string; at: number; report: JobReport }[];
}

/** The branch whose pull request a run checks, as `owner:branch`. Null for any other run. */
export function checkedBranch({ event, headRepository, branch }: WorkflowRun): string | null {
  const owner = headRepository?.split("/")[0];
  return owner && PULL_EVENTS.includes(event) ? `${owner}:${branch}` : null;
}

/** What GitHub Actions has made so far of a pull request's head, and of the base that it was built on. */
export async function readChecks(
  sources: ChecksSources,
  pull: ThreadDetails,
  head: string,
): Promise<ChecksReading> {
  const { jobs, isWatched, isIgnored } = sources;
  const runs = standingRuns(await jobs.api.runsOfCommit(head), pull).filter(({ workflow }) =>
    isWatched(workflow),
  );
  const mayRead = allowance(MOST_LOGS);
  const bases = new BaseFinder(sources, pull, allowance(MOST_LOGS));
  const { checks, reports }: ChecksReading = { checks: { head, runs: [], jobs: {} }, reports: [] };

  for (const run of runs) {
    // A cancelled attempt is no failure, and a passed one may hold jobs that are allowed to fail.
    const ran = await jobs.jobsOf(run, hasFailed(run) ? run.attempt : run.attempt - 1);
    // Each failed attempt counts, or a full disk on the second could hide what the first showed.
    const failed = ran.filter((job) => hasFailed(job) || wasTimedOut(job, ran));
    failed.sort((a, b) => b.attempt - a.attempt);
    checks.runs.push(summarise(run, ran, failed));
    for (const job of failed.filter((each) => !isIgnored(builderOf(run, each)))) {
      const log = mayRead(job) ? await jobs.logOf(job) : null;
      const key = `job ${job.id} of ${pull.thread.number}`;
      checks.jobs[key] = {
        base: await bases.find(run, job, log?.checkout ?? null),
        attempts: await jobs.compare(job, run, mayRead),
      };
      const step = job.steps.find(hasFailed);
      const report = {
        ...{ builder: builderOf(run, job), worker: job.runner, url: job.url || run.url, head },
        ...{ step: step?.number ?? null, stepName: step?.name ?? null },
        ...{ logState: log?.state ?? "skipped", log: log?.text ?? "" },
      } as const;
      reports.push({ key, at: job.finishedAt ?? run.updatedAt, report });
    }
    if (hasFailed(run) && failed.length === 0) {
      const key = `run ${run.id} of ${pull.thread.number}`;
      checks.jobs[key] = { base: null, attempts: [] };
      reports.push({ key, at: run.updatedAt, report: reportWithoutJob(run) });
    }
  }
  return { checks, reports };
}

/**
 * A workflow runs anew on one commit when its pull request is reopened or labelled. Its latest run
 * counts, and so do the failed ones before that, until one has passed.
 */
function standingRuns(newestFirst: WorkflowRun[], { branch }: ThreadDetails): WorkflowRun[] {
  const runs = newestFirst.filter(
    (run) =>
      checkedBranch(run)?.toLowerCase() === branch?.toLowerCase() && run.result !== "skipped",
  );
  const stands = (run: WorkflowRun, index: number) => {
    const later = runs
      .slice(0, index)
      .filter(({ workflow, event }) => workflow.id === run.workflow.id && event === run.event);
    return later.length === 0 || (hasFailed(run) && !later.some(isGreen));
  };
  return runs.filter(stands).reverse();
}

/** GitHub calls a job that ran out of time cancelled, like those that a failed matrix gave up. */
function wasTimedOut({ result, attempt, finishedAt }: RunJob, ran: RunJob[]): boolean {
  const failures = ran.filter((job) => job.attempt === attempt && hasFailed(job));
  const isNear = (job: RunJob) =>
    Math.abs((finishedAt ?? 0) - (job.finishedAt ?? 0)) < CANCELLING_TIME;
  return result === "cancelled" && failures.length > 0 && !failures.some(isNear);
}

function summarise(run: WorkflowRun, ran: RunJob[], failed: RunJob[]): CheckRun {
  const { id, attempt, workflow, url, result } = run;
  const isCancelled = (job: RunJob) =>
    job.attempt === attempt && job.result === "cancelled" && !failed.includes(job);
  const isOpen = result === "running" || result === "cancelled";
  return {
    ...{ id, attempt, url, workflow: workflow.name },
    result: isOpen ? result : hasFailed(run) ? "failed" : "passed",
    cancelledJobs: ran.filter(isCancelled).length,
  };
}

/** Such as a run whose workflow file is invalid. */
function reportWithoutJob({ workflow, url, sha }: WorkflowRun): JobReport {
  const unknown = { worker: null, step: null, stepName: null };
  return { ...unknown, builder: workflow.name, url, head: sha, logState: "missing", log: "" };
}

/** Says yes to the first `most` jobs that it is asked about. */
function allowance(most: number): (job: RunJob) => boolean {
  const allowed = new Set<number>();
  return ({ id }) => (allowed.size < most ? allowed.add(id) : allowed).has(id);
}
