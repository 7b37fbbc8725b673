import type { Fingerprinted } from "../history/fingerprint.js";
import type { Incident, Thread } from "../history/incident.js";
import type { PlacedMark } from "../history/mark.js";
import type { Header, Source } from "../report/report.js";
import type { Build } from "./build.js";
import type { Change } from "./change.js";
import type { ComponentMap } from "./components.js";

/** All that is derived from a report's text, and from Buildbot's logs where those were read. */
export interface Reading {
  header: Header | null;
  owner: string | null;
  failures: Fingerprinted[];
  hasUnread: boolean;
  /** The page of the step's log, if the failures come from there and not from an excerpt. */
  logUrl: string | null;
}

export interface ReportFacts extends Reading {
  key: string;
  source: Source;
  at: number;
  /** Of the comment or issue that holds it. */
  url: string | null;
  build: Omit<Build, "logs"> | null;
}

/** What is the same for every failure on a thread. */
export interface Setting {
  repository: string | null;
  /** Null for a log that belongs to no thread. */
  thread: Thread | null;
  author: string | null;
  change: Change;
  components: ComponentMap;
  reports: ReportFacts[];
  /** Those made on this thread, and those on its workers. */
  marks: PlacedMark[];
}

/** One failure of one report, with all that a rule of evidence may look at. */
export interface Scene extends Setting {
  report: ReportFacts;
  failure: Fingerprinted;
  incident: Incident | null;
}

/** A slow builder reports long after the merge, when the fault may have hit later changes too. */
export function landedAt({ change, reports }: Setting): number {
  return Math.min(change.mergedAt ?? Infinity, ...reports.map(({ at }) => at));
}
