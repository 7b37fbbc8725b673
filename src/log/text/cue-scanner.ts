import type { Log } from "./log.js";

/** Something that is interested only in lines that hold one of its cues. */
export interface Cued {
  cues: readonly string[];
}

/** An Aho-Corasick automaton. A state stands for the longest start of a cue that was just read. */
interface Automaton {
  /** By character code. Characters that are in no cue share column 0. */
  columns: Uint8Array;
  /** A row for each state. The entry in a character's column is the state after that character. */
  next: Uint16Array;
  /** By state, the positions in the list of the readers whose cues end there. */
  ending: Map<number, number[]>;
  /** By state, whether there are any. */
  endsCue: Uint8Array;
}

/** The readers whose cues one line holds, in the order of their list. Many lines share one. */
interface ReaderSet<Reader> {
  id: number;
  positions: readonly number[];
  readers: readonly Reader[];
  /** What the set becomes when the line also reaches a state. */
  withState: Map<number, ReaderSet<Reader>>;
}

const COLUMN_BITS = 7;
const COLUMNS = 1 << COLUMN_BITS;
const MOST_STATES = 1 << 16;
/** A real log has some hundreds. One that is made to have more must not use up the memory. */
const MOST_SETS = 20_000;

/** The readers that each line of one log has a cue for. */
export class CuedLines<Reader> {
  constructor(
    private readonly setOfLine: Uint16Array,
    private readonly sets: readonly ReaderSet<Reader>[],
  ) {}

  /** False if the scan stopped early. The lines after that seem to hold no cue. */
  get isComplete(): boolean {
    return this.sets.length < MOST_SETS;
  }

  readersAt(at: number): readonly Reader[] {
    return this.sets[this.setOfLine[at] ?? 0]?.readers ?? [];
  }

  /** Gives a search for the first line in a range with a cue of such a reader, or else its end. */
  searchFor(isWanted: (reader: Reader) => boolean): (start: number, end: number) => number {
    const { setOfLine } = this;
    const wanted = this.sets.map(({ readers }) => readers.some(isWanted));
    return (start, end) => {
      let at = start;
      while (at < end && !wanted[setOfLine[at] ?? 0]) at++;
      return at;
    };
  }
}

/** Finds the lines that hold any of some hundred literals, with one table look-up a character. */
export function cueScanner<Reader extends Cued>(readers: readonly Reader[]) {
  const automaton = buildAutomaton(readers);

  return function scan({ source, offsets, notable }: Log): CuedLines<Reader> {
    const nobody: ReaderSet<Reader> = { id: 0, positions: [], readers: [], withState: new Map() };
    const sets = [nobody];
    const grow = (set: ReaderSet<Reader>, state: number) => {
      const ending = automaton.ending.get(state) ?? [];
      const added = ending.filter((position) => !set.positions.includes(position));
      let grown = set;
      if (added.length > 0) {
        const positions = [...set.positions, ...added].sort((a, b) => a - b);
        const members = positions.map((position) => readers[position] as Reader);
        grown = { id: sets.length, positions, readers: members, withState: new Map() };
        sets.push(grown);
      }
      set.withState.set(state, grown);
      return grown;
    };
    const setOfLine = new Uint16Array(offsets.length);
    for (const [start, end] of notable) {
      for (let line = start; line < end; line++) {
        const found = readersOfLine(
          automaton,
          source,
          offsets[line] ?? 0,
          (offsets[line + 1] ?? 0) - 1,
          nobody,
          grow,
        );
        if (sets.length >= MOST_SETS) return new CuedLines(setOfLine, sets);
        setOfLine[line] = found.id;
      }
    }
    return new CuedLines(setOfLine, sets);
  };
}

function readersOfLine<Reader>(
  { columns, next, endsCue }: Automaton,
  source: string,
  start: number,
  end: number,
  found: ReaderSet<Reader>,
  grow: (set: ReaderSet<Reader>, state: number) => ReaderSet<Reader>,
) {
  for (let at = start, state = 0; at < end; at++) {
    state = next[(state << COLUMN_BITS) | (columns[source.charCodeAt(at)] ?? 0)] ?? 0;
    if (endsCue[state]) found = found.withState.get(state) ?? grow(found, state);
  }
  return found;
}

function buildAutomaton(readers: readonly Cued[]): Automaton {
  const allCues = readers.flatMap(({ cues }) => cues).join("");
  const characters = new Set(allCues.split(""));
  if (characters.size >= COLUMNS || allCues.length >= MOST_STATES)
    throw new RangeError("The cues are too many, or have too many different characters.");
  const columns = new Uint8Array(1 << 16);
  [...characters].forEach((character, index) => (columns[character.charCodeAt(0)] = index + 1));

  // First a tree of the cues, in which each state knows only the characters that lead on.
  const next = new Uint16Array((allCues.length + 1) * COLUMNS);
  const ending = new Map<number, number[]>();
  let states = 1;
  for (const [position, { cues }] of readers.entries()) {
    for (const cue of cues) {
      let state = 0;
      for (let at = 0; at < cue.length; at++)
        state = next[state * COLUMNS + (columns[cue.charCodeAt(at)] ?? 0)] ||= states++;
      ending.set(state, union(ending.get(state), [position]));
    }
  }

  // For any other character, a state acts like the state of its own longest ending.
  const shorterOf = new Uint16Array(states);
  const endsCue = new Uint8Array(states);
  const queue = [0];
  for (const state of queue) {
    const shorter = shorterOf[state] ?? 0;
    if (ending.has(shorter)) ending.set(state, union(ending.get(state), ending.get(shorter)));
    endsCue[state] = Number(ending.has(state));
    for (let column = 0; column < COLUMNS; column++) {
      const child = next[state * COLUMNS + column];
      const otherwise = state === 0 ? 0 : (next[shorter * COLUMNS + column] ?? 0);
      if (child) {
        shorterOf[child] = otherwise;
        queue.push(child);
      } else next[state * COLUMNS + column] = otherwise;
    }
  }
  return { columns, next, ending, endsCue };
}

function union(first: number[] = [], second: number[] = []): number[] {
  return [...new Set([...first, ...second])];
}
