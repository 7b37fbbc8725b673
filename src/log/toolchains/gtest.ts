// LLVM's libc has its own framework, which shouts.
import { causeLines, locationOf, oneLine } from "../finding.js";
import { OTHER_JOB } from "../text/chatter.js";
import type { Log } from "../text/log.js";
import { anyPattern } from "../text/patterns.js";
import { totalsByLine, type Parser, type Toolchain } from "../toolchain.js";

const FAILURE = /^\s*(?:(\S+):(\d+)|unknown file): (?:Failure|FAILURE)$/;
const MSVC_FAILURE =
  /^\s*(\S+)\((\d+)\): error: ((?:Expected|Value of|Failed|Death test|Actual function).*)/;
const HEADLESS =
  /^\s*(?:Expected equality of these values:|Value of: |Failed to match .* against |Death test: )/;
/** lit repeats a failure from the JSON report, under its place alone. */
const PLACE_ALONE = /^\S+\.(?:cpp|cc|h):\d+$/;
const EXPECTED = /^\s*Expected: /;
const DETAIL_END = anyPattern(
  /^\s*$|^\s*\[ +[A-Z]+ +\]|: (?:Failure|FAILURE)$|^\*{20}|^```/,
  OTHER_JOB,
);
/** On Windows, Google Test catches a crash and goes on. */
const CAUGHT_CRASH = /SEH exception with code \w+/;
/** Google Mock opens with an empty line, which ends any other failure. */
const MOCK_CALL = /^\s*(?:Unexpected|Uninteresting) mock function call/;
const ACTUAL_VALUE = /^\s*(?:Which is|Actual):/;

/** An expectation of Google Test or of libc's tests. */
const expectation: Parser = {
  cues: [
    ": Failure",
    ": FAILURE",
    "): error: ",
    "Expected equality",
    "Value of: ",
    "Expected: ",
    "Failed to match",
    "Death test",
    "SEH exception",
  ],
  read(text, at, log) {
    const crash = CAUGHT_CRASH.exec(text)?.[0];
    if (crash) return { kind: "crash", role: "symptom", ...oneLine(at), message: crash };
    const [place, file, line, inline] = FAILURE.exec(text) ?? MSVC_FAILURE.exec(text) ?? [];
    const isHeadless =
      HEADLESS.test(text) || (EXPECTED.test(text) && PLACE_ALONE.test(log.text(at - 1)));
    if (!place && !isHeadless) return null;
    const first = MOCK_CALL.test(log.text(at + 2)) ? at + 2 : at + 1;
    const end = log.find(DETAIL_END, first, 30) ?? Math.min(at + 6, log.end);
    const details = [place ? (inline ?? "") : text, ...log.texts(first, Math.min(end, at + 7))];
    const test = runningTest(log, at) ?? failingTest(log, end);
    return {
      kind: "test-mismatch",
      role: "cause",
      lines: causeLines(at, ...[first, first + 1].filter((index) => index < end)),
      end,
      message:
        details
          .filter((detail) => detail && !ACTUAL_VALUE.test(detail))
          .slice(0, 3)
          .join(" ") || "Failure",
      location: locationOf(file, line),
      tests: test ? [test] : [],
    };
  },
};

const TEST_EDGE = /^\s*\[ +(RUN|OK|FAILED|SKIPPED) +\] ([\w/.]+)/;
const REACH = 60;

/** The Google Test case that had started, and not yet ended, at this line. */
export function runningTest(log: Log, at: number): string | undefined {
  for (let index = at - 1; index >= Math.max(log.start, at - REACH); index--) {
    const [, edge, name] = TEST_EDGE.exec(log.text(index)) ?? [];
    if (edge) return edge === "RUN" ? name : undefined;
  }
  return undefined;
}

/** The case whose end comes next, if it failed. */
function failingTest(log: Log, at: number): string | undefined {
  const [, edge, name] = TEST_EDGE.exec(log.text(log.find(TEST_EDGE, at, REACH) ?? -1)) ?? [];
  return edge === "FAILED" ? name : undefined;
}

/** Whether a line is the output of a case that passed, which may print errors on purpose. */
function isInPassedCase(log: Log, at: number): boolean {
  // Most logs have no such case, which is much cheaper to see before their lines are cleaned.
  const ahead = log.source.slice(log.offsets[at], log.offsets[Math.min(at + REACH, log.end)]);
  if (!ahead.includes(" OK ")) return false;
  const [, edge] = TEST_EDGE.exec(log.text(log.find(TEST_EDGE, at, REACH) ?? -1)) ?? [];
  return edge === "OK" && runningTest(log, at) !== undefined;
}

/** Google Test, and the framework of LLVM's libc, which imitates it. */
export const gtest: Toolchain = {
  parsers: [expectation],
  totals: totalsByLine({
    cues: ["FAILED"],
    failed: /^\s*\[ +FAILED +\] (\d+) tests?, listed/,
    listed: (text) => /^\s*\[ +FAILED +\] ([A-Za-z][\w/]*\.[\w/]+)/.exec(text)?.[1],
  }),
  echoes: /^\s*\d+ FAILED TESTS?$/,
  isInPassedTest: isInPassedCase,
};
