import { stringify } from "yaml";
import type { Standing, Verb } from "../commands/command.js";
import { CONFIG_PATH } from "../config/config.js";
import type { Outcome, Thread } from "../history/incident.js";
import type { Mark } from "../history/mark.js";
import { LONGEST_LIST } from "../history/similar.js";
import type { Signature } from "../signatures/signature.js";
import { describeMark } from "./describe-evidence.js";
import { describeSimilar } from "./describe-similar.js";
import {
  bold,
  bullets,
  code,
  link,
  md,
  own,
  paragraph,
  verbatim,
  type Block,
  type Phrase,
} from "./markdown.js";
import type { Entry } from "./triage.js";
import { describeOutcome, listed, threadLink } from "./words.js";

const MOST_ENTRIES = 5;

const HELP: [string[], string][] = [
  [[""], "triages this thread now, or the log or Buildbot link under the command."],
  [["similar"], "lists more similar incidents."],
  [["signature"], "drafts a signature for this failure."],
  [
    ["flaky [note]", "infra [note]"],
    "mark the incident, here and wherever it shows next (triage role).",
  ],
  [["infra worker [note]"], "marks the whole worker for three days (triage role)."],
  [["caused [note]"], "overrules the verdict (triage role, or the author)."],
  [["unrelated [note]"], "overrules the verdict (triage role)."],
  [["same-as #N", "fixed-by #N"], "join two incidents, and record the fix (triage role)."],
  [["rebuild"], "builds the same revision again (triage role)."],
  [["bisect"], "builds the suspects until one is proven (triage role)."],
  [["revert"], "opens a draft that reverts this pull request (triage role, or the author)."],
  [["undo"], "takes back the last mark on this thread."],
  [["mute", "unmute"], "stop and resume comments here (triage role, or the author)."],
];

const slash = (words: string) => code(`/triage ${words}`);
const say = (phrase: Phrase): Block[] => [paragraph(phrase)];
const spelled = (verb: string) => (verb === "worker" ? "infra worker" : verb);

/** Every answer to a command. */
export const replies = {
  help: (): Block[] => [
    bullets(HELP.map(([commands, words]) => md`${listed(commands.map(slash))} ${own(words)}`)),
    ...say(md`Where there are several failures, give the number, as in ${slash("flaky 2")}.`),
  ],

  unknown: (typed: string, nearest: Verb | null) =>
    say(
      md`There is no ${slash(typed)}. ${nearest ? md`Did you mean ${slash(nearest)}?` : md`${slash("help")} lists the commands.`}`,
    ),

  tooMany: (most: number) =>
    say(md`One comment can hold ${most} commands at most, so none was run.`),

  slowDown: (most: number, minutes: number) =>
    say(
      md`That is more than ${most} commands in ${minutes} minutes, so it was not run. Please try again later.`,
    ),

  refused: (verb: string, needed: Standing) =>
    say(
      md`${slash(spelled(verb))} needs the triage role or above in this repository${own(needed === "author" ? ", unless you opened this thread" : "")}.`,
    ),

  nothingToTriage: () =>
    say(
      md`There is no failure on this thread. Paste a log, or a Buildbot link, under ${slash("")}.`,
    ),

  nothingInPaste: () => say(md`The text under the command shows no failure.`),

  unknownMaster: () =>
    say(
      md`This App is not set up to call that Buildbot. Paste the log under ${slash("")} instead.`,
    ),

  unreadableBuild: (reason: string) => say(md`That build could not be read: ${code(reason)}`),

  muted: () => say(md`This thread is muted. ${slash("unmute")} resumes comments.`),
  nowMuted: () => say(md`Muted: no more comments or edits here until ${slash("unmute")}.`),
  nowUnmuted: () => say(md`Unmuted: comments resume here.`),

  whichFailure: (verb: string, entries: Entry[]): Block[] => [
    ...say(
      md`Which failure? Give its number, as in ${slash(`${spelled(verb)} ${entries[0]?.number ?? 1}`)}:`,
    ),
    bullets(
      entries
        .slice(0, 20)
        .map(({ number, failure }) => md`Failure ${number}: ${code(failure.summary)}`),
    ),
  ],

  noSuchFailure: (number: number, entries: Entry[]) =>
    say(
      md`There is no failure ${number} here, only ${listed(
        entries.map((entry) => md`${entry.number}`),
        10,
      )}. If the number begins a note, put a word before it.`,
    ),

  tooGeneric: (verb: string) =>
    say(
      md`Unrelated faults look just like this failure, so ${slash(verb)} could clear a guilty change later. ${slash("unrelated")} speaks for this thread alone.`,
    ),

  noSingleWorker: (workers: string[]) =>
    say(
      workers.length === 0
        ? md`The report does not name its worker, so that cannot be marked.`
        : md`This failure shows on ${listed(workers.map(code))}, so it is hardly one worker's fault. ${slash("infra")} marks the incident.`,
    ),
  noChange: () => say(md`This is an issue, so there is no verdict to overrule.`),

  needsThread: (verb: string) =>
    say(md`Name another thread of this repository, as in ${slash(`${verb} #123`)}.`),

  noFailureThere: (number: number) =>
    say(md`No failure is known on thread ${number}. Say ${slash("")} there first.`),

  severalFailuresThere: (number: number) =>
    say(
      md`Thread ${number} has several failures, and none is plainly this one. Give the command there, with the failure's number.`,
    ),

  noSuchThread: (number: number) => say(md`This repository has no thread ${number}.`),
  noSuchCommit: (sha: string) => say(md`This repository has no commit ${code(sha)}.`),
  fixHasNotLanded: (number: number) =>
    say(md`Thread ${number} has not been merged or closed as done, so it has fixed nothing yet.`),
  nothingToUndo: () => say(md`There is no mark on this thread to take back.`),
  undone: (verb: string) => say(md`${slash(spelled(verb))} is taken back.`),
  marked: (mark: Mark) => say(md`Noted: ${describeMark(mark)}`),

  similar: (entries: Entry[]): Block[] =>
    entries.slice(0, MOST_ENTRIES).flatMap(({ number, failure, similar }) => {
      const name = md`${bold(md`Failure ${number}`)}, ${code(failure.summary)}`;
      if (similar.length === 0) return say(md`${name}: nothing similar was seen before.`);
      const most = entries.length > 1 ? LONGEST_LIST / 3 : LONGEST_LIST;
      return [...say(md`${name}:`), bullets(similar.slice(0, most).map(describeSimilar))];
    }),

  asked: (verb: string) =>
    say(
      md`${slash(verb)} is under way. This thread is muted; ${slash("unmute")} shows how it goes.`,
    ),

  alreadyAsked: (verb: string) =>
    say(
      md`${slash(verb)} has been asked for already, and is not done twice. ${slash("")} shows where it stands.`,
    ),

  nothingToRevert: () => say(md`Only a merged pull request can be reverted.`),
  alreadyReverted: (revert: Outcome) =>
    say(md`This change was already ${describeOutcome(revert)}.`),
  noBuildToRepeat: () =>
    say(md`No bot has linked this failure to a build, so there is none to run.`),

  cannotFollow: (verb: string, url: string) =>
    say(
      md`This App is not set up to call the server of ${link(md`that build`, url)}, so it cannot ${own(verb)} there or follow builds that you start.`,
    ),

  cannotBisect: () =>
    say(
      md`GitHub Actions cannot run a job again on another commit. ${slash("rebuild")} repeats it on the same one.`,
    ),

  noCauseToMatch: () =>
    say(md`The log shows no cause for this failure, so a signature has nothing to match.`),

  signature: (
    draft: Signature,
    matched: Pick<Thread, "type" | "number" | "url">[],
    looked: number,
  ): Block[] => [
    ...say(md`Fill in the explanation and advice, and add this to ${code(CONFIG_PATH)}:`),
    verbatim(stringify({ signatures: [draft] }, { lineWidth: 0 }).trimEnd(), "yaml"),
    ...say(
      matched.length === 0
        ? md`It matches no failure on other threads (${looked} tried, the latest first).`
        : md`It matches the failures of ${listed(matched.map(threadLink), 10)} (${looked} tried, the latest first).`,
    ),
  ],
};
