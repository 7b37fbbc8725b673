import type { Suspicion } from "../comment/triage.js";
import type { Config } from "../config/config.js";
import type { ConfigProblem } from "../config/parse-config.js";
import type { History, OutcomeOf, Thread } from "../history/incident.js";
import type { Anchor, PlacedMark } from "../history/mark.js";
import type { Signature } from "../signatures/signature.js";
import type { Change } from "../verdict/change.js";
import type { Checks } from "../verdict/checks.js";
import type { Experiment, Revert } from "../verdict/experiment.js";
import type { PastSuspect, ReportFacts, RevertedChange } from "../verdict/scene.js";

/** The failure that holds a number in the comment. */
export interface Numbered {
  fingerprint: string;
  anchor: Anchor;
}

/** All that a decision rests on, as plain data. */
export interface Facts {
  repository: string | null;
  thread: Thread | null;
  /** Of a change that has no thread. */
  author?: string;
  change: Change;
  /** The commit with which the pull request landed. */
  mergeCommit: string | null;
  /** Oldest first. */
  reports: ReportFacts[];
  /** Of a pull request that was checked before its merge. */
  checks?: Checks | null;
  /** By fingerprint. */
  histories: Record<string, History>;
  /** The reverted pull requests among those histories. */
  revertedChanges: RevertedChange[];
  pastSuspects?: PastSuspect[];
  /** The repository's recent reverts and relands, whatever they were for. Oldest first. */
  reversals?: OutcomeOf[];
  /** When the first failed build ended whose range holds this pull request. */
  firstSuspectedAt?: number | null;
  /** Those made on this thread and on its workers, oldest first. */
  marks: PlacedMark[];
  /** Those on any of its failures, wherever they were asked for, oldest first. */
  experiments?: Experiment[];
  reverts?: Revert[];
  suspicions?: Suspicion[];
  /** Failure 1 first. */
  numbering: Numbered[];
  config: Config;
  configProblems: ConfigProblem[];
  catalogue: readonly Signature[];
  dashboardUrl: string | null;
}
