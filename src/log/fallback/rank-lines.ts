import { type Candidate, candidatesIn } from "./candidates.js";
import { failingCommand } from "./failing-command.js";
import { scoreOf } from "./features.js";
import { TOLERATED } from "./line-roles.js";
import { isEmphatic } from "./wording.js";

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
