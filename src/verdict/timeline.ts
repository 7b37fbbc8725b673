import type { Fingerprinted } from "../history/fingerprint.js";
import type { Diff } from "./change.js";

/** The commits and the other builds around one failed build. */
export interface Timeline {
  /** The branch's first-parent history, oldest first. It holds the commit that was built. */
  commits: Commit[];
  /**
   * - `git`: no commit is missing between the first and the last.
   * - `master`: Buildbot's own changes, which leave commits out and so prove nothing.
   * - `given`: a record or `--range` says that exactly these commits are the range.
   */
  source: "git" | "master" | "given";
  /**
   * Other finished builds of these commits that ran the steps which failed here. For the build's
   * own builder, none is left out between the first and the last that are listed.
   */
  builds: OtherBuild[];
  /** So many builders built these commits that two of them may well meet one flake at once. */
  isCrowded?: boolean;
}

/** Its files are empty and incomplete until they have been fetched. */
export interface Commit extends Diff {
  sha: string;
  /** The title, then the description. */
  message: string;
  author: string | null;
  /** The pull request that brought it. A rebased pull request brings several commits. */
  number: number | null;
  /** When it was committed to the branch. */
  committedAt: number | null;
  /** The commit's page. */
  url: string | null;
}

export interface OtherBuild {
  number: number;
  url: string;
  /** Null when it is a build of the same builder. */
  otherBuilder: string | null;
  worker: string | null;
  /** The `sha` of one of the timeline's commits. */
  revision: string;
  finishedAt: number;
  /** Of the steps that failed here. A test step that ends with warnings has not passed. */
  outcome: "passed" | "failed";
  /** It passed those steps, and is red all the same. */
  failedOtherStep?: boolean;
  /** Null unless every failure of those steps was read, with today's fingerprints. */
  failures: ShownFailure[] | null;
  /** It was run to find the culprit, after the builder had moved on. */
  isTrial?: boolean;
}

export type ShownFailure = Pick<
  Fingerprinted,
  "fingerprint" | "kind" | "tests" | "targets" | "details"
>;

export function titleOf({ message }: Pick<Commit, "message">): string {
  return message.split("\n", 1)[0]?.trim() ?? "";
}
