import type { Commit, OtherBuild } from "./timeline.js";

/** What is known of the checks of a pull request before its merge. */
export interface Checks {
  /** When it was last pushed to, if the App heard of that. */
  pushedAt: number | null;
  /** Null until GitHub Actions has been asked. */
  actions: HeadChecks | null;
  /** Those that the failed jobs' bases name. */
  commits: Commit[];
}

/** What GitHub Actions made of one commit of a pull request. */
export interface HeadChecks {
  head: string;
  /** The latest run of each watched workflow. */
  runs: CheckRun[];
  /** The failed jobs, by the key of their report. */
  jobs: Record<string, FailedJob | undefined>;
}

export interface CheckRun {
  id: number;
  attempt: number;
  workflow: string;
  url: string;
  result: "passed" | "failed" | "cancelled" | "running";
  cancelledJobs: number;
}

export interface FailedJob {
  base: Base;
  /** The job's other attempts on the same commit. An attempt's number stands for a build's. */
  attempts: OtherBuild[];
}

/** The commit of the target branch that the job built the pull request on. */
export interface Base {
  /** Null if neither the log nor git history tells it. */
  sha: string | null;
  /** The same job's latest run of that commit or of one shortly before, if it ran the failed steps. */
  build: OtherBuild | null;
  /** From that build's commit to the base, oldest first. */
  line: string[];
  /** The base's own run has not ended. */
  isRunning: boolean;
}
