import type { Log } from "./log.js";

/** Something that is interested only in lines that hold one of its cues. */
export interface Cued {
  /** Literals of four characters or more. One that is not ASCII may be shorter. */
  cues: readonly string[];
}

/** A line that holds a cue, and the readers whose cues it holds, in the order of their list. */
export interface CuedLine<Reader> {
  at: number;
  readers: readonly Reader[];
}

interface Entry {
  cue: string;
  /** Where in the cue the trigram starts. */
  offset: number;
  reader: number;
}

/** Lines with the same readers share one of these, so a flood of lines takes little memory. */
interface ReaderSet<Reader> {
  positions: readonly number[];
  readers: readonly Reader[];
  withOneMore: Map<number, ReaderSet<Reader>>;
}

const STRIDE = 3;
const MIN_CUE_LENGTH = 4;
const ASCII = /^[\t -~]*$/;
const ANY_CHARACTER = Array.from({ length: 127 }, (_, code) => String.fromCharCode(code));
const TABLE_SIZE = 1 << 16;

function trigram(text: string, at: number): number {
  const hash = text.charCodeAt(at) * 9409 + text.charCodeAt(at + 1) * 97 + text.charCodeAt(at + 2);
  return hash & (TABLE_SIZE - 1);
}

/**
 * Finds the lines that hold any of some hundred literals, several times faster than a regular
 * expression. It looks only at every third trigram of a line, since any cue must overlap one.
 */
export function cueScanner<Reader extends Cued>(readers: readonly Reader[]) {
  const slots = new Uint16Array(TABLE_SIZE);
  const buckets: Entry[][] = [[]];
  const symbols: Omit<Entry, "offset">[] = [];
  for (const [reader, { cues }] of readers.entries()) {
    for (const cue of cues) {
      if (!ASCII.test(cue)) {
        symbols.push({ cue, reader });
        continue;
      }
      if (cue.length < MIN_CUE_LENGTH) throw new RangeError(`The cue "${cue}" is too short.`);
      for (let offset = 0; offset < STRIDE; offset++) {
        for (const next of offset + 3 > cue.length ? ANY_CHARACTER : [""]) {
          const slot = (slots[trigram(cue + next, offset)] ||= buckets.push([]) - 1);
          buckets[slot]?.push({ cue, offset, reader });
        }
      }
    }
  }

  function add(set: ReaderSet<Reader>, reader: number): ReaderSet<Reader> {
    if (set.positions.includes(reader)) return set;
    let larger = set.withOneMore.get(reader);
    if (!larger) {
      const positions = [...set.positions, reader];
      const members = readers.filter((_, position) => positions.includes(position));
      larger = { positions, readers: members, withOneMore: new Map() };
      set.withOneMore.set(reader, larger);
    }
    return larger;
  }

  return function scan({ source, offsets, notable }: Log): CuedLine<Reader>[] {
    const nobody: ReaderSet<Reader> = { positions: [], readers: [], withOneMore: new Map() };
    const lines: CuedLine<Reader>[] = [];
    // Most logs are ASCII, and for those the search for a symbol ends at once.
    const ahead = symbols
      .map((symbol) => ({ ...symbol, next: source.indexOf(symbol.cue) }))
      .filter(({ next }) => next !== -1);
    const readersOf = (index: number) => {
      const start = offsets[index] ?? 0;
      const lineEnd = (offsets[index + 1] ?? 0) - 1;
      let found = nobody;
      for (let at = start; at + 1 < lineEnd; at += STRIDE) {
        const slot = slots[trigram(source, at)];
        if (!slot) continue;
        for (const { cue, offset, reader } of buckets[slot] ?? []) {
          const last = cue.length - 1;
          if (source.charCodeAt(at - offset + last) !== cue.charCodeAt(last)) continue;
          if (source.startsWith(cue, at - offset)) found = add(found, reader);
        }
      }
      for (const symbol of ahead) {
        if (symbol.next !== -1 && symbol.next < start)
          symbol.next = source.indexOf(symbol.cue, start);
        if (symbol.next !== -1 && symbol.next < lineEnd) found = add(found, symbol.reader);
      }
      return found.readers;
    };
    for (const [start, end] of notable) {
      for (let at = start; at < end; at++) {
        const readers = readersOf(at);
        if (readers.length > 0) lines.push({ at, readers });
      }
    }
    return lines;
  };
}
