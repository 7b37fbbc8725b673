import type { Span } from "./failing-command.js";
import { BARE_LABEL, CI_MARKER, ECHO, ROUTINE, STACK_FRAME } from "./line-roles.js";
import { isEmphatic, type Wording, wordingOf } from "./wording.js";

export interface Candidate {
  index: number;
  text: string;
  wording: Wording;
  /** The nearest lines that hold text. */
  before: string[];
  after: string[];
  /** How many candidates lie between it and the end of the failing command. */
  distance: number;
  /** An earlier line has said the same, as when a test runner ends by listing its failures. */
  isRecap: boolean;
  ending: Span["ending"];
}

/** A command stops soon after it fails, so only the end of a huge output is read. */
const MAX_LINES = 20_000;
const MAX_LINE_LENGTH = 300;
const NEIGHBOURS = 3;
const HAS_TEXT = /[A-Za-z]{3}|\^/;
const DECORATION = /^\W+/;
const NEVER_THE_CAUSE = [ROUTINE, ECHO, STACK_FRAME, BARE_LABEL];

export function candidatesIn(lines: readonly string[], { start, end, ending }: Span): Candidate[] {
  const first = Math.max(start, end - MAX_LINES);
  const output = lines
    .slice(first, end)
    .map((line, offset) => ({ index: first + offset, text: line.slice(0, MAX_LINE_LENGTH) }))
    .filter(({ text }) => HAS_TEXT.test(text) && !CI_MARKER.test(text));
  const texts = output.map(({ text }) => text);
  const reported = new Set<string>();

  return output
    .map((line, at) => ({ ...line, at }))
    .filter(({ text }) => !NEVER_THE_CAUSE.some((role) => role.test(text)))
    .map(({ index, text, at }, place, all) => {
      const wording = BARE_LABEL.test(texts[at - 1] ?? "") ? "declares" : wordingOf(text);
      const words = text.replace(DECORATION, "");
      if (isEmphatic(wording)) reported.add(words);
      return {
        index,
        text,
        wording,
        before: texts.slice(Math.max(0, at - NEIGHBOURS), at),
        after: texts.slice(at + 1, at + 1 + NEIGHBOURS),
        distance: all.length - 1 - place,
        isRecap: !isEmphatic(wording) && reported.has(words),
        ending,
      };
    });
}
