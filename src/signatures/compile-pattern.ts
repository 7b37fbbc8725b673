import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";
import type { Literals } from "./has-literals.js";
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
