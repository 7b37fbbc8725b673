import type { Build, BuildStatus, BuildStep, BuildSummary } from "../verdict/build.js";
import type { Trial } from "../verdict/experiment.js";
import type { Commit, ShownFailure } from "../verdict/timeline.js";

/** A CI system, such as Buildbot. Whatever goes wrong with it is thrown as a `CiError`. */
export interface CiProvider {
  /** Whether this is a build's page on a server that the App may call. */
  knows(url: string): boolean;
  readStatus(url: string): Promise<BuildStatus>;
  /** The builder's builds with the nearest numbers, running ones and this one included. */
  listNeighbours(build: BuildStatus): Promise<Neighbours>;
  readSteps(build: BuildStatus): Promise<BuildStep[]>;
  readLogs(build: BuildStatus, steps: BuildStep[]): Promise<StepsReading>;
  /** The commits that the CI system links to the build, oldest first. Some may be missing. */
  readChanges(build: BuildStatus): Promise<Commit[]>;
  /** The name of whoever looks after the build's worker, where the CI system knows one. */
  readWorkerAdmin?(build: BuildStatus): Promise<string | null>;
}

export interface Neighbours {
  /** By rising number. */
  builds: BuildSummary[];
  /** The builder has builds from before the first that is listed. */
  hasOlder: boolean;
}

export interface StepsReading extends Pick<Build, "logs" | "logsComplete"> {
  /** Null unless every failure in those steps was read. */
  failures: ShownFailure[] | null;
}

/** Condenses a log to the parts that are worth keeping, and says what failed in it. */
export type DigestLog = (log: string) => Promise<{ text: string; failures: ShownFailure[] | null }>;

export class CiError extends Error {
  override readonly name = "CiError";
  /** When the server wants to be asked again, if it said so. */
  readonly retryAt: number | null;
  /** Asking again will not help. */
  readonly permanent: boolean;

  constructor(
    message: string,
    { retryAt = null, permanent = false }: { retryAt?: number | null; permanent?: boolean } = {},
  ) {
    super(message);
    this.retryAt = retryAt;
    this.permanent = permanent;
  }
}

export function isGreen({ result }: Pick<BuildStatus, "result">): boolean {
  return result === "success" || result === "warnings";
}

export function hasFailed({ result }: Pick<BuildStatus, "result">): boolean {
  return result === "failure" || result === "exception";
}

/** Whether a build says that its branch is red or green. */
export function showsState(build: BuildSummary): boolean {
  return !build.isTrial && (isGreen(build) || hasFailed(build));
}

/**
 * Of one builder's builds, by rising number, the last one of the newest revision. A rebuild has a
 * new number, but its revision has been seen before.
 */
export function newestOf<T extends BuildSummary>(builds: T[]): T | undefined {
  const keyOf = ({ revision, url }: T) => revision ?? url;
  const newest = [...new Set(builds.map(keyOf))].at(-1);
  return builds.findLast((build) => keyOf(build) === newest);
}

/** What came of asking for a build. After `unknown`, look for the build and never ask again. */
export type StartResult =
  { state: "requested" } | { state: "unknown" } | { state: "refused" | "failed"; problem: string };

/** A build of the same builder that started after the failed one. */
export interface LaterRun extends Pick<BuildStatus, "url" | "number" | "result" | "finishedAt"> {
  revision: string | null;
  /** It is of the same revision as the failed build. */
  isRepeat: boolean;
  /** How it fared in the steps that failed. Call it only once the build has finished. */
  read(): Promise<Trial>;
}

/** Starts builds on a CI system, and finds them afterwards. `url` is the failed build's page. */
export interface CiControl {
  /** Whether it can build any revision, and not only repeat a build. */
  canBisect: boolean;
  /** Why the App may not start builds there. Null if it may try. */
  whyByHand(url: string): string | null;
  /** Makes one call at most that can start a build. A null revision repeats the failed build. */
  start(url: string, revision: string | null, reason: string): Promise<StartResult>;
  /** By rising number. */
  listLaterRuns(url: string): Promise<LaterRun[]>;
}
