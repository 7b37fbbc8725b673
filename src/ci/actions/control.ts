import { isRequestError, RateLimited, Refused } from "../../github/errors.js";
import { runIdOf, type RemoteActions } from "../../github/remote-actions.js";
import type { CiControl, LaterRun, StartResult } from "../provider.js";

/** GitHub can repeat a run's failed jobs on the same commit, but cannot run them on another. */
export class ActionsControl implements CiControl {
  readonly canBisect = false;

  constructor(private readonly actions: RemoteActions) {}

  whyByHand(): null {
    return null;
  }

  async start(url: string): Promise<StartResult> {
    try {
      await this.actions.rerunFailedJobs(runIdOf(url) ?? 0);
      return { state: "requested" };
    } catch (error) {
      if (error instanceof Refused && error.reason === "forbidden") {
        const why = "The App may lack the Actions write permission, or the run is too old";
        return { state: "refused", problem: `GitHub refused the re-run. ${why}.` };
      }
      const isRejected =
        error instanceof Refused ||
        error instanceof RateLimited ||
        (isRequestError(error) && error.status < 500);
      return isRejected ? { state: "failed", problem: `${error.message}.` } : { state: "unknown" };
    }
  }

  /** The run's latest attempt, unless that is the one that failed. */
  async listLaterRuns(url: string): Promise<LaterRun[]> {
    const run = await this.actions.run(runIdOf(url) ?? 0);
    if (!run || run.attempt === 1) return [];
    const jobs = await this.actions.jobsOfAttempt(run.id, run.attempt);
    if (jobs.some((job) => job.url === url)) return [];

    const { result, sha: revision, attempt: number, updatedAt } = run;
    const attempt = { number, revision, url: `${run.url}/attempts/${number}` };
    const outcome = result === "success" ? "passed" : "failed";
    // The attempt's own event brings its logs, so they are not read here.
    const trial = {
      ...attempt,
      worker: null,
      finishedAt: updatedAt,
      outcome,
      failures: null,
    } as const;
    const finishedAt = result === "running" ? null : updatedAt;
    return [{ ...attempt, result, finishedAt, isRepeat: true, read: () => Promise.resolve(trial) }];
  }
}
