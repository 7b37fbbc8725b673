// Under `make -k` or `-j`, a command may fail without a word beside one that explains itself.
import { fileNameOf, type Finding } from "../finding.js";
import { failedTargetsByLevel } from "../toolchains/make.js";
import type { StepFailures } from "./read-step.js";

/** Each failed target is compared with every error, so a log with more counts as unread. */
const MOST_COMPARED = 500;

/** Whether make names more failed targets, at some point, than the errors above can account for. */
export function hasSilentCommand(read: StepFailures, cued: readonly number[]): boolean {
  const levels = failedTargetsByLevel(read.step.log, cued).filter(({ length }) => length > 1);
  if (levels.flat().length > MOST_COMPARED) return true;
  return levels.some((stops) => {
    const tests = linesOfTests(read);
    let accounted = 0;
    return stops.some((stop, index) => {
      accounted += countCommands(read, tests, stops[index - 1] ?? -1, stop);
      return accounted <= index;
    });
  });
}

interface TestLines {
  failed: number[];
  /** Where a run ends by saying how many of its tests failed. */
  sums: number[];
}

function linesOfTests({ drafts, totals }: StepFailures): TestLines {
  const listed = new Set(totals.flatMap(({ listed }) => listed.map(({ line }) => line)));
  const sums = totals.flatMap(({ failed, lines }) => (failed > 0 ? lines : []));
  return {
    failed: [...drafts.flatMap(({ line, tests }) => (tests[0] ? line : [])), ...listed],
    sums: sums.filter((line) => !listed.has(line)),
  };
}

/** At least how many commands reported an error between two lines. */
function countCommands({ findings }: StepFailures, tests: TestLines, from: number, to: number) {
  const isBetween = (line: number) => from < line && line < to;
  // One command may run any number of tests, and may still be running them.
  if (tests.failed.some(isBetween)) {
    return tests.sums.some(isBetween) || tests.failed.every((line) => line < to) ? 1 : 0;
  }

  // It may also print several errors about one file, but each only once.
  const firstByFile = new Map<string, Finding>();
  return findings.filter((finding) => {
    if (finding.role !== "cause" || !isBetween(finding.lines[0])) return false;
    const first = firstByFile.get(fileNameOf(finding.location)) ?? finding;
    firstByFile.set(fileNameOf(finding.location), first);
    return first.message === finding.message && first.location?.line === finding.location?.line;
  }).length;
}
