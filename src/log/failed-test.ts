// What the reports of all test runners have in common: a name, an error, and often a stack.
import type { Frame, Kind, Location } from "./failure.js";
import { causeLines, type Finding } from "./finding.js";
import type { Log } from "./text/log.js";
import { anyPattern } from "./text/patterns.js";

const MAX_FRAMES = 30;
/** A report is not followed further than this, so that one without an end hides little. */
const MAX_REPORT_LINES = 5000;

/** One failed test, as its runner reports it. */
export interface TestReport extends Pick<
  Finding,
  "testFile" | "reproduce" | "symbols" | "stack" | "otherErrors"
> {
  /** Empty where an excerpt has lost the name. */
  tests: string[];
  start: number;
  end: number;
  /** The lines that say what went wrong. */
  cause: Finding["lines"];
  /** The default is the text of `cause`. */
  message?: string | undefined;
  /** The default follows from the message's words. */
  kind?: Kind | undefined;
  /** The default is the first of `frames`. */
  location?: Location | undefined;
  /** Innermost first, without those of the runner and of libraries. */
  frames?: Frame[];
}

export function failedTest(log: Log, report: TestReport): Finding {
  const { cause, frames = [], ...facts } = report;
  const message = report.message ?? cause.map((at) => log.text(at).trim()).join(" ");
  const kind = report.kind ?? kindOfError(message);
  return {
    ...facts,
    kind,
    role: "cause",
    lines: cause,
    message,
    frames: frames.slice(0, MAX_FRAMES),
    location: report.location ?? placeOf(frames[0]),
    otherErrors: SHORTENED.test(message)
      ? [...(report.otherErrors ?? []), ...differencesIn(log, cause[0] + 1, report.end)]
      : report.otherErrors,
  };
}

/** Runners shorten long values in a message, and spell out below it how they differ. */
const SHORTENED = /\.{3}|…|\[\d+ chars\]/;
const DIFFERENCE = /^(?:E {2}|\s*[-+] ?(?![-+]))\s*\S/;

function differencesIn(log: Log, start: number, end: number): string[] {
  return log.matching(DIFFERENCE, start, end).map((at) => log.text(at));
}

const ASSERTION =
  /^\W*(?:[\w.:\\]*(?:Assert|Comparison|Expectation)\w*|assert|expect|Failed asserting)/i;
const TIMEOUT = anyPattern(
  /^.{0,80}\b(?:[Ee]xceeded timeout|[Tt]imed out\b|Timeout (?:of \d|>|- Async|\(>|\d+ms exceeded))/,
  /^\S*Time(?:dOut|out)(?:Error|Exception|Expired)\b|^\S*Timeout::Error\b/,
);
const SYNTAX_ERROR = /^(?:Syntax|Indentation|Tab|Parse)Error\b|\berror TS\d+:/;
const EXCEPTION =
  /^\W*(?:Uncaught |thrown: )?[\w.:$\\]*(?:Error|Exception|Warning|Exit)\b(?!:? ?(?:expect|Expect|assert))|^Cannot find module|^thrown: /;

/** Whether a test's check failed, or something else stopped the test. */
export function kindOfError(message: string): Kind {
  if (ASSERTION.test(message) && !/^\S+ Timed out/.test(message)) return "test-mismatch";
  if (TIMEOUT.test(message)) return "timeout";
  if (SYNTAX_ERROR.test(message)) return "compile-error";
  return EXCEPTION.test(message) ? "runtime-error" : "test-mismatch";
}

export function placeOf(frame: Frame | undefined): Location | undefined {
  return frame?.file ? { file: frame.file, line: frame.line } : undefined;
}

/** The first line from `start` on that opens something else. */
export function reportEnd(log: Log, start: number, next: RegExp): number {
  return log.find(next, start, MAX_REPORT_LINES) ?? Math.min(log.end, start + MAX_REPORT_LINES);
}

/** The line at `first` and the next two with text, up to `end` or a line that matches `stop`. */
export function firstLines(log: Log, first: number, end: number, stop: RegExp): Finding["lines"] {
  const last = log.find(stop, first + 1, Math.min(end - first - 1, 8)) ?? Math.min(end, first + 9);
  return causeLines(first, ...log.matching(/\S/, first + 1, last));
}

/** The frames between two lines. The pattern's groups are `file`, `line` and perhaps `name`. */
export function framesIn(log: Log, start: number, end: number, form: RegExp): Frame[] {
  return log.texts(start, end).flatMap((text) => {
    const { name = "", file, line } = form.exec(text)?.groups ?? {};
    return file ? [{ function: name, file, line: Number(line) }] : [];
  });
}
