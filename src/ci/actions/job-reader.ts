import { LRUCache } from "lru-cache";
import type { RemoteActions, WorkflowRun, RunJob } from "../../github/remote-actions.js";
import type { LogState } from "../../report/report.js";
import type { OtherBuild, ShownFailure } from "../../verdict/timeline.js";
import { hasFailed, type DigestLog } from "../provider.js";
import { judgeSteps } from "../step-outcomes.js";

/** What `actions/checkout` prints. For a pull request, the title is that of GitHub's trial merge. */
const CHECKOUT = /HEAD is now at ([0-9a-f]{7,40}) (?:Merge ([0-9a-f]{40}) into ([0-9a-f]{40}))?/;

export interface JobLogReading {
  state: LogState;
  /** Condensed, and with secrets masked. */
  text: string;
  /** Null unless every failure was read. */
  failures: ShownFailure[] | null;
  /** The commit that the job checked out, and the one that it was merged into for the run. */
  checkout: { commit: string; base: string | null } | null;
}

/** A finished attempt never changes, and many pull requests share one base. */
const caches = new WeakMap<object, ReturnType<typeof newCache>>();

function newCache() {
  return {
    jobs: new LRUCache<string, RunJob[]>({
      maxSize: 10_000,
      sizeCalculation: (jobs) => jobs.length + 1,
    }),
    logs: new LRUCache<number, JobLogReading>({
      maxSize: 8_000_000,
      sizeCalculation: ({ text }) => text.length + 1000,
    }),
  };
}

/** Reads the jobs of runs and their logs, each only once. */
export class JobReader {
  readonly #cache;

  constructor(
    readonly api: RemoteActions,
    private readonly digest: DigestLog,
  ) {
    this.#cache = caches.get(api.client) ?? newCache();
    caches.set(api.client, this.#cache);
  }

  /** Every time that a job ran, in the run's attempts up to `lastAttempt`. Oldest first. */
  async jobsOf(run: WorkflowRun, lastAttempt = lastFinishedAttempt(run)): Promise<RunJob[]> {
    const ran: RunJob[] = [];
    for (let attempt = 1; attempt <= lastAttempt; attempt++) {
      const key = `${run.id} ${attempt}`;
      const jobs = this.#cache.jobs.get(key) ?? (await this.api.jobsOfAttempt(run.id, attempt));
      if (jobs.length > 0 && jobs.every(({ result }) => result !== "running"))
        this.#cache.jobs.set(key, jobs);
      // An attempt may also list the jobs that it did not run again, under new ids.
      const earlier = new Set(ran.map(identityOf));
      ran.push(...jobs.filter((job) => !earlier.has(identityOf(job))));
    }
    return ran;
  }

  async logOf({ id }: RunJob): Promise<JobLogReading> {
    const known = this.#cache.logs.get(id);
    if (known) return known;
    const { state, start, text: log } = await this.api.log(id);
    const { text, failures } = await this.digest(log);
    const [, built, merged, base = null] = CHECKOUT.exec(start) ?? [];
    const reading = {
      state,
      text,
      // A job that failed in a way that cannot be read may have failed in any way.
      failures: state === "whole" && failures?.length ? failures : null,
      checkout: built === undefined ? null : { commit: merged ?? built, base },
    };
    // A log can be missing for a moment after its job has ended.
    if (state !== "missing") this.#cache.logs.set(id, reading);
    return reading;
  }

  /** How the job of that name fared in a run, in the steps that `failed` failed in. */
  async compare(failed: RunJob, run: WorkflowRun, mayRead: (job: RunJob) => boolean) {
    const watched = failed.steps.filter(hasFailed).map(({ name }) => ({ name, isCompile: false }));
    const builds: OtherBuild[] = [];
    for (const job of jobsNamed(failed.name, await this.jobsOf(run))) {
      const judged = judgeSteps(watched, job.steps);
      const outcome = job.result === "success" ? "passed" : judged?.outcome;
      if (outcome === undefined || job.id === failed.id) continue;
      const isRead = outcome === "failed" && judged?.failedSteps[0] && mayRead(job);
      builds.push({
        // Among the attempts of one run, the attempt's number stands for the build's.
        number: run.id === failed.runId ? job.attempt : run.number,
        ...{ url: job.url, worker: job.runner, revision: run.sha, outcome, otherBuilder: null },
        finishedAt: job.finishedAt ?? run.updatedAt,
        failures: outcome === "passed" ? [] : isRead ? (await this.logOf(job)).failures : null,
      });
    }
    return builds;
  }
}

/** Empty if two jobs of one attempt share the name, as nothing then says which is which. */
export function jobsNamed(name: string, jobs: RunJob[]): RunJob[] {
  const named = jobs.filter((job) => job.name === name);
  return new Set(named.map(({ attempt }) => attempt)).size === named.length ? named : [];
}

/** A job's name as GitHub shows it among a commit's checks. */
export function builderOf({ workflow }: WorkflowRun, { name }: RunJob): string {
  return `${workflow.name} / ${name}`;
}

/**
 * Whether a run is of the repository's own code. A fork may name its branch `main`, and events such
 * as `workflow_run` or `issue_comment` name the default branch whatever code they run.
 */
export function isOfOwnBranch(run: WorkflowRun, repository: string, branch: string): boolean {
  const isOwn = run.headRepository?.toLowerCase() === repository.toLowerCase();
  return isOwn && run.branch === branch && (run.event === "push" || run.event === "schedule");
}

function lastFinishedAttempt({ attempt, result }: WorkflowRun): number {
  return result === "running" ? attempt - 1 : attempt;
}

function identityOf({ name, result, startedAt, finishedAt }: RunJob): string {
  return JSON.stringify([name, result, startedAt, finishedAt]);
}
