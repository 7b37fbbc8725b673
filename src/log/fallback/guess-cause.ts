import type { Kind } from "../failure.js";
import { locationOf, oneLine, type Finding } from "../finding.js";
import { BEFORE_COMMAND, HARMLESS_RESULT, NUMBERED_SOURCE } from "../text/chatter.js";
import type { Log } from "../text/log.js";
import { anyPattern } from "../text/patterns.js";
import { KERNEL_FAULT } from "./line-roles.js";
import { likeliestCause } from "./rank-lines.js";

interface Circumstances {
  /** The findings in the log that did not amount to a cause. */
  weak: readonly Finding[];
  /** The lines are a failed command's, so one of them need not prove that something failed. */
  hasFailed: boolean;
  isHidden: (at: number) => boolean;
}

/** A run stops soon after it fails, so the fallback reads no more than the end of a long log. */
const MAX_LINES = 12_000;
const MAX_CHARACTERS = 1_000_000;
const ECHO_REACH = 10;
const TROUBLE =
  /error|fail|fatal|exception|\bnot?\b|n't|cannot|unable|invalid|unknown|unexpected|unsupported|missing|mismatch|wrong|incorrect|\bbad\b|denied|refused|expected/i;
const BARE_COMMAND = /^\s*\S*[/\\]\S*[^\s:] (?:\S+ )?[-/]\w/;
const LEADING_PLACE =
  /^(?:\[\w+\]|\s)*((?:[A-Za-z]:)?[\w./\\@+-]+\.[A-Za-z]\w{0,7})[:(](\d+)(?:[:,]\d+)?[:)]/;
const NAMED_PLACE = /\b(?:in|at) ((?:[A-Za-z]:)?[\w./\\@+-]+\.[A-Za-z]\w{0,7}):(\d+)\b/;
const FAILED_EXIT = "program finished with exit code 1";

/** The lines of lit and ninja themselves, and quoted source, which are full of words like "failed". */
export const SCAFFOLDING = anyPattern(
  /^\s*(?:# (?:executed command|error: command|note: command|RUN: |[.`]---)|RUN: at line)/,
  /^\s*(?:Exit Code: |Command Output \(|(?:FAIL|UNRESOLVED): \S.* :: |\*{20}|Expectedly Failed|BUILD FAILED: )/,
  /^\s*(?:FAILED: \S*\/|(?:[\d.]+ )?\[\d+\/\d[\d/]*\] |\[condensed\])| # RUN: at line \d+$/,
  HARMLESS_RESULT,
  NUMBERED_SOURCE,
);

/** The fallback's choice among lines in which no parser found a cause. */
export function guessCause(log: Log, { weak, hasFailed, isHidden }: Circumstances): Finding | null {
  const lastOffset = log.offsets[log.end] ?? 0;
  let start = Math.max(log.start, log.end - MAX_LINES);
  while (start < log.end - 1 && lastOffset - (log.offsets[start] ?? 0) > MAX_CHARACTERS) start++;
  const lines = log.texts(start, log.end).map((text, offset, texts) => {
    const isCommand = BEFORE_COMMAND.test(texts[offset - 1] ?? "");
    return isCommand || SCAFFOLDING.test(text) || isHidden(start + offset) ? "" : text;
  });
  if (lines.every((text) => text === "")) return null;
  const best = likeliestCause(hasFailed ? [...lines, FAILED_EXIT] : lines);
  const line = best && lines[best.index];
  // Told that a command failed, the fallback names some line even if none tells of trouble.
  if (!line || (hasFailed && (!TROUBLE.test(line) || BARE_COMMAND.test(line)))) return null;

  const at = start + best.index;
  const known = weak.find(({ lines }) => lines[0] === at);
  if (known?.role === "echo") return known;
  // "linker command failed" does not say why, but does say what kind of failure the line above is.
  const echo = weak.find(
    ({ role, kind, lines: [start] }) =>
      role === "echo" && kind !== "unknown" && start > at && start <= at + ECHO_REACH,
  );
  return {
    kind: echo?.kind ?? (known?.tool ? known.kind : guessKind(line)),
    role: "hint",
    ...oneLine(at),
    message: known?.message ?? line,
    location:
      locationOf(...log.captures(LEADING_PLACE, at)) ??
      locationOf(...log.captures(NAMED_PLACE, at)),
    tool: known?.tool,
    isGuess: true,
  };
}

/** The first that matches. None is `infrastructure`, as a guess must not speak for a change. */
const WORDING: readonly (readonly [Kind, RegExp])[] = [
  ["sanitizer", /\b[A-Z]\w+Sanitizer\b/],
  ["crash", /core dumped|\b[Aa]ssertion\b.* fail|\b(?:CHECK|Check) failed|stack overflow/],
  ["crash", KERNEL_FAULT],
  ["test-mismatch", /\b(?:Assertion(?:Failed)?Error|ComparisonFailure)\b/],
  ["timeout", /\btimed out\b/],
  ["runtime-error", /command not found|not recognized as an|cannot (?:execute|open shared)/],
];

/** What a line that no parser knows says of its own kind. */
export function guessKind(line: string): Kind {
  return WORDING.find(([, words]) => words.test(line))?.[0] ?? "unknown";
}
