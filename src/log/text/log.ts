import { cleanLine, type Line } from "./clean-line.js";

// eslint-disable-next-line no-control-regex -- colours, and Buildkite's timestamps
const TERMINAL_ESCAPE = /\x1b(?:\[[\d;?]*[A-Za-z]|\(B|_bk;t=\d+\x07)/g;
const CACHE_SIZE = 1024;
const NO_LINE: Line = { text: "", origin: "log" };

/** A run of a log's lines, which keep their indices in the whole. Outside it every line is empty. */
export class Log {
  private constructor(
    readonly source: string,
    /** Where each line starts in `source`, and where one more would. */
    readonly offsets: Uint32Array,
    private readonly cache: ({ index: number; line: Line } | undefined)[],
    readonly start: number,
    readonly end: number,
    /** Its lines end in bare carriage returns, so that all are on one line of the input. */
    readonly isOneLine: boolean,
  ) {}

  static of(text: string): Log {
    const plain = text.includes("\x1b") ? text.replace(TERMINAL_ESCAPE, "") : text;
    const isOneLine = !plain.trimEnd().includes("\n");
    const source = isOneLine ? plain.replaceAll("\r", "\n") : plain;
    const offsets = lineOffsets(source);
    return new Log(
      source,
      offsets,
      new Array<undefined>(CACHE_SIZE),
      0,
      offsets.length - 1,
      isOneLine,
    );
  }

  slice(start: number, end: number): Log {
    const { source, offsets, cache, isOneLine } = this;
    return new Log(
      source,
      offsets,
      cache,
      Math.max(start, this.start),
      Math.min(end, this.end),
      isOneLine,
    );
  }

  raw(index: number): string {
    return this.source.slice(this.offsets[index], (this.offsets[index + 1] ?? 0) - 1);
  }

  /** Lines are cleaned on demand, as most of a log is never looked at. */
  line(index: number): Line {
    if (index < this.start || index >= this.end) return NO_LINE;
    const cached = this.cache[index % CACHE_SIZE];
    if (cached?.index === index) return cached.line;
    const line = cleanLine(this.raw(index));
    this.cache[index % CACHE_SIZE] = { index, line };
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

  /** The first line from `start` on that does not match. */
  skip(pattern: RegExp, start: number): number {
    let index = start;
    while (index < this.end && pattern.test(this.text(index))) index++;
    return index;
  }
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
