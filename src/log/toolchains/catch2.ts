// Catch2, doctest and Boost.Test: the C++ test frameworks besides Google Test.
import { failedTest, firstLines } from "../failed-test.js";
import type { Kind } from "../failure.js";
import { causeLines, locationOf } from "../finding.js";
import type { Log } from "../text/log.js";
import { totalsByLine, type Parser, type Toolchain } from "../toolchain.js";

const PLACE = String.raw`^\s*(\S+?)[:(](\d+)\)?:`;
const FAILED = new RegExp(String.raw`${PLACE}(?: FAILED:$|$)`);
const RULE = /^-{79}$/;
const DOTS = /^\.{79}$/;
const LOOK_BACK = 300;

const catchAssertion: Parser = {
  cues: ["FAILED:"],
  read(text, start, log) {
    // Catch 1 puts the place on a line of its own.
    const [file, line] = log.captures(FAILED, text === "FAILED:" ? start - 1 : start);
    if (!file) return null;
    const end = log.find(/^$/, start, 60) ?? Math.min(log.end, start + 6);
    const [first = start, ...details] = log.matching(/^ {2}\s*[^\s{]/, start + 1, end);
    const cause = causeLines(first, ...details);
    const body = log.texts(start, end).join("\n");
    const test = enclosingCase(log, start);
    return failedTest(log, {
      tests: test ? [test.name] : [],
      start,
      end,
      cause,
      kind: kindOf(body),
      location: locationOf(file, line),
      testFile: test?.file,
    });
  },
};

/** A case's name stands between two rules, and its place between the second and a row of dots. */
function enclosingCase(log: Log, at: number) {
  const dots = log.findAbove(DOTS, at, LOOK_BACK);
  const lower = dots && log.findAbove(RULE, dots, 4);
  const upper = lower && log.findAbove(RULE, lower, 20);
  if (!lower || upper === undefined) return undefined;
  return { name: log.text(upper + 1), file: /^(\S+?)[:(]\d+\)?$/.exec(log.text(lower + 1))?.[1] };
}

function kindOf(report: string): Kind {
  if (/fatal error condition|test case CRASHED|signal: SIG|memory access violation/.test(report))
    return "crash";
  return /unexpected exception|THREW exception|: std::\w+: /.test(report)
    ? "runtime-error"
    : "test-mismatch";
}

const DOCTEST = new RegExp(
  String.raw`${PLACE} (?:FATAL )?ERROR: (.*(?:is NOT correct!|THREW|CRASHED|did NOT throw).*)`,
);
const DOCTEST_CASE = /^TEST CASE: +(.+)/;
const BOOST = new RegExp(String.raw`^\s*(.+?)[:(](\d+)\)?: (?:fatal )?error:? in "(.+?)": (.+)`);

const otherAssertion: Parser = {
  cues: ["NOT correct!", " THREW", " CRASHED", "NOT throw", ' in "'],
  read(text, start, log) {
    const [, boostFile, boostLine, boostCase, boostMessage] = BOOST.exec(text) ?? [];
    const [, file = boostFile, line = boostLine, message = boostMessage] = DOCTEST.exec(text) ?? [];
    if (!message) return null;
    const [name = boostCase] = boostCase
      ? []
      : log.captures(DOCTEST_CASE, log.findAbove(DOCTEST_CASE, start, LOOK_BACK));
    const cause = firstLines(log, start, log.end, /^(?! {2}values: )/);
    return failedTest(log, {
      tests: name ? [name] : [],
      start,
      end: start + cause.length,
      cause,
      message,
      kind: kindOf(text),
      location: file === "unknown location" ? undefined : locationOf(file, line),
    });
  },
};

export const catch2: Toolchain = {
  parsers: [catchAssertion, otherAssertion],
  totals: totalsByLine({
    cues: ["test cases: "],
    failed: /^(?:\[doctest\] )?test cases: .*\| +(\d+) failed(?! as expected)/,
  }),
  echoes: /^(?:\[doctest\] |assertions: |\*\*\* \d+ failures? (?:is|are) detected)/,
};
