import { describeFailure, MAX_NAMES } from "./describe/describe-failure.js";
import type { Findings } from "./failure.js";
import { readLog, type Reading } from "./select/read-log.js";
import { Log } from "./text/log.js";

export const MAX_FAILURES = 50;

/** What went wrong in any text that holds a log. `firstLine` is where `text` starts in its input. */
export function findFailures(text: string, firstLine = 1): Findings {
  const log = Log.of(text);
  return describeReading(readLog(log), log, firstLine);
}

export function describeReading(
  { groups, hasUnread }: Reading,
  log: Log,
  firstLine: number,
): Findings {
  const failures = groups
    .slice(0, MAX_FAILURES)
    .map((group) => describeFailure(group, log, firstLine));
  const isCapped =
    groups.length > MAX_FAILURES ||
    failures.some(({ tests, targets }) => Math.max(tests.length, targets.length) === MAX_NAMES);
  return { failures, hasUnread: hasUnread || isCapped };
}
