import type { Frame, Kind, Location, WorkerFault } from "../failure.js";
import type { Log } from "../text/log.js";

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
  symbols?: string[] | undefined;
  tool?: string | undefined;
  pass?: string | undefined;
  command?: string | undefined;
  workerFault?: WorkerFault | undefined;
  /** Set by the fallback. */
  isGuess?: true;
}

/** Reads one family of tools. */
export interface Parser {
  /** Literals of four characters or more. `read` sees only lines that hold one. */
  cues: readonly string[];
  read(text: string, at: number, log: Log): Finding | null;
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

export function locationOf(file: string | undefined, line?: string): Location | undefined {
  return file ? { file: file.trim(), line: line ? Number(line) : null } : undefined;
}

/** What the alternative that matched has captured. */
export function firstGroup(match: RegExpExecArray | null): string | undefined {
  return match?.slice(1).find(Boolean);
}
