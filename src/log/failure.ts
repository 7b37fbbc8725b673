import type { ProjectId } from "../projects/project.js";

export const KINDS = [
  "crash",
  "sanitizer",
  "timeout",
  "test-mismatch",
  "compile-error",
  "link-error",
  "runtime-error",
  "unexpected-pass",
  "configure-error",
  "infrastructure",
  "unknown",
] as const;

export type Kind = (typeof KINDS)[number];

/** `checkout` is any failure of Buildbot's own source step, the network's included. */
export const WORKER_FAULTS = [
  "disk",
  "checkout",
  "file-lock",
  "network",
  "memory",
  "lost-worker",
] as const;

export type WorkerFault = (typeof WORKER_FAULTS)[number];

export interface Cause {
  /** From 1, counting `\n` in the input. */
  line: number;
  /** At most three lines, as written but for gutters, colours and masked secrets. */
  text: string;
}

export interface Location {
  /** With forward slashes, and relative to the repository where the log shows its root. */
  file: string;
  line: number | null;
}

export interface Frame {
  /** The qualified name, without parameters, template arguments or return type. */
  function: string;
  /** Often a bare file name. */
  file: string | null;
  line: number | null;
}

/** One thing that went wrong in a log. Plain data, with secrets masked and every field bounded. */
export interface Failure {
  kind: Kind;
  /** One line for people. */
  summary: string;
  /** Null when the log does not hold the cause. */
  cause: Cause | null;
  /**
   * The cause's own words on one line, alike on every platform: no tool prefix or location. An
   * assertion gives its expression, FileCheck its directive, complaint and expected text.
   */
  message: string;
  /** The cause and the lines that belong to it (notes, `>>> referenced by`), for signatures. */
  context: string;
  location: Location | null;
  /** The function that an assertion names, in the form of `Frame.function`. */
  function: string | null;
  /** Innermost first, without those that only handle the signal or start the process. */
  frames: Frame[];
  tests: string[];
  /** The build targets that failed, as ninja or make name them. */
  targets: string[];
  /** The symbols or identifiers that are missing or doubled. */
  symbols: string[];
  /** A key for each thing that may differ under one fingerprint, such as a further error. */
  details?: string[];
  /** The program that failed, without directory, version or `.exe`. */
  tool: string | null;
  /** The innermost pass that was running. */
  pass: string | null;
  /** The failing command, shortened, with paths relative to the repository. */
  command: string | null;
  /** A command that runs the first test or builds the first target again, quoted for a shell. */
  reproduce: string | null;
  workerFault: WorkerFault | null;
  /** False when the cause was ranked by the fallback, not recognised by a parser. */
  certain: boolean;
  /** The files of those of `tests` whose file the log shows. Ask `isFileOfTest` about any test. */
  testFiles?: TestFile[];
  /** The project whose lists apply, if the log is of one that is known. */
  project?: ProjectId;
}

const BUILD_ERRORS: Kind[] = ["compile-error", "link-error", "configure-error"];

/** These follow from the code alone, and stop a build before its tests run. */
export function isBuildError({ kind, tests }: Pick<Failure, "kind" | "tests">): boolean {
  return BUILD_ERRORS.includes(kind) && tests.length === 0;
}

export interface TestFile {
  test: string;
  file: string;
}

export interface Findings {
  /** Most important first. */
  failures: Failure[];
  /** The log shows, or may show, failures that `failures` does not account for. If it is false and
   * every failure is a worker's fault, then the fault ended the step and no other line looks like a failure.
   */
  hasUnread: boolean;
}
