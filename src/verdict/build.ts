import type { Timeline } from "./timeline.js";

/** What the CI system itself says about a failed build. */
export interface Build {
  /** Null unless the build is of exactly one known commit. */
  revision: string | null;
  /** Of the steps that failed, without the worker's environment. */
  logs: StepLog[];
  /** False when a limit cut a log short, or a failed step's log has not been read. */
  logsComplete: boolean;
  /** Its master is listed and has not yet given both the logs and the builds around it. */
  isAwaited?: boolean;
  /** Another version read the red builds around it, so what they showed is no longer known. */
  hasLostLogs?: boolean;
  timeline?: Timeline | null;
}

export interface StepLog {
  stepName: string;
  /** The page that shows it to a person. */
  url: string;
  text: string;
}

export const BUILD_RESULTS = [
  "success",
  "warnings",
  "failure",
  "skipped",
  "exception",
  "retry",
  "cancelled",
  "running",
] as const;

/** Of a build or of one step. */
export type BuildResult = (typeof BUILD_RESULTS)[number];

/** Any build, green or red. */
export interface BuildStatus {
  /** Its page, which is also its identity. */
  url: string;
  /** The builder's page, as two masters may use one name. */
  builderUrl: string;
  builder: string | null;
  worker: string | null;
  /** Counted per builder in the order of starting, which need not be the order of the commits. */
  number: number;
  result: BuildResult;
  /** Null while it runs. */
  finishedAt: number | null;
}

/** A build, and what it built. */
export interface BuildSummary extends BuildStatus {
  /** Null for a build of a patch, of several codebases, or of whatever a branch held. */
  revision: string | null;
  branch: string | null;
  /** It was forced, or is of a patch or a pull request. It never turns a branch red or green. */
  isTrial?: boolean;
}

/** A build as the App first hears of it from a CI system that it watches. */
export interface FinishedBuild extends BuildSummary {
  /** False for a build from before the App began to watch. Nobody is told of its failures. */
  isLive: boolean;
  /** Its builder must notify nobody. */
  isSilent: boolean;
}

export interface BuildStep {
  number: number;
  name: string;
  result: BuildResult;
  /** The CI system's own words for how it ended. */
  description: string;
}
