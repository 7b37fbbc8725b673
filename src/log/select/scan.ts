import { FAILURE_WORDS } from "../fallback/line-roles.js";
import type { Finding } from "../finding.js";
import { isChatter } from "../text/chatter.js";
import { cueScanner, type Cued, type CuedLine } from "../text/cue-scanner.js";
import type { Log } from "../text/log.js";
import type { Opening, Parser, Section, Toolchain, Totals } from "../toolchain.js";
import { TOOLCHAINS } from "../toolchains/index.js";
import { NOTES } from "./condensed-notes.js";

/** One of Buildbot's steps, or the text before the first `Step N` line. */
export interface Step {
  /** Null for text under no `Step N` line. */
  heading: { line: number; name: string; summary: string } | null;
  log: Log;
}

const STEP_HEADING = /^\s*Step (?:\d+|\?) \((.*?)\) (?:failure|exception):? ?(.*)/;

const FENCE = /^\s*```/;
/** Past these a log is a flood, and its rest counts as unread. */
const MAX_FINDINGS = 30_000;
const MAX_SECTIONS = 20_000;
const MAX_TOTALS_LINES = 200_000;

const STEPS: Cued = { cues: ["Step "] };
const PARSERS = new Map<Cued, { parser: Parser; toolchain: Toolchain }>(
  TOOLCHAINS.flatMap((toolchain) =>
    (toolchain.parsers ?? []).map((parser) => [parser, { parser, toolchain }] as const),
  ),
);
const OPENERS = TOOLCHAINS.flatMap((toolchain) =>
  toolchain.sections ? [{ sections: toolchain.sections, toolchain }] : [],
);
const scanForCues = cueScanner<Cued>([
  ...PARSERS.keys(),
  ...TOOLCHAINS.flatMap(({ sections, totals }) => [sections ?? [], totals ?? []].flat()),
  STEPS,
  NOTES,
  FAILURE_WORDS,
]);

/** What a toolchain read, together with that toolchain. */
export type ReadBy<Part> = Part & { toolchain: Toolchain };

/** The one pass over a whole log, after which only lines with a cue are looked at. */
export class Scan {
  isCutShort = false;
  private readonly cued: CuedLine<Cued>[];
  private findingsLeft = MAX_FINDINGS;
  private sectionsLeft = MAX_SECTIONS;

  constructor(private readonly whole: Log) {
    this.cued = scanForCues(whole);
  }

  /** The lines of a part of the log that hold a cue of this reader. */
  linesFor(reader: Cued, log: Log): number[] {
    return this.cuedIn(log)
      .filter(({ readers }) => readers.includes(reader))
      .map(({ at }) => at);
  }

  steps(): Step[] {
    const log = this.whole;
    const headings = this.linesFor(STEPS, log).flatMap((line) => {
      const [heading, name = "", summary = ""] = STEP_HEADING.exec(log.text(line)) ?? [];
      return heading && log.line(line).origin === "log" ? [{ line, name, summary }] : [];
    });
    return [null, ...headings].map((heading, position) => ({
      heading,
      log: log.slice(heading ? heading.line + 1 : 0, headings[position]?.line ?? log.end),
    }));
  }

  /** Cuts a step into the sections of tests and targets, and the loose lines between them. */
  *parts(log: Log): Generator<ReadBy<Section> | { type: "loose"; log: Log }> {
    let done = log.start;
    for (const line of this.cuedIn(log)) {
      const opening = line.at < done ? null : open(line, log);
      if (!opening) continue;
      if (line.at > done) yield { type: "loose", log: log.slice(done, line.at) };
      this.isCutShort ||= this.sectionsLeft-- === 0;
      if (this.isCutShort) return;
      done = this.endOf(opening, line.at, log);
      yield { ...opening, log: log.slice(line.at, done) };
    }
    if (done < log.end) yield { type: "loose", log: log.slice(done, log.end) };
  }

  findings(log: Log): ReadBy<Finding>[] {
    const findings: ReadBy<Finding>[] = [];
    let done = log.start;
    for (const line of this.cuedIn(log)) {
      const finding = line.at < done ? null : parse(line, log);
      if (!finding) continue;
      this.isCutShort ||= this.findingsLeft-- === 0;
      if (this.isCutShort) break;
      findings.push(finding);
      done = finding.end;
    }
    return findings;
  }

  /** The summaries of the test runners that have printed one outside the hidden lines. */
  totals(log: Log, isHidden: (at: number) => boolean): ReadBy<Totals>[] {
    const shown = this.cuedIn(log).filter(({ at }) => !isHidden(at));
    return TOOLCHAINS.flatMap((toolchain) => {
      const reader = toolchain.totals;
      if (!reader) return [];
      const cued = shown.filter(({ readers }) => readers.includes(reader));
      this.isCutShort ||= cued.length > MAX_TOTALS_LINES;
      const lines = cued
        .slice(0, MAX_TOTALS_LINES)
        .map(({ at }) => at)
        .filter((at) => log.line(at).origin === "log");
      const totals = reader.read(log, lines);
      return totals.lines.length > 0 ? [{ ...totals, toolchain }] : [];
    });
  }

  /** A named test may print anything. Any other section also ends where a named one opens. */
  private endOf(opening: Opening, start: number, log: Log): number {
    const isNamedTest = opening.type === "test" && opening.names.length > 0;
    let next = this.firstCued(start + 1);
    for (let at = opening.bodyStart ?? start + 1; at < log.end; at++) {
      const { text, origin } = log.line(at);
      if (origin !== "log") continue;
      if (FENCE.test(text) || opening.isEnd(text, at)) return at;
      while ((this.cued[next]?.at ?? Infinity) < at) next++;
      const line = this.cued[next];
      if (!isNamedTest && line?.at === at && open(line, log)?.names.length) return at;
    }
    return log.end;
  }

  private cuedIn({ start, end }: Log): CuedLine<Cued>[] {
    return this.isCutShort ? [] : this.cued.slice(this.firstCued(start), this.firstCued(end));
  }

  /** The position in `cued` of the first line from `at` on. */
  private firstCued(at: number): number {
    let [low, high] = [0, this.cued.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.cued[middle]?.at ?? Infinity) < at) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function open({ at, readers }: CuedLine<Cued>, log: Log): ReadBy<Opening> | null {
  if (readers.includes(NOTES)) return null;
  for (const { sections, toolchain } of OPENERS) {
    const opening = readers.includes(sections) ? sections.open(log.text(at), at, log) : null;
    if (opening) return { ...opening, toolchain };
  }
  return null;
}

function parse({ at, readers }: CuedLine<Cued>, log: Log): ReadBy<Finding> | null {
  const parsers = readers.flatMap((reader) => PARSERS.get(reader) ?? []);
  if (parsers.length === 0 || isChatter(log, at)) return null;
  for (const { parser, toolchain } of parsers) {
    const finding = parser.read(log.text(at), at, log);
    if (finding) return { ...finding, toolchain };
  }
  return null;
}
