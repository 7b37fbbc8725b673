import { DEFAULT_CONFIG } from "../config/config.js";
import { UNKNOWN_CHANGE } from "../verdict/change.js";
import type { Reading, ReportFacts } from "../verdict/scene.js";
import { decide } from "./decide.js";
import type { Facts } from "./facts.js";
import { readReport } from "./read-report.js";
import { toResult, type Result } from "./result.js";

export const NO_FACTS: Facts = {
  repository: null,
  thread: null,
  change: UNKNOWN_CHANGE,
  mergeCommit: null,
  reports: [],
  histories: {},
  revertedChanges: [],
  marks: [],
  numbering: [],
  config: DEFAULT_CONFIG,
  configProblems: [],
  catalogue: [],
  dashboardUrl: null,
};

/** A log that its owner asks about, on no thread. */
export function looseReport(reading: Reading, at = 0): ReportFacts {
  return { key: "", source: "reporter", at, url: null, build: null, ...reading };
}

/** The whole pipeline for one text, from parsing to the finished comment. */
export function explainText(text: string, facts: Partial<Facts> = {}): Result {
  const report = looseReport(readReport(text));
  return toResult(decide({ ...NO_FACTS, ...facts, reports: [report] }), report);
}
