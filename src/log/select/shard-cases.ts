import type { Finding } from "../parsers/parser.js";
import type { Log } from "../text/log.js";
import { bestFinding } from "./best-finding.js";
import type { Draft } from "./draft.js";

const FILTER = / --gtest_filter=(\S+)$/;

/** lit prints each failed case of a Google Test shard under the command that runs it alone. */
export function shardCases(
  log: Log,
  findings: readonly Finding[],
): Pick<Draft, "finding" | "line" | "filter">[] {
  const cases: { line: number; filter: string; own: Finding[] }[] = [];
  let next = 0;
  for (let line = log.start; line < log.end; line++) {
    const filter = FILTER.exec(log.text(line))?.[1];
    if (filter) cases.push({ line, filter, own: [] });
    for (let found; (found = findings[next]) && found.lines[0] <= line; next++)
      if (!found.workerFault) cases.at(-1)?.own.push(found);
  }
  return cases.flatMap(({ line, filter, own }) => {
    const finding = bestFinding(own);
    return finding ? [{ finding, line, filter }] : [];
  });
}
