import type { Section } from "../outline/split-sections.js";
import type { Finding } from "../parsers/parser.js";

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
}

export function draftOf(finding: Finding, section?: Section): Draft {
  const draft = { finding, line: finding.lines[0], tests: finding.tests ?? [], targets: [] };
  return section ? { ...draft, section } : draft;
}
