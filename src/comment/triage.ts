import type { ConfigProblem } from "../config/parse-config.js";
import type { Fingerprinted } from "../history/fingerprint.js";
import type { Incident, Thread } from "../history/incident.js";
import type { Mark } from "../history/mark.js";
import type { Similar } from "../history/similar.js";
import type { SignatureMatch } from "../signatures/match-signature.js";
import type { Change } from "../verdict/change.js";
import type { Blame } from "../verdict/evidence.js";
import type { Verdict } from "../verdict/judge.js";
import type { ReportFacts } from "../verdict/scene.js";

/** One failure, with every report on the thread that shows it. */
export interface Entry {
  /** Stays the same across edits, as commands name it. */
  number: number;
  failure: Fingerprinted;
  reports: [ReportFacts, ...ReportFacts[]];
  signature: SignatureMatch | null;
  verdict: Verdict;
  incident: Incident | null;
  similar: Similar[];
}

/** Everything that there is to say about a thread. */
export interface Triage {
  thread: Thread | null;
  change: Change;
  blame: Blame;
  /** Most important first. */
  entries: Entry[];
  /** Those in which no failure was found. */
  blankReports: ReportFacts[];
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
