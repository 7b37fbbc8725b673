import type { Log } from "../text/log.js";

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
export function failingTest(log: Log, at: number): string | undefined {
  const [, edge, name] = TEST_EDGE.exec(log.text(log.find(TEST_EDGE, at, REACH) ?? -1)) ?? [];
  return edge === "FAILED" ? name : undefined;
}

/** Whether a line is the output of a case that passed, which may print errors on purpose. */
export function isInPassedCase(log: Log, at: number): boolean {
  const [, edge] = TEST_EDGE.exec(log.text(log.find(TEST_EDGE, at, REACH) ?? -1)) ?? [];
  return edge === "OK" && runningTest(log, at) !== undefined;
}
