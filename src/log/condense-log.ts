import type { Findings } from "./failure.js";
import { describeReading, findFailures, MAX_FAILURES } from "./find-failures.js";
import { startOf, type Finding } from "./finding.js";
import { writeNote } from "./select/condensed-notes.js";
import { MOST_DETAILS } from "./select/details.js";
import { readLog, type LogReading } from "./select/read-log.js";
import { clip, Log } from "./text/log.js";
import type { Draft } from "./toolchain.js";
import { readCommands } from "./toolchains/lit/commands.js";

type Range = readonly [start: number, end: number];

const SMALL_LOG = 100_000;
const MAX_LENGTH = 400_000;
const MAX_LINE_LENGTH = 4000;
const TAIL_LINES = 50;
const MARGIN = 5;
/** How many lines to keep of each part of a failure: as many as fit. */
const DEPTHS = [120, 30, 8];

/** The parts of a log from which `findFailures` reads the same failures, or knows that it cannot. */
export function condenseLog(text: string): string {
  if (text.length <= SMALL_LOG) return text;
  const log = Log.of(text);
  const reading = readLog(log);
  let condensed = "";
  for (const depth of DEPTHS) {
    condensed = excerpt(log, reading, depth);
    if (condensed.length <= MAX_LENGTH) break;
  }
  if (condensed.length > MAX_LENGTH)
    condensed = condensed.slice(0, condensed.lastIndexOf("\n", MAX_LENGTH));
  const isWhole = covers(findFailures(condensed), describeReading(reading, log, 1));
  // Buffer makes a copy: slices of the log would keep all of it in memory.
  return Buffer.from(
    isWhole ? condensed : `${condensed}\n${writeNote({ type: "unread" })}`,
  ).toString();
}

function covers(condensed: Findings, full: Findings): boolean {
  const outline = ({ failures }: Findings) =>
    failures
      .map(({ kind, message, tests, details }) => [kind, message, tests.length, details].join())
      .sort()
      .join("\n");
  return (condensed.hasUnread || !full.hasUnread) && outline(condensed) === outline(full);
}

function excerpt(log: Log, { groups, steps }: LogReading, depth: number): string {
  const ranges: Range[] = [];
  const notes = new Map<number, Set<string>>();
  const groupOf = new Map(
    groups.slice(0, MAX_FAILURES).flatMap((group) => group.map((draft) => [draft, group] as const)),
  );

  for (const { step, drafts, totals } of steps) {
    const { start, end } = step.log;
    if (step.heading) ranges.push([step.heading.line, start]);
    const keep = (parts: Range[]) =>
      ranges.push(...parts.map(([from, to]): Range => [Math.max(from, start), Math.min(to, end)]));
    const shown = new Map<unknown, Draft>();
    const keptErrors = new Map<unknown, Set<string>>();
    for (const draft of drafts) {
      const { section } = draft;
      const group = groupOf.get(draft);
      const first = shown.get(group);
      const kept = keptErrors.get(group) ?? new Set<string>();
      keptErrors.set(group, kept);
      const newErrors = group ? rangesOfNewErrors(draft, kept) : [];
      keep(newErrors);
      // A further test that fails the same way needs only one line, with its name.
      const addsNoMore =
        newErrors.length === 0 &&
        draft.finding?.symbols?.join() === first?.finding?.symbols?.join();
      if (section && first?.section && addsNoMore) {
        const at = first.section.log.end - 1;
        for (const note of notesFor(draft))
          notes.set(at, (notes.get(at) ?? new Set<string>()).add(note));
      } else if (!first || draft.tests.length > 0 || !addsNoMore) {
        if (group) keep(rangesOf(draft, depth));
        if (group && !first) shown.set(group, draft);
      }
    }
    const blocks = new Set(
      drafts.map(({ section }) => (section?.type === "test" ? section.names[0] : null)),
    );
    const repeats = new Set(
      totals
        .flatMap(({ listed }) => listed)
        .filter(({ name, reproduce }) => blocks.has(name) && !reproduce)
        .map(({ line }) => line),
    );
    for (const line of totals.flatMap(({ lines }) => lines))
      if (!repeats.has(line)) ranges.push([line, line + 1]);
    const lastBlockEnd = drafts.reduce(
      (last, { section }) => Math.max(last, section?.log.end ?? 0),
      start,
    );
    ranges.push([Math.max(lastBlockEnd, end - Math.min(depth, TAIL_LINES)), end]);
  }
  // A guess beside a worker's fault belongs to no step.
  for (const [draft] of groups.slice(0, MAX_FAILURES))
    if (draft.finding?.isGuess) ranges.push([draft.line, draft.line + 1]);
  return print(log, ranges, notes);
}

/** All of a draft's further errors if any is not yet `kept`, up to one more than a failure can have. */
function rangesOfNewErrors(
  { details = new Map<string, Finding>() }: Draft,
  kept: Set<string>,
): Range[] {
  const before = kept.size;
  if (before <= MOST_DETAILS) for (const key of details.keys()) kept.add(key);
  return kept.size === before
    ? []
    : [...details.values()].map((each) => [startOf(each), each.end + MARGIN]);
}

function notesFor({ tests, targets }: Draft): string[] {
  return [
    ...tests.map((name) => writeNote({ type: "test", name })),
    ...targets.map((name) => writeNote({ type: "target", name })),
  ];
}

function rangesOf({ finding, section, line, tests }: Draft, depth: number): Range[] {
  const start = finding?.start ?? finding?.lines[0] ?? line;
  // A guess rests on the lines around it, and a test may be named well above its failure.
  const before = finding?.isGuess || tests.length > 0 ? depth : MARGIN;
  const parts: Range[] = [
    [
      start - before,
      Math.min(start + depth, (finding?.contextEnd ?? finding?.end ?? line) + before),
    ],
  ];
  // A test's stack may stand right above or below its error, far from the report's first line.
  const around = finding?.tests?.length ? depth / 2 : 0;
  for (const at of finding?.lines ?? []) parts.push([at - around, at + around + 1]);
  if (finding?.stack)
    parts.push([finding.stack.start, Math.min(finding.stack.end, finding.stack.start + depth)]);
  if (!section) return parts;

  const { log } = section;
  parts.push([log.start, log.start + depth], [log.end - MARGIN, log.end]);
  for (const { start, end } of readCommands(log).slice(-MARGIN))
    parts.push([start, start + 1], [end - 2, end]);
  return parts.map(([from, to]) => [Math.max(from, log.start), Math.min(to, log.end)]);
}

function print(log: Log, ranges: Range[], notes: Map<number, Set<string>>): string {
  const lines: string[] = [];
  let next = 0;
  for (const [start, end] of ranges.sort(([a], [b]) => a - b)) {
    if (start > next && start < end) lines.push("...");
    for (let at = Math.max(start, next); at < end; at++) {
      lines.push(clip(log.raw(at), MAX_LINE_LENGTH));
      for (const note of notes.get(at) ?? []) lines.push(note);
      next = at + 1;
    }
  }
  return lines.join("\n");
}
