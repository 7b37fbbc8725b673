// An error as V8 prints it, which all of JavaScript's test runners pass on.
import { failedTest, firstLines, framesIn, type TestReport } from "../../failed-test.js";
import type { Frame } from "../../failure.js";
import { causeLines, locationOf, type Finding } from "../../finding.js";
import type { Log } from "../../text/log.js";
import { anyPattern, firstGroup } from "../../text/patterns.js";

const FRAME =
  /^\s*(?:at|❯) (?:async )?(?:(?<name>\S.*?) \(?)?(?:file:\/\/)?(?<file>(?:[A-Za-z]:)?[^\s():]+):(?<line>\d+):\d+\)?(?: \{)?$/;
const LIBRARY = /node_modules|^internal\/|^node$|^(?:timers|events|module)\.js$/;
/** A frame, or the source that a runner quotes. */
const BELOW_MESSAGE = /^\s*(?:at |❯ |>? *\d+ ?\|)/;
const COMPARED = /^\s*(?:Expected|Received)[^:]{0,30}:/;
const DIFFERENCE = /^\s*[-+](?! ?(?:Expected|Received|expected|actual|Snapshot)\b) *\S/;
const MISSING_NAME = anyPattern(
  /Cannot find (?:module|package) '(?:[^']*\/)?([^'/]+)'|does not provide an export named '(\w+)'/,
  /(\w+)\)? is not (?:defined|a function|a constructor)/,
);
const TYPE_ERROR_PLACE = /(\S+):(\d+):\d+ - error TS/;

export function ownFrames(log: Log, start: number, end: number): Frame[] {
  return framesIn(log, start, end, FRAME).filter(({ file }) => !LIBRARY.test(file ?? ""));
}

/** A test whose error is the first text from `bodyStart` on. */
export function failedWithError(
  log: Log,
  bodyStart: number,
  report: Omit<TestReport, "cause">,
): Finding | null {
  const { end } = report;
  const first = log.find(/\S/, bodyStart, end - bodyStart);
  if (first === undefined) return null;
  const messageEnd = log.find(BELOW_MESSAGE, first + 1, end - first - 1) ?? end;
  // A matcher's first line is the same for every failure, and the values follow.
  const values = [COMPARED, DIFFERENCE]
    .map((form) => log.matching(form, first + 1, messageEnd))
    .find((lines) => lines.length > 0);
  const stop = log.text(first).endsWith(":") ? BELOW_MESSAGE : /^$/;
  const cause = values ? causeLines(first, ...values) : firstLines(log, first, messageEnd, stop);
  const name = firstGroup(MISSING_NAME.exec(log.text(first)));
  const [file, line] = log.captures(TYPE_ERROR_PLACE, first);
  return failedTest(log, {
    cause,
    frames: ownFrames(log, first, end),
    location: locationOf(file, line),
    symbols: name ? [name] : [],
    ...report,
  });
}

/** A pattern that matches a test's title, as the runners' filters take it. */
export function titlePattern(parts: readonly string[]): string {
  return parts.join(" ").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
