import { PROJECTS } from "../projects/index.js";
import type { Project } from "../projects/project.js";
import { describeFailure, MAX_NAMES } from "./describe-failure.js";
import type { Findings } from "./failure.js";
import { readLog, type Group, type LogReading } from "./select/read-log.js";
import { Log } from "./text/log.js";

export const MAX_FAILURES = 50;
/** A project's names are looked for at the start of a log, and then around its first failures. */
const OPENING_LENGTH = 20_000;
const SAMPLED_FAILURES = 5;
const SAMPLED_LINES = 40;

/**
 * What went wrong in any text that holds a log. `firstLine` is where `text` starts in its input.
 * Unless the project is given, it is recognised by the names in the log.
 */
export function findFailures(text: string | Log, firstLine = 1, project?: Project): Findings {
  const log = typeof text === "string" ? Log.of(text) : text;
  return describeReading(readLog(log), log, firstLine, project);
}

export function describeReading(
  { groups, steps, hasUnread }: LogReading,
  log: Log,
  firstLine: number,
  project = recogniseProject(log, groups),
): Findings {
  const listed = new Map(
    steps.flatMap(({ totals }) =>
      totals.flatMap(({ listed }) => listed.map((test) => [test.name, test] as const)),
    ),
  );
  const failures = groups
    .slice(0, MAX_FAILURES)
    .map((group) => describeFailure(group, { log, firstLine, project, listed }));
  const isCapped =
    groups.length > MAX_FAILURES ||
    failures.some(({ tests, targets }) => Math.max(tests.length, targets.length) === MAX_NAMES);
  return { failures, hasUnread: hasUnread || isCapped };
}

function recogniseProject(log: Log, groups: readonly Group[]): Project | null {
  const sample = [
    log.source.slice(0, OPENING_LENGTH),
    ...groups
      .slice(0, SAMPLED_FAILURES)
      .flatMap(([{ line, finding }]) =>
        [line, finding?.lines[0] ?? line].flatMap((at) => log.texts(at - 2, at + SAMPLED_LINES)),
      ),
  ].join("\n");
  return PROJECTS.find(({ logMarks }) => logMarks.test(sample)) ?? null;
}
