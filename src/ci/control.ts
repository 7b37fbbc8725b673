import type { BuildStatus } from "../verdict/build.js";
import type { Trial } from "../verdict/experiment.js";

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
