import type { OtherBuild } from "./timeline.js";

/** What is known of the checks of a pull request before its merge. */
export interface Checks {
  /** When it was last pushed to, if the App heard of that. */
  pushedAt: number | null;
  /** Null until GitHub Actions has been asked. */
  actions: HeadChecks | null;
}

/** What GitHub Actions made of one commit of a pull request. */
export interface HeadChecks {
  head: string;
  /** The latest run of each watched workflow, and the failed ones since it last passed. */
  runs: CheckRun[];
  /** The failed jobs, by the key of their report. */
  jobs: Record<string, FailedJob | undefined>;
}

export const CHECK_RESULTS = ["passed", "failed", "cancelled", "running"] as const;

export interface CheckRun {
  id: number;
  attempt: number;
  workflow: string;
  url: string;
  result: (typeof CHECK_RESULTS)[number];
  cancelledJobs: number;
}

export interface FailedJob {
  /** Null for a run that failed before it had a job. */
  base: Base | null;
  /** The job's other attempts on the same commit. An attempt's number stands for a build's. */
  attempts: OtherBuild[];
}

/** The commit of the target branch that the job built the pull request on. */
export interface Base {
  /** Null if neither the log nor git history tells it. */
  sha: string | null;
  /** The same job's attempts on that commit which ran the failed steps, oldest first. */
  builds: OtherBuild[];
  /** The base's own run has not ended. */
  isRunning: boolean;
}
