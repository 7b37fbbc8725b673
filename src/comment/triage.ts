import type { ConfigProblem } from "../config/parse-config.js";
import type { Fingerprinted } from "../history/fingerprint.js";
import type { Incident, Thread } from "../history/incident.js";
import type { Mark } from "../history/mark.js";
import type { Similar } from "../history/similar.js";
import type { SignatureMatch } from "../signatures/match-signature.js";
import type { Bisection } from "../verdict/bisect.js";
import type { Change } from "../verdict/change.js";
import type { HeadChecks } from "../verdict/checks.js";
import type { Blame, Evidence } from "../verdict/evidence.js";
import type { Experiment, Revert } from "../verdict/experiment.js";
import type { Gap } from "../verdict/proofs/proof.js";
import type { Course } from "../verdict/range.js";
import type { ReportFacts } from "../verdict/scene.js";
import type { Commit } from "../verdict/timeline.js";

/** The verdicts on all of a failure's reports, taken together. */
export interface EntryVerdict {
  blame: Blame;
  evidence: Evidence[];
  /** Why the evidence that points away does not clear the change. */
  gap: Gap | null;
  /** Whether the failure may vouch for later changes. */
  isWitness: boolean;
}

/** A commit of a build's range, with the verdict on it. */
export interface Suspect {
  commit: Commit;
  blame: Blame;
  evidence: Evidence[];
}

/** An experiment, with what its builds show so far. */
export interface Progress extends Experiment {
  /** Null if its build is not one of this thread's, or nothing is known of the commits around it. */
  course: Course | null;
  /** The builds around its build have yet to be read. */
  isAwaited: boolean;
  bisection: Bisection | null;
}

/** One failure, with every report on the thread that shows it. */
export interface Entry {
  /** Stays the same across edits, as commands name it. */
  number: number;
  failure: Fingerprinted;
  reports: [ReportFacts, ...ReportFacts[]];
  signature: SignatureMatch | null;
  verdict: EntryVerdict;
  /** For each of its reports whose neighbouring builds are known. */
  courses: { report: ReportFacts; course: Course }[];
  /** Its rebuilds and bisections, oldest first. */
  experiments: Progress[];
  incident: Incident | null;
  similar: Similar[];
}

/** Where the checks of an open pull request stand. */
export interface PremergeState extends Pick<HeadChecks, "runs" | "jobs"> {
  head: string | null;
  /** The platforms whose comment is from before the last push. */
  awaited: string[];
  /** Every check has passed, perhaps only on a re-run. */
  isGreen: boolean;
}

/** A breakage of a watched master that is still red, and that a change may have caused. */
export interface Suspicion {
  fingerprint: string;
  /** Of the first red build. */
  url: string;
  builder: string;
}

/** Everything that there is to say about a thread. */
export interface Triage {
  repository: string | null;
  thread: Thread | null;
  change: Change;
  blame: Blame;
  /** Most important first. */
  entries: Entry[];
  /** Of the latest report that has a range, likeliest first. */
  suspects: Suspect[];
  /** The suspect that the verdict is about, for a build or a range. Null for a pull request. */
  firstSuspect: Commit | null;
  /** The other breakages, of which the thread has no report. */
  suspicions?: Suspicion[];
  /** Those in which no failure was found. */
  blankReports: ReportFacts[];
  /** Null unless the comment is about the checks before a merge. */
  premerge: PremergeState | null;
  /** Each attempt to draft a revert of this pull request, oldest first. */
  reverts: Revert[];
  /** A person's word on the whole thread, where there is no entry to carry it. */
  word: Mark | null;
  /** The repository's page on the dashboard. */
  dashboardUrl: string | null;
  configProblems: ConfigProblem[];
}

/** Without any there is nothing to answer, and no comment. */
export function hasReports({ entries, blankReports }: Triage): boolean {
  return entries.length + blankReports.length > 0;
}
