import { isActionsLog, withoutRunnerLines } from "./actions-log.js";

export interface Line {
  /** Without prefixes and gutters. */
  text: string;
  /** `output` stood behind lit's `# |` gutter; `quoted` is input that FileCheck dumped. */
  origin: "log" | "output" | "quoted";
}

const MAX_LINE_LENGTH = 4000;

const PREFIXES = {
  byteOrderMark: /\uFEFF/,
  mailQuote: />{1,2}(?: |$)/,
  timestamp: /\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?(?: |$)/,
  bazelTime: /\(\d\d:\d\d:\d\d\) /,
  elapsedSeconds: /(?: {0,2}\d{1,5}s|\[ *\d+s\])(?: |$)/,
  kernelTime: /\[ *\d+\.\d{6}\](?:\[ *[TC]\d+\])?(?: |$)/,
  syslogTime: /[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d(?: |$)/,
  actionsAnnotation: /##\[error\]/,
  nixPackage: /[a-z][\w.+-]{1,60}>(?: |$)/,
  editorTask: /\[(?:build|cmake|ctest)\](?: |$)/,
  msbuildNode: / {0,5}\d{1,3}>(?!>)/,
  dockerStep: /#\d+ \d+\.\d+ /,
  dockerRecap: /\d+\.\d{1,3} (?!\[)/,
  composeService: /[a-z][\w-]{1,40}[_-]\d +\|(?: |$)/,
  workspaceTask: /[@a-z][\w/.-]{1,60}:(?:test|build|lint|typecheck)[\w:-]{0,20}:(?: |$)/,
  ctestNumber: /\d{1,4}:(?: |$)/,
  rpmBuild: /DEBUG(?: util\.py:\d+)?: {1,2}/,
};
const PREFIX = new RegExp(
  `^(?:${Object.values(PREFIXES)
    .map((prefix) => prefix.source)
    .join("|")})+`,
);
/** From `gh run view --log`. It stands apart, as it is slow to rule out on a line with no tab. */
const JOB_AND_STEP = /^[^\t]{1,200}\t[^\t]{1,200}\t(?=\uFEFF?\d{4}-\d\d-\d\dT)/;
const LIT_GUTTER = /^ {0,8}# \|(?: |$)/;
const FILECHECK_GUTTER = /^ {3,}\d+:(?: |$)/;

const GAP = " … ";
const SPLIT_WORD_AT_END = /[^\s]{1,200}$/;
const SPLIT_WORD_AT_START = /^[^\s]{1,200}/;

// eslint-disable-next-line no-control-regex -- colours, and Buildkite's timestamps
const TERMINAL_ESCAPE = /\x1b(?:\[[\d;?]*[A-Za-z]|\(B|_bk;t=\d+\x07)/g;
const ESCAPE_OR_SPACE = new RegExp(`\u00a0|${TERMINAL_ESCAPE.source}`, "g");
/** Most of a large log is these lines: an object that is being built, or a test that did not fail. */
const ROUTINE =
  /PASS: |(?:XFAIL|UNSUPPORTED): [\w -]+ :: |(?:[\d.]+ )?\[[\d/ %]+\] Building \w+ object [!-~]+\.o(?:bj)?\r?\n/y;
const CACHE_SIZE = 1024;
const NO_LINE: Line = { text: "", origin: "log" };

/** What all parts of one log share. */
interface Whole {
  source: string;
  offsets: Uint32Array;
  notable: Run[];
  isOneLine: boolean;
  isFromActions: boolean;
  cache: ({ index: number; line: Line } | undefined)[];
}

type Run = [start: number, end: number];

/** A run of a log's lines, which keep their indices in the whole. Outside it every line is empty. */
export class Log {
  private constructor(
    private readonly shared: Whole,
    readonly start = 0,
    readonly end = shared.offsets.length - 1,
  ) {}

  static of(text: string): Log {
    const plain = toPlainText(text);
    const isOneLine = !plain.trimEnd().includes("\n");
    const lines = isOneLine ? plain.replaceAll("\r", "\n") : plain;
    const isFromActions = isActionsLog(lines);
    const source = isFromActions ? withoutRunnerLines(lines) : lines;
    const cache = new Array<undefined>(CACHE_SIZE);
    return new Log({ source, ...splitLines(source), isOneLine, isFromActions, cache });
  }

  get source(): string {
    return this.shared.source;
  }

  /** Where each line starts in `source`, and where one more would. */
  get offsets(): Uint32Array {
    return this.shared.offsets;
  }

  /** The runs of the whole log's lines that are not routine. Only these can tell of a failure. */
  get notable(): readonly Run[] {
    return this.shared.notable;
  }

  /** Its lines end in bare carriage returns, so that all are on one line of the input. */
  get isOneLine(): boolean {
    return this.shared.isOneLine;
  }

  /** It is a GitHub Actions job's log, of which only the failed steps' output is kept. */
  get isFromActions(): boolean {
    return this.shared.isFromActions;
  }

  slice(start: number, end: number): Log {
    return new Log(this.shared, Math.max(start, this.start), Math.min(end, this.end));
  }

  /** The log that this is a part of. */
  whole(): Log {
    return new Log(this.shared);
  }

  withoutRoutineLines(): string {
    const { source, offsets, notable } = this.shared;
    return notable.map(([start, end]) => source.slice(offsets[start], offsets[end])).join("");
  }

  raw(index: number): string {
    return this.source.slice(this.offsets[index], (this.offsets[index + 1] ?? 0) - 1);
  }

  /** Lines are cleaned on demand, as most of a log is never looked at. */
  line(index: number): Line {
    if (index < this.start || index >= this.end) return NO_LINE;
    const { cache } = this.shared;
    const cached = cache[index % CACHE_SIZE];
    if (cached?.index === index) return cached.line;
    const line = cleanLine(this.raw(index));
    cache[index % CACHE_SIZE] = { index, line };
    return line;
  }

  text(index: number): string {
    return this.line(index).text;
  }

  texts(start: number, end: number): string[] {
    const texts = [];
    for (let index = start; index < Math.min(end, this.end); index++) texts.push(this.text(index));
    return texts;
  }

  /** The first line that matches among the `reach` lines from `start` on. */
  find(pattern: RegExp, start: number, reach: number): number | undefined {
    for (let index = start; index < Math.min(start + reach, this.end); index++) {
      if (pattern.test(this.text(index))) return index;
    }
    return undefined;
  }

  /** The nearest line that matches among the `reach` lines before `end`. */
  findAbove(pattern: RegExp, end: number, reach: number): number | undefined {
    for (let index = end - 1; index >= Math.max(end - reach, this.start); index--) {
      if (pattern.test(this.text(index))) return index;
    }
    return undefined;
  }

  /** All lines that match from `start` to before `end`. */
  matching(pattern: RegExp, start: number, end: number): number[] {
    return this.texts(start, end).flatMap((text, offset) =>
      pattern.test(text) ? [start + offset] : [],
    );
  }

  /** What a pattern captures in a line. It is empty if the line is missing or does not match. */
  captures(pattern: RegExp, index: number | undefined): (string | undefined)[] {
    return index === undefined ? [] : (pattern.exec(this.text(index))?.slice(1) ?? []);
  }

  /** The first line from `start` on that does not match. */
  skip(pattern: RegExp, start: number): number {
    let index = start;
    while (index < this.end && pattern.test(this.text(index))) index++;
    return index;
  }
}

/** A log that was copied from a web page has no-break spaces. One pass makes only one copy. */
function toPlainText(text: string): string {
  if (!text.includes("\u00a0"))
    return text.includes("\x1b") ? text.replace(TERMINAL_ESCAPE, "") : text;
  return text.replace(ESCAPE_OR_SPACE, (found) => (found === "\u00a0" ? " " : ""));
}

function splitLines(source: string): Pick<Whole, "offsets" | "notable"> {
  const offsets = lineOffsets(source);
  const hasReturns = source.includes("\r");
  const isRoutine = (start: number, next: number) => {
    ROUTINE.lastIndex = start;
    // After a carriage return, other output may have overwritten the line.
    return ROUTINE.test(source) && !(hasReturns && source.slice(start, next - 2).includes("\r"));
  };
  const notable: Run[] = [];
  let run: Run | undefined;
  for (let index = 0; index + 1 < offsets.length; index++) {
    if (isRoutine(offsets[index] ?? 0, offsets[index + 1] ?? 0)) run = undefined;
    else if (run) run[1]++;
    else notable.push((run = [index, index + 1]));
  }
  return { offsets, notable };
}

function lineOffsets(source: string): Uint32Array {
  let offsets = new Uint32Array(256);
  let count = 1;
  for (let at = source.indexOf("\n"); at !== -1; at = source.indexOf("\n", at + 1)) {
    if (count + 2 > offsets.length) {
      const larger = new Uint32Array(Math.min(count * 4, source.length + 2));
      larger.set(offsets);
      offsets = larger;
    }
    offsets[count++] = at + 1;
  }
  offsets[count++] = source.length + 1;
  return offsets.subarray(0, count);
}

function cleanLine(raw: string): Line {
  const trimmed = raw.trimEnd();
  // A terminal shows only what follows the last carriage return.
  const shown = trimmed.includes("\r") ? trimmed.slice(trimmed.lastIndexOf("\r") + 1) : trimmed;
  const clipped = clip(shown, MAX_LINE_LENGTH);
  const own = clipped.includes("\t") ? clipped.replace(JOB_AND_STEP, "") : clipped;
  const text = own.replace(PREFIX, "");
  const output = text.replace(LIT_GUTTER, "");
  const quoted = output.replace(FILECHECK_GUTTER, "");
  if (quoted.length < output.length) return { text: quoted, origin: "quoted" };
  return { text: output, origin: output.length < text.length ? "output" : "log" };
}

/**
 * Drops the middle, as a long line has its location first and its message last. Words at the cut
 * go too: half a token would no longer be recognised as a secret.
 */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.floor((length - GAP.length) / 2);
  const margin = Math.min(200, Math.floor(half / 2));
  const headEnd = text.slice(half - margin, half).replace(SPLIT_WORD_AT_END, "");
  const tailStart = text.slice(-half, margin - half).replace(SPLIT_WORD_AT_START, "");
  const head = text.slice(0, half - margin) + headEnd;
  return head.trimEnd() + GAP + (tailStart + text.slice(margin - half)).trimStart();
}
