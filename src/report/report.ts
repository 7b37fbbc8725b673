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
  log: string;
  /** The line of the message on which the log starts, from 1. */
  firstLine: number;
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
