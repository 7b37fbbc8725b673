import { RE2JS, RE2JSSyntaxException } from "re2js";
import { MAX_PATTERN_LENGTH, MAX_PROGRAM_SIZE } from "./limits.js";

const LOOKAROUND_OR_BACKREFERENCE = /\(\?<?[=!]|\\[1-9]/;

/** Why a pattern cannot be used, or null. It bypasses the cache, which must hold nothing oversized. */
export function patternProblem(source: string): string | null {
  if (source.trim() === "") return "The pattern is empty";
  if (source.length > MAX_PATTERN_LENGTH) {
    return `The pattern has ${source.length} characters; the limit is ${MAX_PATTERN_LENGTH}`;
  }
  try {
    const size = RE2JS.compile(source).programSize();
    if (size <= MAX_PROGRAM_SIZE) return null;
    return `The pattern compiles to ${size} instructions; the limit is ${MAX_PROGRAM_SIZE}. Use + or * instead of a large {count}`;
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    const reason = LOOKAROUND_OR_BACKREFERENCE.test(source)
      ? "RE2 has no lookahead, lookbehind or backreferences"
      : error.getDescription();
    return `Not a valid RE2 pattern: ${reason}`;
  }
}
