import { LRUCache } from "lru-cache";
import { RE2JS, RE2JSSyntaxException } from "re2js";
import { MAX_PATTERN_LENGTH, MAX_PROGRAM_SIZE } from "./limits.js";

export interface Pattern {
  regex: RE2JS;
  literals: Literals | null;
  /** The words that the pattern spells out, in lower case. */
  words: string[];
}

const SYNTAX =
  /\\[pPx]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\(\?(?:P?<\w+>|[a-zA-Z-]*[:)])|\{[\d,]+\}/g;
const WORD = /[\p{L}\d]+/gu;

const patterns = new LRUCache<string, Pattern>({ max: 2000 });

/** Throws re2js's error when the source is not RE2, and a RangeError when it is too large. */
export function compilePattern(source: string): Pattern {
  const cached = patterns.get(source);
  if (cached) return cached;

  if (source.length > MAX_PATTERN_LENGTH) {
    throw new RangeError(
      `The pattern has ${source.length} characters; the limit is ${MAX_PATTERN_LENGTH}`,
    );
  }
  const regex = RE2JS.compile(source, RE2JS.MULTILINE);
  if (regex.programSize() > MAX_PROGRAM_SIZE) {
    throw new RangeError(
      `The pattern compiles to ${regex.programSize()} instructions; the limit is ${MAX_PROGRAM_SIZE}. Use + or * instead of a large {count}`,
    );
  }
  const pattern = {
    regex,
    literals: regex.re2().prefilter as Literals | null,
    words: [...new Set(source.replace(SYNTAX, " ").toLowerCase().match(WORD))],
  };
  patterns.set(source, pattern);
  return pattern;
}

/** The literals that re2js derives from a pattern: one, all of several, or any of several. */
export interface Literals {
  type: number;
  str: string;
  subs: Literals[];
}

const ONE = 1;
const ALL = 2;
const ANY = 3;

/** False only when the pattern cannot match. */
export function hasLiterals(text: string, literals: Literals | null): boolean {
  switch (literals?.type) {
    case ONE:
      return text.includes(literals.str);
    case ALL:
      return literals.subs.every((each) => hasLiterals(text, each));
    case ANY:
      return literals.subs.some((each) => hasLiterals(text, each));
    default:
      return true;
  }
}

const LOOKAROUND_OR_BACKREFERENCE = /\(\?<?[=!]|(?<!\\)\\[1-9]/;

/** Why a pattern cannot be used, or null. */
export function patternProblem(source: string): string | null {
  if (source.trim() === "") return "The pattern is empty";
  try {
    compilePattern(source);
    return null;
  } catch (error) {
    if (error instanceof RangeError) return error.message;
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    const reason = LOOKAROUND_OR_BACKREFERENCE.test(source)
      ? "RE2 has no lookahead, lookbehind or backreferences"
      : error.getDescription();
    return `Not a valid RE2 pattern: ${reason}`;
  }
}
