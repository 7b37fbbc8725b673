import type { Suspicion } from "../comment/triage.js";
import { isBuildError } from "../log/failure.js";
import type { ResultSuspect } from "./result.js";
import { isSameFailure, sharesSubject, type Streak, type StreakFailure } from "./streak.js";

/** With no clear culprit, no more than this many pull requests hear of one breakage. */
const MOST_LEADERS = 3;
const LEADING_STREAKS = 3;
/** Enough for a comment to say that several builders fail. The dashboard lists them all. */
const BUILDS_PER_COMMENT = 3;
/** No later build can take these away from a cleared suspect. */
const LASTING_GROUNDS = ["out-of-reach", "failed-earlier", "worker-failed"];

type BuildLink = { number: number; url: string; finishedAt: number | null };

/** One failure from its first red build until it is mended, across all builders that show it. */
export interface Breakage {
  id: number;
  /** Null if the builds name none. */
  branch: string | null;
  failure: StreakFailure & { signature: string | null };
  /** The names of the builders that still show it. Once it is mended, of all that did. */
  builders: string[];
  /** When its first red build finished. Times are in milliseconds since 1970. */
  redSince: number;
  /** Null while any builder is red. */
  mendedAt: number | null;
  /** Every commit that can have caused it, likeliest first. */
  suspects: ResultSuspect[];
  /** False when the culprit may be missing from the suspects. */
  isRangeWhole: boolean;
  /** The build from which the suspects were judged. */
  buildUrl: string;
  /** What failed in the same place before, if the cause has changed. */
  formerCause: string | null;
  /** The reverts and fixes of its suspects. */
  remedies: Remedy[];
  /** One entry for each builder that showed it, oldest first. */
  streaks: {
    builder: string;
    builderUrl: string;
    first: BuildLink;
    last: BuildLink;
    /** The first build without the failure. */
    end: BuildLink | null;
    /** `end` is red too, as another cause took over. */
    isReplaced: boolean;
    /** Set if the newest build stopped before it could show the failure. */
    hiddenBy: BuildLink | null;
    isSilent: boolean;
  }[];
}

export interface Remedy {
  kind: "revert" | "fix";
  /** Null while it is an open pull request. */
  landedAt: number | null;
  /** Null for a direct push. */
  number: number | null;
  url: string;
  /** The `sha` of the suspect that it reverts or fixes. */
  of: string;
}

export function toBreakage(id: number, streaks: [Streak, ...Streak[]]): Breakage {
  const red = streaks.filter(({ end }) => end === null);
  const lead = leadOf(streaks) ?? streaks[0];
  const { failure, review, opened } = lead;
  const startOf = (streak: Streak) => firstOf(streak).finishedAt ?? 0;
  return {
    id,
    branch: opened.branch,
    failure: { ...failure, signature: review?.signature ?? null },
    builders: [...new Set((red.length > 0 ? red : streaks).map(builderOf))].sort(),
    redSince: Math.min(...streaks.map(startOf)),
    mendedAt: red.length > 0 ? null : Math.max(...streaks.map(({ end }) => end?.finishedAt ?? 0)),
    suspects: review?.suspects ?? [],
    isRangeWhole: review?.isRangeWhole ?? false,
    buildUrl: opened.url,
    formerCause: streaks.find(({ formerCause }) => formerCause !== null)?.formerCause ?? null,
    remedies: [],
    streaks: streaks
      .toSorted((a, b) => startOf(a) - startOf(b))
      .map((streak) => ({
        builder: builderOf(streak),
        builderUrl: streak.opened.builderUrl,
        first: linkTo(firstOf(streak)),
        last: linkTo(streak.last),
        end: streak.end && linkTo(streak.end),
        isReplaced: streak.isReplaced,
        hiddenBy: streak.hiddenBy && linkTo(streak.hiddenBy),
        isSilent: streak.isSilent,
      })),
  };
}

/**
 * The streak that knows most: the narrowest whole range, and of those one that names a culprit. One
 * that has ended does not speak for a failure that took its place, or that outlasts its mend.
 */
export function leadOf<T extends Streak>(streaks: T[]): T | undefined {
  const red = streaks.filter(({ end }) => end === null);
  const hasMovedOn = red.some((it) => it.formerCause !== null || it.review?.outlastsOthers);
  return mostTellingFirst(hasMovedOn ? red : streaks)[0];
}

function mostTellingFirst<T extends Streak>(streaks: T[]): T[] {
  const width = ({ review }: Streak) => (review?.isRangeWhole ? review.suspects.length : 0) || 1e9;
  const blames = (streak: Streak) => Number(suspectsOf(streak).some(isBlamed));
  const isRead = (streak: Streak) => Number(suspectsOf(streak).length > 0);
  return streaks.toSorted(
    (a, b) => width(a) - width(b) || blames(b) - blames(a) || isRead(b) - isRead(a),
  );
}

/**
 * The streaks of a breakage that need not be judged again after each build. Of many builders that
 * fail alike, the few that know most speak for the rest.
 */
export function followersAmong<T extends Streak>(streaks: T[]): T[] {
  const mayTurn = ({ blame, evidence: [grounds] }: ResultSuspect) =>
    blame === "not-this-change" && !LASTING_GROUNDS.includes(grounds?.rule ?? "");
  // A builder that is green again cannot speak for one that is still red.
  const red = streaks.filter(({ end }) => end === null);
  const ended = streaks.filter(({ end }) => end !== null);
  return [red, ended]
    .flatMap((group) => mostTellingFirst(group).slice(LEADING_STREAKS))
    .filter((it) => it.review?.isRepeatable && !it.isAttached && !suspectsOf(it).some(mayTurn));
}

/** Whether two streaks are of one breakage: they fail alike, and one commit can explain both. */
export function isOneBreakage(one: Streak, other: Streak): boolean {
  if (one.opened.branch !== other.opened.branch) return false;
  const isSame = isSameFailure(one.failure, other.failure);
  const areBothRed = one.end === null && other.end === null;
  if (one.failure.workerFault || other.failure.workerFault) return isSame && areBothRed;

  const theirs = new Set(suspectsOf(other).map(({ sha }) => sha));
  if (suspectsOf(one).some(({ sha }) => theirs.has(sha)))
    return (isSame && !isBare(one.failure)) || isInSamePlace(one.failure, other.failure);
  const areBothWhole = one.review?.isRangeWhole === true && other.review?.isRangeWhole === true;
  return isSame && areBothRed && !areBothWhole && !isBare(one.failure);
}

/** The suspects whose authors should hear of a breakage. */
export function whomToTell(streaks: Streak[]): ResultSuspect[] {
  const heard = streaks.filter(({ isSilent }) => !isSilent);
  // What was red before the App began to watch is old, also on a builder that shows it only now.
  if (streaks.some(({ isLive }) => !isLive) || heard.every(({ end }) => end !== null)) return [];
  const lead = leadOf(streaks);
  if (!lead) return [];
  const blamed = suspectsOf(lead).filter(isBlamed);
  if (blamed.length > 0) return blamed;

  if (!isLasting(streaks, lead)) return [];
  return suspectsOf(lead)
    .slice(0, MOST_LEADERS)
    .filter((suspect) => isStillSuspected(suspect) && suspect.evidence.length > 0);
}

/** Whether a lasting breakage with no known culprit may be this pull request's doing. */
export function suspicionOf(streaks: Streak[], number: number): Suspicion | null {
  const lead = leadOf(streaks);
  const red = streaks.find(({ end, isSilent }) => end === null && !isSilent);
  if (!lead || !red || !isLasting(streaks, lead) || suspectsOf(lead).some(isBlamed)) return null;
  const suspects = suspectsOf(lead).filter(isStillSuspected);
  if (!suspects.some((suspect) => suspect.number === number)) return null;
  const { failure, opened } = red;
  return { fingerprint: failure.fingerprint, url: opened.url, builder: builderOf(red) };
}

/** It follows from the code, or has shown twice. */
export function isLasting(streaks: Streak[], lead: Streak): boolean {
  const hasShownTwice = streaks.length > 1 || lead.last.url !== lead.opened.url;
  return !lead.failure.workerFault && (hasShownTwice || lead.review?.isRepeatable === true);
}

function isStillSuspected({ blame, evidence }: ResultSuspect): boolean {
  return blame === "unclear" && evidence.every(({ points }) => points === "towards");
}

/** The builds to put on a suspect's pull request, the most telling first. */
export function buildsToShow<T extends Streak>(streaks: T[], suspect: ResultSuspect): T[] {
  const heard = streaks.filter(({ isSilent }) => !isSilent);
  const blameIn = (streak: T) => suspectsOf(streak).find(({ sha }) => sha === suspect.sha)?.blame;
  const agreeing = heard.filter((streak) => blameIn(streak) === suspect.blame);
  const lead = leadOf(agreeing);
  if (!lead) return [];
  const others = isBlamed(suspect) ? agreeing.filter((streak) => streak !== lead) : [];
  const shown = [lead, ...others].slice(0, BUILDS_PER_COMMENT);
  if (shown.some(({ end }) => end === null)) return shown;

  // The comment must not say that all is green. The last builder to go red is slowest to recover.
  const red = heard.filter(
    (streak) => streak.end === null && [suspect.blame, "unclear"].includes(blameIn(streak) ?? ""),
  );
  const stillRed = red.find(({ isAttached }) => isAttached) ?? red.at(-1);
  return stillRed ? [...shown, stillRed] : shown;
}

/** Blame always finds its way, but a range that keeps narrowing must not tell one more each time. */
export function hasRoomFor(suspect: ResultSuspect, toldSoFar: number): boolean {
  return isBlamed(suspect) || toldSoFar < MOST_LEADERS;
}

export function isBlamed({ blame }: ResultSuspect): boolean {
  return blame === "this-change";
}

export function suspectsOf({ review }: Streak): ResultSuspect[] {
  return review?.suspects ?? [];
}

/** Compilers and platforms word one fault differently, but show it at one line or in one test. */
function isInSamePlace(one: StreakFailure, other: StreakFailure): boolean {
  if (isBuildError(one) && isBuildError(other) && one.location?.line && other.location)
    return one.location.file === other.location.file && one.location.line === other.location.line;
  return isBuildError(one) === isBuildError(other) && sharesSubject(one, other);
}

/** It says no more than that something failed. */
function isBare({ generic, cause, tests, targets }: StreakFailure): boolean {
  return generic && cause === null && tests.length + targets.length === 0;
}

function firstOf({ review, opened }: Streak): BuildLink {
  return review?.first ?? opened;
}

function builderOf({ opened }: Streak): string {
  return opened.builder ?? opened.builderUrl;
}

function linkTo({ number, url, finishedAt }: BuildLink): BuildLink {
  return { number, url, finishedAt };
}
