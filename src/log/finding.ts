import { basename } from "node:path/posix";
import type { Frame, Kind, Location, WorkerFault } from "./failure.js";

/**
 * How much a finding says.
 * - `cause`: an error in a form that a parser knows.
 * - `hint`: an error in general words, which many harmless lines use too.
 * - `stack`: a stack dump, which belongs to the crash before it if there is one.
 * - `symptom`: how a program died, but not why.
 * - `echo`: a wrapper's word that something under it failed.
 */
export type Role = "cause" | "hint" | "stack" | "symptom" | "echo";

/** What a parser read at one place. Fields mean what they do in `Failure`, but are still raw. */
export interface Finding {
  kind: Kind;
  role: Role;
  /** The indices of the cause's lines, in order. */
  lines: [number, ...number[]];
  /** Its first line, if that comes before the cause. */
  start?: number;
  /** The first line that no longer belongs to it. */
  end: number;
  /** The end of notes that belong to it, but that other parsers may still read. */
  contextEnd?: number;
  /** The lines of its stack dump, if that stands apart. */
  stack?: { start: number; end: number };
  message: string;
  location?: Location | undefined;
  function?: string | undefined;
  frames?: Frame[] | undefined;
  tests?: string[] | undefined;
  /** The file that defines `tests`, as the log names it. */
  testFile?: string | undefined;
  /** The words of a command that runs `tests` again. They are quoted for a shell later. */
  reproduce?: string[] | undefined;
  symbols?: string[] | undefined;
  /** The words of the further errors that it takes in, such as more symbols or leaks. */
  otherErrors?: string[] | undefined;
  tool?: string | undefined;
  pass?: string | undefined;
  command?: string | undefined;
  workerFault?: WorkerFault | undefined;
  /** Set by the fallback. */
  isGuess?: true;
}

/** The part of a finding that says it takes up just this line. */
export function oneLine(at: number): Pick<Finding, "lines" | "end"> {
  return { lines: [at], end: at + 1 };
}

/** The given lines in order, less those that were not found, and three at most. */
export function causeLines(first: number, ...others: (number | undefined)[]): Finding["lines"] {
  const found = new Set([first, ...others.filter((index) => index !== undefined)]);
  const [start = first, ...rest] = [...found].slice(0, 3).sort((a, b) => a - b);
  return [start, ...rest];
}

export function locationOf(...[file, line]: (string | undefined)[]): Location | undefined {
  if (!file) return undefined;
  return { file: file.trim(), line: line && Number.isFinite(Number(line)) ? Number(line) : null };
}

/** Without its folders, on any platform. Empty if there is no location. */
export function fileNameOf(location: Location | null | undefined): string {
  return basename(location?.file.replaceAll("\\", "/") ?? "");
}

/** The first line of a finding, which may come before its cause. */
export function startOf({ start, lines }: Finding): number {
  return start ?? lines[0];
}

export function isCrash({ kind, role }: Finding): boolean {
  return role === "cause" && (kind === "crash" || kind === "sanitizer");
}

export function isFileCheck({ tool, role }: Finding): boolean {
  return role === "cause" && tool === "FileCheck";
}

/** An echo that does not even tell the kind of failure. */
export function saysNothing({ kind, role }: Finding): boolean {
  return role === "echo" && kind === "unknown";
}

/** What explains one command's failure best. A command's findings are all of one fault. */
const PRECEDENCE: readonly ((finding: Finding) => boolean)[] = [
  isCrash,
  // A test framework knows what failed, whatever errors the code under test printed on its way.
  (finding) =>
    finding.role === "cause" &&
    !isFileCheck(finding) &&
    (finding.kind === "test-mismatch" ||
      finding.tool === "python" ||
      Boolean(finding.tests?.length)),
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
