import type { Blame, Evidence } from "../verdict/evidence.js";
import { describeMark } from "./describe-evidence.js";
import { whatHappened } from "./describe-failure.js";
import { bold, code, md, own, type Phrase } from "./markdown.js";
import type { Entry, Triage } from "./triage.js";
import { counted, describeOutcome, sentences } from "./words.js";

export const VERDICTS: Record<Blame, string> = {
  "this-change": "Likely caused by this change",
  "not-this-change": "Probably not caused by this change",
  unclear: "Unclear whether this change is to blame",
};

/** The first line, which has to do on its own in a notification. */
export function headline(triage: Triage): Phrase {
  const { blame, entries, word } = triage;
  const verdict = bold(own(hasChangeToJudge(triage) ? VERDICTS[blame] : "No change to judge"));
  const [first] = entries;
  if (!first) {
    return sentences([md`${verdict}: the log shows no failure.`, word ? describeMark(word) : []]);
  }
  const [reason] =
    first.verdict.blame === blame && blame !== "unclear" ? first.verdict.evidence : [];
  const others = entries.length - 1;
  const ending = triage.thread?.outcomes.find(
    ({ kind }) => kind === "reverted" || kind === "fixed",
  );
  return sentences([
    md`${verdict}: ${whatHappened(first.failure)}${reason ? because(reason, first) : []}.`,
    others > 0
      ? md`There ${own(others > 1 ? "are" : "is")} ${counted(others, "other failure")}.`
      : [],
    blame === "not-this-change" && entries.some(isFromExcerpt)
      ? md`This goes for the failures shown; the full log may hold more.`
      : [],
    ending
      ? md`This ${own(triage.thread?.type === "issue" ? "issue" : "change")} was ${describeOutcome(ending)}.`
      : [],
  ]);
}

export function hasChangeToJudge({ thread, change, entries }: Triage): boolean {
  if (thread) return thread.type === "pull";
  return change.files.length > 0 || entries.some(({ reports }) => reports[0].header !== null);
}

function isFromExcerpt({ reports }: Entry): boolean {
  return reports.some(({ logUrl }) => logUrl === null);
}

/** The end of the sentence that `whatHappened` begins. */
function because(evidence: Evidence, { failure }: Entry): Phrase {
  switch (evidence.rule) {
    case "edits-file":
    case "edits-frame":
      if (failure.kind === "compile-error") return md`, and it edits that file`;
      return failure.kind === "unexpected-pass" ? [] : md` in a file that it edits`;
    case "edits-test":
      return md`, and it edits ${own(failure.tests.length > 1 ? "one of them" : "that test")}`;
    case "adds-message":
      return md` with a message that it adds`;
    case "edits-symbol":
      return md`, and its patch touches the name in the error`;
    case "relands":
      return md`, as when it first landed`;
    case "passed-after-mending":
      return md` only while it was in`;
    case "out-of-reach":
      return md` in a component that the change cannot affect`;
    case "recurs":
      return md`, as on other recent pull requests`;
    case "passed-later":
      return md`, but not in a later build with the change in`;
    case "marked":
    case "said-caused":
    case "said-unrelated":
      return md`. The verdict is on the word of ${code(evidence.mark.author)}`;
    default:
      return [];
  }
}
