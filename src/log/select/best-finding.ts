import type { Finding } from "../parsers/parser.js";

export function isCrash({ kind, role }: Finding): boolean {
  return role === "cause" && (kind === "crash" || kind === "sanitizer");
}

export function isFileCheck({ tool, role }: Finding): boolean {
  return role === "cause" && tool === "FileCheck";
}

/** An echo that does not even tell the kind of failure. */
export function isMute({ kind, role }: Finding): boolean {
  return role === "echo" && kind === "unknown";
}

/** What explains one command's failure best. A command's findings are all of one fault. */
const PRECEDENCE: readonly ((finding: Finding) => boolean)[] = [
  isCrash,
  // A test framework knows what failed, whatever errors the code under test printed on its way.
  (finding) =>
    finding.role === "cause" &&
    !isFileCheck(finding) &&
    (finding.kind === "test-mismatch" || finding.tool === "python"),
  (finding) => finding.role === "cause" && !isFileCheck(finding),
  ({ role }) => role === "hint",
  ({ role }) => role === "symptom",
  // FileCheck also fails when the program that feeds it did.
  isFileCheck,
];

export function bestFinding(findings: readonly Finding[]): Finding | undefined {
  for (const isBest of PRECEDENCE) {
    const best = findings.find(isBest);
    if (best) return best;
  }
  return undefined;
}
