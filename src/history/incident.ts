import type { Source } from "../report/report.js";
import type { Mark } from "./mark.js";
import type { Likeness } from "./rank-related.js";

export const HOUR = 60 * 60 * 1000;
export const DAY = 24 * HOUR;
export const OUTCOME_KINDS = ["reverted", "relanded", "fixed", "closed"] as const;

/** What became of a thread. Times are in milliseconds since 1970, here and everywhere. */
export interface Outcome {
  kind: (typeof OUTCOME_KINDS)[number];
  at: number;
  /** The thread that did it; null for a bare commit. */
  byNumber: number | null;
  byCommit: string | null;
  url: string;
}

/** An outcome with its subject: a thread, or a commit that may turn out to be a thread's. */
export interface OutcomeOf extends Outcome {
  number: number | null;
  commit: string | null;
  /** The files that a revert touched, if they are known. */
  paths?: string[] | undefined;
}

export interface Thread {
  /** Null for a failed build, whose `url` is its identity. */
  number: number | null;
  type: "pull" | "issue" | "build";
  title: string | null;
  author: string | null;
  url: string;
  outcomes: Outcome[];
}

export interface Sighting {
  thread: Thread;
  threadId: number;
  at: number;
  /** When the change landed whose build this was. Null if that is not known. */
  mergedAt: number | null;
  /** Sightings just before this one may have been left out. */
  followsGap: boolean;
  /** A check before a merge ran code that may never land, so it says nothing of other changes. */
  source: Source | "premerge";
  builder: string | null;
  worker: string | null;
  buildUrl: string | null;
  /** The keys of its failing tests, and its failing build targets. */
  subjects: string[];
  /** As in `Failure`. */
  details: string[];
  /** Some evidence, or a maintainer's word, pointed towards that thread's change. */
  suspected: boolean;
  /** It was enough for the verdict `this-change`. */
  blamed: boolean;
  /** Its thread has that verdict, for this failure or for another. */
  isThreadBlamed: boolean;
  /** The changes of its build are known and have no signal, so it may vouch for a later change. */
  isWitness: boolean;
}

export interface Incident {
  /** On other threads and before the report in question, oldest first. */
  sightings: Sighting[];
  /** It has more: `sightings` holds the very first, the latest, and some on mended threads. */
  isTruncated: boolean;
  /** A machine or the network failed, and not the code. */
  isWorkerFault: boolean;
  /** On any thread, also after the report in question. */
  lastSeenAt: number;
  marks: Mark[];
}

export interface RelatedIncident extends Likeness {
  incident: Incident;
  /** Its sightings may be of unrelated faults. */
  isGeneric: boolean;
}

/** What a repository remembers about one fingerprint. */
export interface History {
  /** With the incidents that maintainers joined to it. Null if it was never stored. */
  own: Incident | null;
  related: RelatedIncident[];
}

export const NO_HISTORY: History = { own: null, related: [] };
