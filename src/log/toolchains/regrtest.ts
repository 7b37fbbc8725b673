import { oneLine } from "../finding.js";
import type { Log } from "../text/log.js";
import { anyPattern, firstGroup } from "../text/patterns.js";
import type { ListedTest, Parser, Toolchain, Totals } from "../toolchain.js";
import { passesThrough } from "./python.js";

const LEAK = /^\s*(test[\w.]+) leaked \[[-\d, ]+\] ([a-z ]+), sum=/;
/** regrtest's mark for a test that left something behind, which fails it on the buildbots. */
const ALTERED_ENVIRONMENT = anyPattern(
  /^\s*Warning -- ((?:(test_\w+) leaked|\S+ was modified by (test[\w.]+)).*)/,
  /^\s*Warning -- ((?:.*failed to clean ?up|reap_children\(\) reaped|Dangling [tp]).*)/,
  /^\s*Warning -- ((?:Unraisable exception|Uncaught thread).*)/,
);
const KILLED =
  /\] (test[\w.]+) (?:process )?(?:crashed|worker non-zero exit code) \((Exit code -\d+.*?)\)+/;

/** What CPython's test runner finds by itself. Its tracebacks are Python's. */
const complaint: Parser = {
  cues: [" leaked ", "Warning -- ", "(Exit code"],
  read(text, at) {
    const mismatch = { kind: "test-mismatch", role: "cause", ...oneLine(at) } as const;
    const [, leaking, resource = ""] = LEAK.exec(text) ?? [];
    if (leaking) {
      const reproduce = ["./python", "-m", "test", "-R", "3:3", leaking];
      return { ...mismatch, message: `leaked ${resource}`, tests: [leaking], reproduce };
    }

    const [message, ...tests] = ALTERED_ENVIRONMENT.exec(text)?.slice(1).filter(Boolean) ?? [];
    if (message) return { ...mismatch, kind: "runtime-error", message, tests };

    const [, killed, status = ""] = KILLED.exec(text) ?? [];
    return killed
      ? { kind: "crash", role: "symptom", ...oneLine(at), message: status, tests: [killed] }
      : null;
  },
};

const FAILED = /^\s*(?:(\d+) tests? failed:$|Total test files: .*failed=(\d+))/;
const PROGRESS_FAILED = /\[ *\d+\/\d+(?:\/\d+)?\] (?:\S+ -- )?(test[\w.]+) failed/;
const LIST_HEADING =
  /^\s*(?:Failed (?:sub)?tests|Test leaking resources|\d+ tests? (?:failed(?: again)?|altered the execution environment.*)):$/;
const LIST_BULLET = /^\s*[-*] `?(\w[\w.]*)/;
const LIST_NAMES = /^\s+test[\w.]+(?: test[\w.]+)*$/;

const MAX_LIST_LENGTH = 1000;

function readTotals(log: Log, cued: readonly number[]): Totals {
  const totals: Totals = { listed: [], failed: 0, lines: [] };
  for (const line of cued) {
    const text = log.text(line);
    const count = firstGroup(FAILED.exec(text));
    const name = PROGRESS_FAILED.exec(text)?.[1];
    const listed = LIST_HEADING.test(text) ? readList(log, line + 1) : name ? [{ name, line }] : [];
    if (count === undefined && listed.length === 0) continue;
    totals.failed = Math.max(totals.failed, Number(count ?? 0));
    totals.listed.push(...listed);
    totals.lines.push(line, ...listed.map((test) => test.line));
  }
  return totals;
}

function readList(log: Log, start: number): ListedTest[] {
  const listed: ListedTest[] = [];
  for (
    let line = log.skip(/^$/, start);
    line < Math.min(log.end, start + MAX_LIST_LENGTH);
    line++
  ) {
    const text = log.text(line);
    const names =
      LIST_BULLET.exec(text)?.slice(1) ?? (LIST_NAMES.test(text) ? text.trim().split(" ") : null);
    if (!names) break;
    listed.push(...names.map((name) => ({ name, line })));
  }
  return listed.slice(0, MAX_LIST_LENGTH);
}

export const regrtest: Toolchain = {
  parsers: [complaint],
  totals: {
    cues: [" failed", "Failed ", "leaking res", " altered the"],
    read: readTotals,
    shows: passesThrough,
  },
  echoes: /^\s*(?:(?:test )?test_[\w.]+ failed\b|(?:== )?(?:Tests r|R)esult: FAILURE)/,
};
