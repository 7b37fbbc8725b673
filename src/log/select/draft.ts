import type { Section } from "../outline/split-sections.js";
import type { Finding } from "../parsers/parser.js";
import { runningTest } from "../parsers/running-test.js";
import type { Log } from "../text/log.js";

/** A failure before it is merged with its like and put into words. */
export interface Draft {
  /** Null when the log shows that something failed, but not why. */
  finding: Finding | null;
  /** Where it stands in the log. */
  line: number;
  tests: string[];
  targets: string[];
  section?: Section;
  command?: string | undefined;
  /** Its Google Test case, where a shard shows several. */
  filter?: string;
}

/** The tests that a finding names, or else the Google Test case that it cut off. */
export function testsOf(finding: Finding | null, log: Log): string[] {
  if (finding?.tests?.length) return [...finding.tests];
  const endsProgram = finding === null || finding.kind === "crash" || finding.kind === "sanitizer";
  const test = endsProgram ? runningTest(log, finding?.lines[0] ?? log.end) : undefined;
  return test ? [test] : [];
}

export function looseDraft(finding: Finding, log: Log): Draft {
  return { finding, line: finding.lines[0], tests: testsOf(finding, log), targets: [] };
}
