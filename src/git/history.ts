import type { Commit } from "../verdict/timeline.js";

export interface GitCommit extends Commit {
  /** The first parent. Null for a root commit. */
  parent: string | null;
}

/** A repository's commits, from GitHub or from a local checkout. */
export interface GitHistory {
  /**
   * The first-parent history from `base` to `head`, oldest first and with both ends. Files may be
   * left unread. Null if either is unknown, if `head`'s first parents do not lead to `base`, or if
   * the two are too far apart.
   */
  listCommits(base: string, head: string): Promise<GitCommit[] | null>;
  /**
   * One commit with its pull request, and with its files as compared to its first parent. A renamed
   * file counts under both names. Null if the commit is unknown.
   */
  readCommit(revision: string): Promise<GitCommit | null>;
}
