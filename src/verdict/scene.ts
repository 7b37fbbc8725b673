import type { Fingerprinted } from "../history/fingerprint.js";
import type { Incident, Outcome, OutcomeOf, Thread } from "../history/incident.js";
import type { IndexKeys } from "../history/index-keys.js";
import type { PlacedMark } from "../history/mark.js";
import type { Header, Report, Source } from "../report/report.js";
import type { Build } from "./build.js";
import type { Change, Diff } from "./change.js";
import type { ComponentMap } from "./components.js";
import type { ProvenEnding } from "./experiment.js";
import type { Course } from "./range.js";
import type { Clues } from "./signals/read-clues.js";
import type { Commit } from "./timeline.js";

/** All that is derived from a report's text, and from Buildbot's logs where those were read. */
export interface Reading extends Pick<Report, "commit" | "isOneCommit" | "premerge"> {
  header: Header | null;
  owner: string | null;
  failures: Fingerprinted[];
  hasUnread: boolean;
  /** The page of the step's log, if the failures come from there and not from an excerpt. */
  logUrl: string | null;
  /** The log's lines around each failure, masked and bounded, by its fingerprint. */
  passages?: Record<string, string>;
  /** The documents that any line of the log names. Null if they are too many to keep. */
  documentNames?: string[] | null;
  /** What an import has worked out in parallel for each failure. It is never stored. */
  ahead?: Map<Fingerprinted, { keys: IndexKeys; clues: Clues }>;
}

export interface ReportFacts extends Reading {
  key: string;
  source: Source;
  at: number;
  /** Of the comment or issue that holds it. */
  url: string | null;
  build: Omit<Build, "logs"> | null;
}

/** The change that is being judged: a thread's pull request, or one suspect of a range. */
export interface Accused {
  /** Null for a log that belongs to no thread, and for a suspect. */
  thread: Thread | null;
  change: Change;
  title: string | null;
  author: string | null;
  /** Its pull request, and the commit with which it landed. Either finds it in a timeline. */
  number: number | null;
  sha: string | null;
}

/** An earlier pull request that failed in this way and was reverted. */
export interface RevertedChange extends Diff {
  number: number;
}

/**
 * A commit in the range of an earlier sighting, which was reverted or fixed. A build record's commits
 * count without that, as a revert lands in a green build, and those have no records. So do the
 * earlier pull requests that met the failure.
 */
export interface PastSuspect {
  /** The thread of that sighting. */
  threadId: number;
  commit: Commit | null;
  mend: Omit<Outcome, "url"> | null;
  /** It is a pull request with no known revert, and most of their reverts are heard of. */
  isLikelyIn?: boolean;
}

/** One failure of one report, with all that is known about it whichever change is judged. */
export interface Circumstances {
  repository: string | null;
  components: ComponentMap;
  report: ReportFacts;
  failure: Fingerprinted;
  /** Every report of the thread that shows this failure and comes from a reporter. */
  alike: ReportFacts[];
  /** Null when nothing is known of the commits around the build. */
  course: Course | null;
  /** The culprits that bisections of this failure have found, on any builder. */
  bisected?: ProvenEnding[];
  incident: Incident | null;
  revertedChanges: RevertedChange[];
  pastSuspects?: PastSuspect[];
  /** The repository's recent reverts and relands, whatever they were for. Oldest first. */
  reversals?: OutcomeOf[];
  /** When the first failed build ended whose range holds the thread's pull request. */
  firstSuspectedAt?: number | null;
  /** Those made on this thread, and those on its workers. */
  marks: PlacedMark[];
}

/** All that a verdict may rest on. */
export type Scene = Circumstances & Accused;
