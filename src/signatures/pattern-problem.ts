import { RE2JSSyntaxException } from "re2js";
import { compilePattern } from "./compile-pattern.js";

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
