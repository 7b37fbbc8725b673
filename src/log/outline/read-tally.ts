import { anyPattern } from "../text/any-pattern.js";
import type { Log } from "../text/log.js";
import type { TestResult } from "./split-sections.js";

export interface ListedTest {
  name: string;
  result: TestResult;
  line: number;
}

/** What the test runners' summaries say. */
export interface Tally {
  listed: ListedTest[];
  /** How many tests they count as failed. */
  total: number;
  /** Every line that was read. */
  lines: number[];
}

export const TALLY_CUES = [
  " :: ",
  "Tests (",
  "Failed",
  "Failures",
  "Timed Out",
  "Unresolved",
  "Unexpected",
  "Executable Missing",
  "FAIL",
  "ERROR: ",
  " failed",
  "leaking res",
  "(SEGFAULT)",
  "(Timeout)",
  "aborted)",
  " altered the",
];

const LIT_HEADING = /^\s*((?:[A-Z]\w+ )+)Tests \((\d+)\):/;
const LIT_HEADINGS: Record<string, TestResult> = {
  Failed: "FAIL",
  Failing: "FAIL",
  "Executable Missing": "NOEXE",
  "Timed Out": "TIMEOUT",
  Unresolved: "UNRESOLVED",
  "Unexpectedly Passed": "XPASS",
  "Unexpected Passing": "XPASS",
};
const LIT_ENTRY = /^\s*(?:[-+*] +)?([A-Za-z][\w+.<>/ -]*(?: :: [\w.-]+)* :: \S.*)$/;
const LOOKS_LIKE_TEST =
  /^(?!(?:real|integer|logical|character|type|procedure) ::)(?:\S+ ){1,4}:: (?:\S+ :: )?[^\s(]+(?:\.[A-Za-z]\w*|\/\w+)$/;
const LIT_TOTAL =
  /^\s*(Failed|Timed Out|Unresolved|Unexpectedly Passed|Executable Missing|Unexpected (?:Failures|Passes)|Unresolved Tests) *: +(\d+)(?: \([\d.]+%\))?$/;
const OTHER_TOTAL = anyPattern(
  /^\s*\[ +FAILED +\] (\d+) tests?, listed/,
  /^\s*(?:(\d+) tests? failed:$|Total test files: .*failed=(\d+))/,
  /^\s*(?:\* (\d+) tests? failed$|\d+% tests passed, (\d+) tests failed)/,
);
const UNITTEST_TOTAL = /^\s*FAILED \((?:failures=(\d+))?(?:, )?(?:errors=(\d+))?/;
const ONE_TEST = [
  /\[ *\d+\/\d+(?:\/\d+)?\] (test[\w.]+) failed/,
  /^\s*\[ +FAILED +\] ([A-Za-z][\w/]*\.[\w/]+)/,
  /^\s*(?:FAIL|ERROR): (?:LLDB \(.*\) :: )?(test\w*) [([]/,
  /^\s*\d+ - (\S+) \((?:Failed|SEGFAULT|Timeout|Subprocess aborted)\)/,
];
const REGRTEST_HEADING =
  /^\s*(?:Failed (?:sub)?tests|Test leaking resources|\d+ tests? (?:failed(?: again)?|altered the execution environment.*)):$/;
const REGRTEST_BULLET = /^\s*[-*] `?(\w[\w.]*)/;
const REGRTEST_NAMES = /^\s+test[\w.]+(?: test[\w.]+)*$/;

const MAX_TESTS = 20_000;
const MAX_LIST_LENGTH = 1000;

export function readTally(log: Log, cuedLines: readonly number[]): Tally {
  const tally: Tally = { listed: [], total: 0, lines: [] };
  let headless: ListedTest[] = [];
  const results = new Set<TestResult>();
  // Undefined before any heading, and null under one whose tests did not fail.
  let result: TestResult | null | undefined;
  let [listTotal, litTotal, otherTotal, lastEntry] = [0, 0, 0, -1];

  for (const line of cuedLines) {
    if (tally.listed.length + headless.length > MAX_TESTS) return { ...tally, total: Infinity };
    const { text, origin } = log.line(line);
    if (origin !== "log") continue;
    const heading = LIT_HEADING.exec(text);
    const entry = LIT_ENTRY.exec(text)?.[1];
    const [, counted = "", litCount] = LIT_TOTAL.exec(text) ?? [];
    const otherCount = OTHER_TOTAL.exec(text) ?? UNITTEST_TOTAL.exec(text);
    const names = REGRTEST_HEADING.test(text)
      ? regrtestList(log, line + 1)
      : singleTest(text, line);
    if (heading) {
      result = LIT_HEADINGS[heading[1]?.trim() ?? ""] ?? null;
      listTotal += result ? Number(heading[2]) : 0;
      // A list that was cut off above another may be of tests that passed.
      headless = [];
      lastEntry = line;
    } else if (entry && result !== undefined && line <= lastEntry + 3) {
      lastEntry = line;
      if (!result) continue;
      tally.listed.push({ name: entry, result, line });
    } else if (entry && result === undefined && LOOKS_LIKE_TEST.test(entry)) {
      headless.push({ name: entry, result: "FAIL", line });
    } else if (litCount) {
      litTotal += Number(litCount);
      results.add(LIT_HEADINGS[counted] ?? "FAIL");
    } else if (otherCount) otherTotal = Math.max(otherTotal, sum(otherCount.slice(1)));
    else if (names.length === 0) continue;
    tally.listed.push(...names);
    tally.lines.push(line, ...names.map((name) => name.line));
  }

  const hasPassed =
    litTotal === 0 &&
    log.find(/^\s*(?:Passed|Unsupported) *: +\d/, headless.at(-1)?.line ?? log.end, 12) !==
      undefined;
  // Totals of one result alone stand in for the heading that was cut off.
  const [only = "FAIL"] = results.size === 1 ? results : [];
  if (!hasPassed)
    tally.listed = tally.listed.concat(headless.map((test) => ({ ...test, result: only })));
  tally.total = Math.max(listTotal, litTotal, otherTotal);
  return tally;
}

function singleTest(text: string, line: number): ListedTest[] {
  const name = ONE_TEST.map((form) => form.exec(text)?.[1]).find(Boolean);
  return name ? [{ name, result: "FAIL", line }] : [];
}

function regrtestList(log: Log, start: number): ListedTest[] {
  const listed: ListedTest[] = [];
  for (
    let line = log.skip(/^$/, start);
    line < Math.min(log.end, start + MAX_LIST_LENGTH);
    line++
  ) {
    const text = log.text(line);
    const names =
      REGRTEST_BULLET.exec(text)?.slice(1) ??
      (REGRTEST_NAMES.test(text) ? text.trim().split(" ") : null);
    if (!names) break;
    listed.push(...names.map((name) => ({ name, result: "FAIL" as const, line })));
  }
  return listed.slice(0, MAX_LIST_LENGTH);
}

function sum(counts: (string | undefined)[]): number {
  return counts.reduce((total, count) => total + Number(count ?? 0), 0);
}
