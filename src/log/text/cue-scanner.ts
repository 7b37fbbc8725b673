import type { Log } from "./log.js";

interface Entry {
  cue: string;
  offset: number;
  reader: number;
}

const ASCII = /^[ -~]*$/;
const STRIDE = 3;
const MIN_CUE_LENGTH = 4;
const ANY_CHARACTER = Array.from({ length: 127 }, (_, code) => String.fromCharCode(code));
const TABLE_SIZE = 1 << 16;

function trigram(text: string, at: number): number {
  const hash = text.charCodeAt(at) * 9409 + text.charCodeAt(at + 1) * 97 + text.charCodeAt(at + 2);
  return hash & (TABLE_SIZE - 1);
}

/**
 * Finds the lines that hold any of some hundred literals, several times faster than a regular
 * expression: a cue must hold the start of one of the trigrams at every third position. The scanner
 * gives a number for each line, whose bit N is set when the line holds a cue of reader N.
 */
export function cueScanner(readers: readonly { cues: readonly string[] }[]) {
  if (readers.length > 32) throw new RangeError("A line has bits for 32 readers.");
  const slots = new Uint16Array(TABLE_SIZE);
  const symbols: Omit<Entry, "offset">[] = [];
  const buckets: Entry[][] = [[]];
  for (const [position, { cues }] of readers.entries()) {
    for (const cue of cues) {
      if (cue.length < MIN_CUE_LENGTH && ASCII.test(cue))
        throw new RangeError(`The cue "${cue}" is too short.`);
      if (!ASCII.test(cue)) {
        symbols.push({ cue, reader: 1 << position });
        continue;
      }
      for (let offset = 0; offset < STRIDE; offset++) {
        for (const next of offset + 3 > cue.length ? ANY_CHARACTER : [""]) {
          const slot = (slots[trigram(cue + next, offset)] ||= buckets.push([]) - 1);
          buckets[slot]?.push({ cue, offset, reader: 1 << position });
        }
      }
    }
  }

  function readersOf(source: string, start: number, end: number): number {
    let found = 0;
    for (let at = start; at + 1 < end; at += STRIDE) {
      const slot = slots[trigram(source, at)];
      if (!slot) continue;
      for (const { cue, offset, reader } of buckets[slot] ?? []) {
        const last = cue.length - 1;
        if (source.charCodeAt(at - offset + last) !== cue.charCodeAt(last)) continue;
        if (source.startsWith(cue, at - offset)) found |= reader;
      }
    }
    return found;
  }

  return function scan({ source, offsets, end }: Log): Uint32Array {
    const found = new Uint32Array(end);
    for (let index = 0; index < end; index++) {
      const from = offsets[index] ?? 0;
      if (source.startsWith("PASS: ", from)) continue;
      const readers = readersOf(source, from, (offsets[index + 1] ?? 0) - 1);
      if (readers !== 0) found[index] = readers;
    }
    for (const { cue, reader } of symbols) {
      let index = 0;
      for (let at = source.indexOf(cue); at !== -1; at = source.indexOf(cue, at + 1)) {
        while ((offsets[index + 1] ?? Infinity) <= at) index++;
        found[index] = (found[index] ?? 0) | reader;
      }
    }
    return found;
  };
}
