/** What a bot says about its build. A field that the layout lacks is null. */
export interface Header {
  builder: string | null;
  worker: string | null;
  /** The top-level directories that the change touches. */
  projects: string[] | null;
  step: number | null;
  stepName: string | null;
  url: string | null;
}

export interface Report {
  /** Null for text with no bot header. */
  header: Header | null;
  /** Whose Buildbot the header says it is, such as `LLVM`. */
  owner: string | null;
  /** The commit that the message says was built. */
  commit?: string;
  /** Its bot speaks only of a single commit after a green build. */
  isOneCommit?: boolean;
  premerge?: Premerge;
  log: string;
  /** The line of the message on which the log starts, from 1. */
  firstLine: number;
}

/** Anything but `whole` leaves failures unread. Of an oversized log, the end may have been read. */
export const LOG_STATES = ["whole", "missing", "expired", "oversized", "skipped"] as const;
export type LogState = (typeof LOG_STATES)[number];

/** A check of a pull request before its merge. The change's author can make its log say anything. */
export interface Premerge {
  /** The pull request's commit that was checked, where the report names it. */
  head: string | null;
  /** A comment that is edited in place may turn into word of success. */
  hasPassed: boolean;
  log: LogState;
}

export type Layout = (message: string) => Report | null;

/** A reporter's word is evidence. A person's can be shown, but never clears a change. */
export type Source = "reporter" | "person";

export const EMPTY_HEADER: Header = {
  builder: null,
  worker: null,
  projects: null,
  step: null,
  stepName: null,
  url: null,
};
