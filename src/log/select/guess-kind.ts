import type { Kind } from "../failure.js";

/** The first that matches. None is `infrastructure`, as a guess must not speak for a change. */
const WORDING: readonly (readonly [Kind, RegExp])[] = [
  ["sanitizer", /\b[A-Z]\w+Sanitizer\b/],
  ["crash", /core dumped|\b[Aa]ssertion\b.* fail|\b(?:CHECK|Check) failed|stack overflow/],
  ["timeout", /\btimed out\b/],
  ["runtime-error", /command not found|not recognized as an|cannot (?:execute|open shared)/],
];

/** What a line that no parser knows says of its own kind. */
export function guessKind(line: string): Kind {
  return WORDING.find(([, words]) => words.test(line))?.[0] ?? "unknown";
}
