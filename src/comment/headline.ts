import { isMended } from "../history/resolutions.js";
import { isBuildError } from "../log/failure.js";
import type { Blame, Evidence } from "../verdict/evidence.js";
import { describeState, type State } from "./describe-builds.js";
import { describeMark } from "./describe-evidence.js";
import { whatHappened } from "./describe-failure.js";
import { bold, code, link, md, own, type Phrase } from "./markdown.js";
import type { Entry, Triage } from "./triage.js";
import { commitLink, counted, describeOutcome, listed, sentences } from "./words.js";

export const VERDICTS: Record<Blame, string> = {
  "this-change": "Likely caused by this change",
  "not-this-change": "Probably not caused by this change",
  unclear: "Unclear whether this change is to blame",
};

/** The first line, which has to do on its own in a notification. */
export function headline(triage: Triage): Phrase {
  const { blame, entries, word } = triage;
  const verdict = bold(describeVerdict(triage));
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

/** Where the leading failure stands now, and what the reader should do about it. */
export function stateAndNextStep(triage: Triage): Phrase {
  const [first] = triage.entries;
  if (!first || !hasChangeToJudge(triage)) return [];
  const isOver = triage.thread !== null && isMended(triage.thread);
  const states = triage.entries.map((entry) => describeState(entry, isOver));
  // A failure that is still there matters more than one that has gone.
  const state = states.find((each) => each?.isGreen === false) ?? states[0] ?? null;
  const isGreen = states.every((each) => each?.isGreen);
  const step = nextStep(triage, first, state && { ...state, isGreen });
  return sentences([state?.words ?? [], step.length > 0 ? md`${bold(md`Next:`)} ${step}` : []]);
}

function nextStep(
  triage: Triage,
  { verdict, reports, incident, failure }: Entry,
  state: State | null,
): Phrase {
  const { thread, blame, change } = triage;
  const hasFix = incident?.marks.some((m) => m.kind === "fixed-by" && m.number === thread?.number);
  if (hasFix || (thread && isMended(thread)) || isAboutOtherCommit(triage)) return [];
  if (triage.firstSuspect && blame !== "this-change") return [];
  if (blame === "not-this-change") {
    // The change may still have broken a build that nobody reported here.
    const shown = triage.entries.length > 1 ? "these failures" : "this failure";
    const red = triage.suspicions?.map(({ builder, url }) => link(code(builder), url)) ?? [];
    return sentences([
      md`Nothing for this change's author to do about ${own(shown)}.`,
      red[0]
        ? md`But the change is among the suspects of what is still red on ${listed(red)}.`
        : [],
    ]);
  }
  if (blame === "this-change") {
    if (!state?.isGreen) return md`Fix forward, or revert if that will take a while.`;
    if (!isBuildError(failure))
      return md`Nothing to do if it was fixed. If it was not, look for a race, as it may fail again.`;
  }
  if (state?.isGreen) return md`Nothing to do.`;
  const likelier = verdict.evidence.find((each) => each.rule === "likelier-commit");
  if (likelier) return md`Look at ${commitLink(likelier.commit)} first.`;
  const why =
    change.files.length === 0
      ? md`The change's files are not known, so it cannot be compared with the failure.`
      : md`Nothing known ties it to this change or rules the change out.`;
  const awaitsBuilds = reports[0].header !== null && state === null;
  return sentences([
    verdict.evidence.length === 0 ? why : [],
    awaitsBuilds
      ? md`See whether the builder's next builds fail too.`
      : md`Try to reproduce it with and without this change.`,
  ]);
}

function describeVerdict(triage: Triage): Phrase {
  const { blame, firstSuspect } = triage;
  if (firstSuspect) {
    if (blame === "this-change") return md`Likely caused by ${commitLink(firstSuspect)}`;
    return own(
      blame === "unclear"
        ? "Unclear which commit is to blame"
        : "Probably caused by none of these commits",
    );
  }
  if (isAboutOtherCommit(triage)) return md`No verdict, as another commit was built`;
  return own(hasChangeToJudge(triage) ? VERDICTS[blame] : "No change to judge");
}

function isAboutOtherCommit({ entries }: Triage): boolean {
  const isOther = ({ verdict }: Entry) =>
    verdict.evidence.every(({ rule }) => rule === "not-built");
  return entries.some(({ verdict }) => verdict.evidence.length > 0) && entries.every(isOther);
}

export function hasChangeToJudge({ thread, change, entries, firstSuspect }: Triage): boolean {
  if (firstSuspect) return true;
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
    case "bisected":
      return md` with it, and not at its parent`;
    case "passed-after-mending":
      return md` only while it was in`;
    case "out-of-reach":
      return evidence.touched.length > 0
        ? md` in a component that the change cannot affect`
        : md`, and the change edits only documentation`;
    case "recurs":
      return md`, as in other recent builds`;
    case "failed-earlier":
      return md`, as it did before the change`;
    case "other-commit":
      return md`, and builds show that another commit is the cause`;
    case "only-commit":
      return md`, and no other commit can be the cause`;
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
