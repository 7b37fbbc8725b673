import { FAILURE_WORDS } from "../fallback/line-roles.js";
import type { Finding } from "../finding.js";
import { isChatter } from "../text/chatter.js";
import { cueScanner, type Cued, type CuedLines } from "../text/cue-scanner.js";
import type { Log } from "../text/log.js";
import type { Opening, Section, Toolchain, Totals } from "../toolchain.js";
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
const PARSERS = byReader(({ parsers = [] }) => parsers);
const OPENERS = byReader(({ sections }) => (sections ? [sections] : []));
const SUMMARIES = byReader(({ totals }) => (totals ? [totals] : []));
const scanForCues = cueScanner<Cued>([
  ...[PARSERS, OPENERS, SUMMARIES].flatMap((readers) => [...readers.keys()]),
  STEPS,
  NOTES,
  FAILURE_WORDS,
]);

/** What a toolchain read, together with that toolchain. */
export type ReadBy<Part> = Part & { toolchain: Toolchain };

type Wanted = Cued | Map<Cued, unknown>;

/** The one pass over a whole log, after which only lines with a cue are looked at. */
export class Scan {
  private isFlooded = false;
  private readonly cued: CuedLines<Cued>;
  private readonly searches = new Map<Wanted, (start: number, end: number) => number>();
  private findingsLeft = MAX_FINDINGS;
  private sectionsLeft = MAX_SECTIONS;

  constructor(private readonly whole: Log) {
    this.cued = scanForCues(whole);
  }

  /** Some of the log was not read. */
  get isCutShort(): boolean {
    return this.isFlooded || !this.cued.isComplete;
  }

  /** The lines of a part of the log that hold a cue of this reader. */
  linesFor(reader: Cued, log: Log): number[] {
    const next = this.searchFor(reader);
    const lines: number[] = [];
    for (let at = next(log); at < log.end; at = next(log, at + 1)) lines.push(at);
    return lines;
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
    const next = this.searchFor(OPENERS);
    for (let at = next(log); at < log.end; at = next(log, Math.max(at + 1, done))) {
      const opening = this.open(at, log);
      if (!opening) continue;
      if (at > done) yield { type: "loose", log: log.slice(done, at) };
      this.isFlooded ||= this.sectionsLeft-- === 0;
      if (this.isFlooded) return;
      done = this.endOf(opening, at, log);
      yield Object.assign(opening, { log: log.slice(at, done) });
    }
    if (done < log.end) yield { type: "loose", log: log.slice(done, log.end) };
  }

  findings(log: Log): ReadBy<Finding>[] {
    const findings: ReadBy<Finding>[] = [];
    let done = log.start;
    const next = this.searchFor(PARSERS);
    for (let at = next(log); at < log.end; at = next(log, Math.max(at + 1, done))) {
      const finding = this.parse(at, log);
      if (!finding) continue;
      this.isFlooded ||= this.findingsLeft-- === 0;
      if (this.isFlooded) break;
      findings.push(finding);
      done = finding.end;
    }
    return findings;
  }

  /** The summaries of the test runners that have printed one outside the hidden lines. */
  totals(log: Log, isHidden: (at: number) => boolean): ReadBy<Totals>[] {
    const cued = new Map<Cued, number[]>();
    const next = this.searchFor(SUMMARIES);
    for (let at = next(log); at < log.end; at = next(log, at + 1)) {
      for (const reader of isHidden(at) ? [] : this.cued.readersAt(at)) {
        if (SUMMARIES.has(reader) && !cued.has(reader)) cued.set(reader, []);
        cued.get(reader)?.push(at);
      }
    }
    const found: ReadBy<Totals>[] = [];
    for (const { reader, toolchain } of SUMMARIES.values()) {
      const all = cued.get(reader);
      if (!all) continue;
      this.isFlooded ||= all.length > MAX_TOTALS_LINES;
      const lines = all.slice(0, MAX_TOTALS_LINES).filter((at) => log.line(at).origin === "log");
      const totals = reader.read(log, lines);
      if (totals.lines.length > 0) found.push({ ...totals, toolchain });
    }
    return found;
  }

  /** A named test may print anything. Any other section also ends where a named one opens. */
  private endOf(opening: Opening, start: number, log: Log): number {
    const isNamedTest = opening.type === "test" && opening.names.length > 0;
    for (let at = opening.bodyStart ?? start + 1; at < log.end; at++) {
      const { text, origin } = log.line(at);
      if (origin !== "log") continue;
      if (FENCE.test(text) || opening.isEnd(text, at)) return at;
      if (!isNamedTest && this.open(at, log)?.names.length) return at;
    }
    return log.end;
  }

  private open(at: number, log: Log): ReadBy<Opening> | null {
    const readers = this.cued.readersAt(at);
    if (readers.includes(NOTES)) return null;
    for (const each of readers) {
      const opener = OPENERS.get(each);
      const opening = opener?.reader.open(log.text(at), at, log);
      if (opener && opening) return Object.assign(opening, { toolchain: opener.toolchain });
    }
    return null;
  }

  private parse(at: number, log: Log): ReadBy<Finding> | null {
    if (isChatter(log, at)) return null;
    for (const each of this.cued.readersAt(at)) {
      const parser = PARSERS.get(each);
      const finding = parser?.reader.read(log.text(at), at, log);
      if (parser && finding) return Object.assign(finding, { toolchain: parser.toolchain });
    }
    return null;
  }

  /** Finds the next line of a part of the log with a cue of these readers, or else the part's end. */
  private searchFor(wanted: Wanted) {
    const isWanted = (reader: Cued) =>
      wanted instanceof Map ? wanted.has(reader) : wanted === reader;
    const search = this.searches.get(wanted) ?? this.cued.searchFor(isWanted);
    this.searches.set(wanted, search);
    return ({ start, end }: Log, from = start) => (this.isFlooded ? end : search(from, end));
  }
}

/** One sort of reader of all toolchains, in their order. */
function byReader<Reader extends Cued>(readersOf: (toolchain: Toolchain) => readonly Reader[]) {
  return new Map<Cued, ReadBy<{ reader: Reader }>>(
    TOOLCHAINS.flatMap((toolchain) =>
      readersOf(toolchain).map((reader) => [reader, { reader, toolchain }] as const),
    ),
  );
}
