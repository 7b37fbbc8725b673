import { likeliestCause } from "../fallback/rank-lines.js";
import { oneLine, type Finding } from "../parsers/parser.js";
import { BEFORE_COMMAND, HARMLESS_RESULT } from "../text/chatter.js";
import type { Log } from "../text/log.js";

/** A run stops soon after it fails, so the fallback reads no more than the end of a long log. */
const MAX_LINES = 12_000;
const MAX_CHARACTERS = 1_000_000;
const ECHO_REACH = 10;

/** The lines of lit and ninja themselves, which are full of words like "failed". */
const SCAFFOLDING =
  /^\s*(?:# (?:executed command|error: command|note: command|RUN: |[.`]---)|RUN: at line|Exit Code: |Command Output \(|(?:FAIL|UNRESOLVED): \S.* :: |\*{20}|FAILED: \S*\/|(?:[\d.]+ )?\[\d+\/\d+[\d/]*\] |Expectedly Failed *:|\[condensed\])| # RUN: at line \d+$/;

/** The fallback's choice. `weak` are the findings in `log` that did not amount to a cause. */
export function guessCause(
  log: Log,
  weak: readonly Finding[],
  isHidden?: (at: number) => boolean,
): Finding | null {
  const lastOffset = log.offsets[log.end] ?? 0;
  let start = Math.max(log.start, log.end - MAX_LINES);
  while (start < log.end - 1 && lastOffset - (log.offsets[start] ?? 0) > MAX_CHARACTERS) start++;
  const lines = log.texts(start, log.end).map((text, offset) => {
    const isCommand = BEFORE_COMMAND.test(log.text(start + offset - 1));
    return isCommand ||
      SCAFFOLDING.test(text) ||
      HARMLESS_RESULT.test(text) ||
      isHidden?.(start + offset)
      ? ""
      : text;
  });
  const best = likeliestCause(lines);
  if (!best) return null;

  const at = start + best.index;
  const known = weak.find(({ lines: [line] }) => line === at);
  if (known?.role === "echo") return known;
  // "linker command failed" does not say why, but does say what kind of failure the line above is.
  const echo = weak.find(
    ({ role, kind, lines: [line] }) =>
      role === "echo" && kind !== "unknown" && line > at && line <= at + ECHO_REACH,
  );
  const message = known?.message ?? log.text(at);
  return {
    kind: echo?.kind ?? (known?.tool ? known.kind : "unknown"),
    role: "hint",
    ...oneLine(at),
    message,
    tool: known?.tool,
    isGuess: true,
  };
}
