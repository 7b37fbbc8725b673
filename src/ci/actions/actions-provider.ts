import { RateLimited, Refused } from "../../github/errors.js";
import { runIdOf, type WorkflowRun, type RunJob } from "../../github/remote-actions.js";
import type { BuildStatus, BuildStep, BuildSummary } from "../../verdict/build.js";
import { CiError, hasFailed, isGreen, type CiProvider, type StepsReading } from "../provider.js";
import { builderOf, isOfOwnBranch, jobsNamed, type JobReader } from "./job-reader.js";

/** On each side of a build. Each run costs a request the first time. */
const MOST_RUNS = 30;
/** A walk away from a build ends after this many passes in a row. */
const ENOUGH_PASSES = 4;
/** GitHub can lack a log for a while after its job has ended. */
const LOG_DELAY = 120_000;

/** One repository's GitHub Actions as a CI system: a job is a builder, and each time it ran a build. */
export class ActionsProvider implements CiProvider {
  /** A provider serves one look at a build, so these do not go out of date. */
  readonly #runs = new Map<number, WorkflowRun>();

  constructor(private readonly jobs: JobReader) {}

  /** The page's host is never called. The repository may have had another name at the time. */
  knows(url: string): boolean {
    return isJobPage(url);
  }

  async readStatus(url: string): Promise<BuildSummary> {
    const { run, job } = await this.#find(url);
    return { ...toBuild(run, job), url };
  }

  async listNeighbours({ url }: BuildStatus) {
    const { run, job } = await this.#find(url);
    return asCiError(async () => {
      const { api } = this.jobs;
      const listed = (await api.runsOfBranch(run.workflow.id, run.branch)).filter((each) =>
        isOfOwnBranch(each, api.repository, run.branch),
      );
      for (const each of listed) this.#runs.set(each.id, each);
      // Of a run that is too old to be listed, the next ones are not known either.
      const at = listed.findIndex(({ id }) => id === run.id);
      const older = await this.#walk(job, at < 0 ? [] : listed.slice(at + 1));
      const newer = await this.#walk(job, at < 0 ? [] : listed.slice(0, at).reverse());
      const attempts = jobsNamed(job.name, await this.jobs.jobsOf(run));
      const own = (attempts.length > 0 ? attempts : [job]).map((each) => toBuild(run, each));
      return {
        builds: [...older.reverse().flat(), ...own, ...newer.flat()],
        hasOlder: at < 0 || at + 1 + older.length < listed.length,
      };
    });
  }

  async readSteps({ url, result }: BuildStatus): Promise<BuildStep[]> {
    return result === "running" ? [] : (await this.#find(url)).job.steps;
  }

  /** A job has one log for all its steps. */
  async readLogs({ url }: BuildStatus, steps: BuildStep[]): Promise<StepsReading> {
    const { job } = await this.#find(url);
    if (!hasFailed(job)) return { logs: [], logsComplete: true, failures: [] };
    const { state, text, failures } = await asCiError(() => this.jobs.logOf(job));
    if (state === "missing" && Date.now() < (job.finishedAt ?? 0) + LOG_DELAY)
      throw new CiError(`GitHub has no log yet for ${url}`);
    const logs = text ? [{ stepName: steps[0]?.name ?? job.name, url, text }] : [];
    return { logs, logsComplete: state === "whole", failures };
  }

  /** A run names only its own commit, and git history gives the rest. */
  readChanges() {
    return Promise.resolve([]);
  }

  /** The job's builds in each of these runs, until it has passed for a while. */
  async #walk(job: RunJob, runs: WorkflowRun[]): Promise<BuildSummary[][]> {
    const walked: BuildSummary[][] = [];
    let passes = 0;
    for (const run of runs.slice(0, MOST_RUNS)) {
      const builds = jobsNamed(job.name, await this.jobs.jobsOf(run)).map((it) => toBuild(run, it));
      if (builds.length > 0) passes = builds.every(isGreen) ? passes + 1 : 0;
      const unknown = { url: run.url, runner: null, finishedAt: null, result: "running" } as const;
      if (run.result === "running") builds.push(toBuild(run, { ...job, ...unknown }));
      walked.push(builds);
      if (passes >= ENOUGH_PASSES) break;
    }
    return walked;
  }

  #find(url: string): Promise<{ run: WorkflowRun; job: RunJob }> {
    return asCiError(async () => {
      const id = runIdOf(url) ?? 0;
      const run = this.#runs.get(id) ?? (await this.jobs.api.run(id));
      const job = run && (await this.jobs.jobsOf(run)).find((it) => it.id === jobIdOf(url));
      if (!run || !job) throw new CiError(`GitHub has no job ${url}`, { permanent: !run });
      this.#runs.set(id, run);
      return { run, job };
    });
  }
}

export function isJobPage(url: string): boolean {
  return jobIdOf(url) !== null;
}

export function toBuild(run: WorkflowRun, job: RunJob): BuildSummary {
  const workflow = run.url.replace(/\/runs\/\d+$/, `/workflows/${run.workflow.file}`);
  return {
    url: job.url,
    builderUrl: `${workflow}#${encodeURIComponent(job.name)}`,
    builder: builderOf(run, job),
    worker: job.runner,
    number: run.number,
    result: job.result,
    finishedAt: job.finishedAt,
    revision: run.sha,
    branch: run.branch,
  };
}

function jobIdOf(url: string): number | null {
  return Number(/\/actions\/runs\/\d+\/jobs?\/(\d+)$/.exec(url)?.[1]) || null;
}

async function asCiError<T>(read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof CiError) throw error;
    throw new CiError((error as Error).message, {
      retryAt: error instanceof RateLimited ? error.until : null,
      permanent: error instanceof Refused,
    });
  }
}
