import type { Candidate } from "./candidates.js";
import { DETAIL, HEADING, ROUTINE, STACK_FRAME, TOLERATED } from "./line-roles.js";
import type { Wording } from "./wording.js";

const WORDING_WEIGHTS: Record<Wording, number> = {
  verdict: 5.5,
  declares: 4.5,
  points: 3,
  complains: 2,
  neutral: 0,
};
const LOGGER_PREFIX = /^\W*(?:\d{4}[-/]\d\d[-/]\d\d|[A-Z][a-z]{2} +\d+,? [\d:]{4})/;
const SOURCE_CODE = /[;{]$|^\s*(?:if|raise|throw|return|def|catch|except|echo)\b/;
const WORD = /[A-Za-z]{2,}/g;

const has = (pattern: RegExp, lines: string[]) => lines.some((line) => pattern.test(line));

/** Each gives points for or against a line being the cause. */
const FEATURES: Record<string, (candidate: Candidate) => number> = {
  wording: ({ wording }) => WORDING_WEIGHTS[wording],
  nearTheExit: ({ distance, ending }) =>
    (ending === "exit" ? -0.8 : -0.3) * Math.log10(1 + distance / 5),
  underHeading: ({ before }) => (has(HEADING, before) ? 2.5 : 0),
  followedByDetail: ({ after }) => (has(DETAIL, after) || has(STACK_FRAME, after) ? 1 : 0),
  recapWithDetail: ({ isRecap, after }) => (isRecap && has(DETAIL, after) ? 4 : 0),
  lastWords: ({ distance, ending, after }) =>
    ending === "exit" && distance === 0 && !has(ROUTINE, after) ? 1.5 : 0,
  tolerated: ({ text }) => (TOLERATED.test(text) ? -3.5 : 0),
  programLogging: ({ text }) => (LOGGER_PREFIX.test(text) ? -2 : 0),
  workGoesOn: ({ after }) =>
    after.length > 0 && after.every((line) => ROUTINE.test(line)) ? -1 : 0,
  quotesSource: ({ text }) => (SOURCE_CODE.test(text) ? -1.5 : 0),
  saysLittle: ({ text }) => ((text.match(WORD)?.length ?? 0) < 3 ? -2 : 0),
};

export function scoreOf(candidate: Candidate): number {
  return Object.values(FEATURES).reduce((score, feature) => score + feature(candidate), 0);
}
