import { failingCommand, type Span } from "./failing-command.js";
import {
  BARE_LABEL,
  CI_MARKER,
  DETAIL,
  ECHO,
  HEADING,
  isEmphatic,
  ROUTINE,
  STACK_FRAME,
  TOLERATED,
  wordingOf,
  type Wording,
} from "./line-roles.js";

/** Later errors often follow from an earlier one, which therefore may score this much less. */
const HEAD_START = 0.2;
const HEAD_START_IN_A_RUN = 0.4;
const CUT_OFF_SCORE = 5;
const OPENING_WORD = /[A-Za-z]{4,}/;

/** The line that most likely says why the log's command failed; null when none seems to have. */
export function likeliestCause(lines: readonly string[]): { index: number; score: number } | null {
  const span = failingCommand(lines);
  if (!span) return null;
  if (span.ending === "cut-off") return { index: span.end, score: CUT_OFF_SCORE };

  const scored = candidatesIn(lines, span)
    .filter((candidate) => span.ending === "exit" || showsFailure(candidate))
    .map((candidate) => ({ ...candidate, score: scoreOf(candidate) }));
  const [best] = scored.toSorted((a, b) => b.score - a.score);
  if (!best || best.score <= 0) return null;

  const { index, score } =
    scored.find((earlier) => {
      const headStart = isSameRun(earlier, best) ? HEAD_START_IN_A_RUN : HEAD_START;
      return earlier.score >= best.score * (1 - headStart);
    }) ?? best;
  return { index, score };
}

/** With no exit status to say that anything failed, the line must say so itself. */
function showsFailure({ text, wording }: Candidate): boolean {
  return isEmphatic(wording) && !TOLERATED.test(text);
}

function isSameRun(a: Candidate, b: Candidate): boolean {
  if (a.wording !== b.wording) return false;
  return (
    a.wording === "points" || OPENING_WORD.exec(a.text)?.[0] === OPENING_WORD.exec(b.text)?.[0]
  );
}

interface Candidate {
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

function candidatesIn(lines: readonly string[], { start, end, ending }: Span): Candidate[] {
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

/** Points for or against a line being the cause. `npm run eval` checks them on LogChunks. */
export const LINE_WEIGHTS = {
  verdict: 5.5,
  declares: 4.5,
  points: 3,
  complains: 2,
  farFromTheExit: -0.8,
  farFromTheEnd: -0.3,
  underHeading: 2.5,
  followedByDetail: 1,
  recapWithDetail: 4,
  lastWords: 1.5,
  tolerated: -3.5,
  programLogging: -2,
  workGoesOn: -1,
  quotesSource: -1.5,
  saysLittle: -2,
};

type Feature = keyof typeof LINE_WEIGHTS;

const LOGGER_PREFIX = /^\W*(?:\d{4}[-/]\d\d[-/]\d\d|[A-Z][a-z]{2} +\d+,? [\d:]{4})/;
const SOURCE_CODE = /[;{]$|^\s*(?:if|raise|throw|return|def|catch|except|echo)\b/;
/** A linter fails on its warnings. A C compiler, which names a `-W` flag, does not. */
const LINT_WARNING = /^\S+:\d+:\d*: ?warning: (?!.*\[-W)/;
const WORD = /[A-Za-z]{2,}/g;

const has = (pattern: RegExp, lines: string[]) => lines.some((line) => pattern.test(line));

const remoteness = (distance: number) => Math.log10(1 + distance / 5);

const FEATURES: Record<Feature, (candidate: Candidate) => number | boolean> = {
  verdict: ({ wording }) => wording === "verdict",
  declares: ({ wording }) => wording === "declares",
  points: ({ wording }) => wording === "points",
  complains: ({ wording }) => wording === "complains",
  farFromTheExit: ({ distance, ending }) => ending === "exit" && remoteness(distance),
  farFromTheEnd: ({ distance, ending }) => ending !== "exit" && remoteness(distance),
  underHeading: ({ before }) => has(HEADING, before),
  followedByDetail: ({ after }) => has(DETAIL, after) || has(STACK_FRAME, after),
  recapWithDetail: ({ isRecap, after }) => isRecap && has(DETAIL, after),
  lastWords: ({ distance, ending, after }) =>
    ending === "exit" && distance === 0 && !has(ROUTINE, after),
  tolerated: ({ text, ending }) =>
    TOLERATED.test(text) && !(ending === "exit" && LINT_WARNING.test(text)),
  programLogging: ({ text }) => LOGGER_PREFIX.test(text),
  workGoesOn: ({ after }) => after.length > 0 && after.every((line) => ROUTINE.test(line)),
  quotesSource: ({ text }) => SOURCE_CODE.test(text),
  saysLittle: ({ text }) => (text.match(WORD)?.length ?? 0) < 3,
};
const FEATURE_NAMES = Object.keys(FEATURES) as Feature[];

function scoreOf(candidate: Candidate): number {
  return FEATURE_NAMES.reduce(
    (score, name) => score + LINE_WEIGHTS[name] * Number(FEATURES[name](candidate)),
    0,
  );
}
