import type { Timeline } from "./timeline.js";

/** What Buildbot itself says about a failed build. */
export interface Build {
  revision: string | null;
  /** Of the steps that failed, without the worker's environment. */
  logs: StepLog[];
  /** False when a limit cut a log short, or a failed step's log could not be read. */
  logsComplete: boolean;
  timeline?: Timeline | null;
  /** The builder's last builds of older revisions, newest first. */
  before: OtherBuild[];
  /** Its builds that hold this revision, oldest first. */
  after: LaterBuild[];
}

export interface StepLog {
  stepName: string;
  /** The page that shows it to a person. */
  url: string;
  text: string;
}

/** A finished build. Running, cancelled and exception builds are never listed. */
export interface OtherBuild {
  number: number;
  url: string;
  /** `passed`: it ran every step that failed in the reported build, and they all passed. */
  outcome: "passed" | "failed";
  /** Of the failures in a failed build's logs. Null when those were not read. */
  fingerprints: string[] | null;
}

export interface LaterBuild extends OtherBuild {
  /** Those after the reported revision, oldest first. Null when they are not all known. */
  commits: Commit[] | null;
}

export interface Commit {
  revision: string;
  message: string;
  files: string[];
}
