import type { Log } from "../../text/log.js";
import type { Draft, ListedTest, Totals, TotalsReader } from "../../toolchain.js";
import { resultFinding, type TestResult } from "./explain-test.js";
import { isShard, splitTestName, withoutShard } from "./names.js";

const HEADING = /^\s*((?:[A-Z]\w+ )+)Tests \((\d+)\):/;
const RESULTS: Record<string, TestResult> = {
  Failed: "FAIL",
  Failing: "FAIL",
  "Executable Missing": "NOEXE",
  "Timed Out": "TIMEOUT",
  Unresolved: "UNRESOLVED",
  "Unexpectedly Passed": "XPASS",
  "Unexpected Passing": "XPASS",
};
const ENTRY = /^\s*(?:[-+*] +)?([A-Za-z][\w+.<>/ -]*(?: :: [\w.-]+)* :: \S.*)$/;
const LOOKS_LIKE_TEST =
  /^(?!(?:real|integer|logical|character|type|procedure) ::)(?:\S+ ){1,4}:: (?:\S+ :: )?[^\s(]+(?:\.[A-Za-z]\w*|\/\w+)$/;
const TOTAL =
  /^\s*(Failed|Timed Out|Unresolved|Unexpectedly Passed|Executable Missing|Unexpected (?:Failures|Passes)|Unresolved Tests) *: +(\d+)(?: \([\d.]+%\))?$/;
/** The line of LLVM's pre-merge comment. */
const BULLET_TOTAL = /^\s*\* (\d+) tests? failed$/;
const PASSED_TOTAL = /^\s*(?:Passed|Unsupported) *: +\d/;
const GTEST_CASE = /\/([^/]+)\/([^/]+)$/;

export const litTotals: TotalsReader = {
  // prettier-ignore
  cues: [
    " :: ", "Tests (", "Failed", "Failures", "Timed Out", "Unresolved", "Unexpected",
    "Executable Missing", "test failed", "tests failed",
  ],
  read: readTotals,
  shows: (draft, test) => isCaseOfShard(draft, test) ?? isInFileOf(draft, test),
  count: countLitTests,
};

function readTotals(log: Log, cued: readonly number[]): Totals {
  const totals: Totals = { listed: [], failed: 0, lines: [] };
  const listedAs = (result: TestResult, name: string, line: number): ListedTest => ({
    name,
    line,
    finding: resultFinding(result, line),
  });
  let headless: ListedTest[] = [];
  const results = new Set<TestResult>();
  // Undefined before any heading, and null under one whose tests did not fail.
  let result: TestResult | null | undefined;
  let [inHeadings, inCounts, inBullet, lastEntry] = [0, 0, 0, -1];

  for (const line of cued) {
    const text = log.text(line);
    const heading = HEADING.exec(text);
    const entry = ENTRY.exec(text)?.[1];
    const [, counted = "", count] = TOTAL.exec(text) ?? [];
    const bullet = BULLET_TOTAL.exec(text)?.[1];
    if (heading) {
      result = RESULTS[heading[1]?.trim() ?? ""] ?? null;
      inHeadings += result ? Number(heading[2]) : 0;
      // A list that was cut off above another may be of tests that passed.
      headless = [];
      lastEntry = line;
    } else if (entry && result !== undefined && line <= lastEntry + 3) {
      lastEntry = line;
      if (!result) continue;
      totals.listed.push(listedAs(result, entry, line));
    } else if (entry && result === undefined && LOOKS_LIKE_TEST.test(entry)) {
      headless.push({ name: entry, line });
    } else if (count) {
      inCounts += Number(count);
      results.add(RESULTS[counted] ?? "FAIL");
    } else if (bullet) inBullet = Math.max(inBullet, Number(bullet));
    else continue;
    totals.lines.push(line);
  }

  const havePassed =
    inCounts === 0 && log.find(PASSED_TOTAL, headless.at(-1)?.line ?? log.end, 12) !== undefined;
  // If the totals count only one result, that is the heading that was cut off.
  const [only = "FAIL"] = results.size === 1 ? results : [];
  if (!havePassed)
    totals.listed = totals.listed.concat(
      headless.map(({ name, line }) => listedAs(only, name, line)),
    );
  totals.failed = Math.max(inHeadings, inCounts, inBullet);
  return totals;
}

/** Null if the failure is not that of a shard of the test's program. */
function isCaseOfShard({ tests, section, filter }: Draft, name: string): boolean | null {
  if (!tests.some((test) => isShard(test) && name.startsWith(`${withoutShard(test)}/`)))
    return null;
  if (filter) return name.replaceAll("/", ".").endsWith(`.${filter.replaceAll("/", ".")}`);
  const wanted = GTEST_CASE.exec(name)?.slice(1).join(".") ?? name;
  const log = section?.log;
  const filters =
    log?.texts(log.start, log.start + 200).filter((text) => text.includes("--gtest_filter=")) ?? [];
  return filters.length === 0 || filters.some((text) => text.endsWith(wanted));
}

function isInFileOf({ finding }: Draft, test: string): boolean {
  const { path } = splitTestName(test);
  return [finding?.location, ...(finding?.frames ?? [])].some((place) =>
    `/${place?.file?.replaceAll("\\", "/") ?? ""}`.endsWith(`/${path}`),
  );
}

/** A shard is no further test when a summary names the cases in it. */
export function countLitTests(names: readonly string[]): number {
  const programOf = (name: string) => name.split("/").slice(0, -2).join("/");
  const programs = new Set(names.filter((name) => !isShard(name)).map(programOf));
  return names.filter((name) => !isShard(name) || !programs.has(programOf(name))).length;
}
