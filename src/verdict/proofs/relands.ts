// A change that lands again may be an earlier culprit, whatever its title says.
import { isRelandTitle, withoutPullNumber } from "../../history/claims.js";
import type { Outcome, Sighting, Thread } from "../../history/incident.js";
import { metOldFlake } from "../blame.js";
import type { Diff } from "../change.js";
import { knownFiles } from "../known.js";
import { codeOf, editsAlike, isRevert, sharesCode, takesBack, tellingLines } from "../mends.js";
import { isCommitOf, type Course } from "../range.js";
import type { PastSuspect, RevertedChange, Scene } from "../scene.js";
import { readEdits } from "../signals/read-edits.js";
import { isDistinctive } from "../signals/read-names.js";
import { titleOf, type Commit } from "../timeline.js";
import { holds } from "./recurs.js";
import {
  hasOutlasted,
  isBeforeChange,
  revertsOfItsFiles,
  UNKNOWN_ATTEMPT,
  type Attempt,
} from "./taken-out.js";

const AROUND_TITLE = /^(?:\[[^\]]*\] ?)+|\W+(?:take|attempt|try|v) ?#?\d\W*$/gi;

/** An earlier change that may have caused the failure, and may have been taken out. */
type Original = Diff & Pick<Commit, "message" | "author">;

/** A failure like an earlier one cannot vouch for a change that shares code with what was reverted. */
export function mayLandAgain(scene: Scene): boolean {
  return possibleAttempts(scene).length > 0;
}

// Released under this name.
export function seemsToLandAgain(scene: Scene): boolean {
  return likelyAttempts(scene).length > 0;
}

/**
 * The sightings that would vouch for the change may be the doing of an earlier attempt at it. They
 * are not if the failure went on well after every attempt was taken out.
 */
export function mayEchoAttempt(scene: Scene, attempts = possibleAttempts(scene)): boolean {
  const all = [...attempts, ...revertsOfItsFiles(scene, attempts.length > 0)];
  return all.length > 0 && !hasOutlasted(all, scene);
}

/** As `likelyAttempts`, with those that only share a file with the change, or are unknown. */
export function possibleAttempts(scene: Scene): Attempt[] {
  const sharesFile = (other: Diff) => sharesCode(codeOf(other), scene.change);
  return [
    ...likelyAttempts(scene),
    ...revertsBefore(scene)
      .filter((revert) => isUnread(revert, scene) || sharesFile(revert))
      .map(takenOutBy),
    ...revertedWithFailure(scene).filter((it) => sharesFile(it) && !wasBystander(it.number, scene)),
    ...(scene.pastSuspects?.some((suspect) => isUnknown(suspect, scene)) ? [UNKNOWN_ATTEMPT] : []),
  ];
}

/** The change says so, undoes a revert, or repeats a change that was reverted or may have been. */
export function likelyAttempts(scene: Scene): Attempt[] {
  const { pastSuspects = [] } = scene;
  const suspects = suspectsTakenOut(scene);
  const mayBeIn =
    hasTitleOfOtherPull(scene) || pastSuspects.some((each) => repeatsUnreverted(scene, each));
  return [
    ...(mayBeIn ? [UNKNOWN_ATTEMPT] : []),
    ...(saysItLandsAgain(scene) ? namedAttempts(scene) : []),
    ...[...revertsBefore(scene), ...suspects.filter((each) => isRevert(each, scene.repository))]
      .filter((revert) => undoes(scene, revert))
      .map(takenOutBy),
    ...[...revertedWithFailure(scene), ...suspects].filter((original) => repeats(scene, original)),
  ];
}

function namedAttempts({ change: { relands } }: Scene): Attempt[] {
  return relands.length > 0 ? relands.map((number) => ({ number, sha: null })) : [UNKNOWN_ATTEMPT];
}

function takenOutBy({ number, sha, committedAt }: Commit): Attempt {
  return { number, sha, revertsAt: committedAt ?? Infinity };
}

/** The failure showed before that pull request landed, and again after its revert. */
function wasBystander(number: number, scene: Scene): boolean {
  const sightings = scene.incident?.sightings ?? [];
  const wasOutlived = ({ at }: Outcome) =>
    sightings.some((each) => each.isWitness && holds(each, at));
  return sightings
    .filter(({ thread }) => thread.number === number)
    .every((each) => metOldFlake(each, scene) && each.thread.outcomes.every(wasOutlived));
}

function undoes({ change, title }: Scene, revert: Commit): boolean {
  return (
    takesBack(change, revert) ||
    (sharesCode(revert, change) && ![revert, change].every(showsItsLines)) ||
    (title !== null && titleOf(revert).includes(`"${withoutPullNumber(title)}`))
  );
}

function repeats(scene: Scene, original: Original): boolean {
  const { change } = scene;
  if (repeatsClosely(scene, original)) return true;
  // A second attempt may be written anew, but then by the same author or in the same function.
  const isOtherWork =
    isOtherAuthor(original, scene) &&
    [original, change].every(showsItsLines) &&
    editsOtherFunctions(original, change);
  return sharesCode(codeOf(original), change) && !isOtherWork;
}

/** It has the same lines, title or function, whatever name the file has by now. */
function repeatsClosely(scene: Scene, original: Original): boolean {
  return isCopyOf(scene, original) || sharedFunctions(original, scene.change).some(isDistinctive);
}

function isCopyOf(scene: Scene, original: Original): boolean {
  return editsAlike(scene.change, original) || repeatsTitle(scene, titleOf(original));
}

/** With no revert in sight, only an author's own work on the same function looks like a second attempt. */
function repeatsUnreverted(scene: Scene, { commit, isLikelyIn }: PastSuspect): boolean {
  if (!isLikelyIn || !commit) return false;
  return isOtherAuthor(commit, scene) ? isCopyOf(scene, commit) : repeatsClosely(scene, commit);
}

function isOtherAuthor(original: Original, { author }: Scene): boolean {
  return author !== null && original.author !== null && author !== original.author;
}

/** People put a tag before a title, and "take 2" after it. */
function repeatsTitle({ title }: Scene, earlier: string): boolean {
  const [own, other] = [title ?? "", earlier].map((each) =>
    withoutPullNumber(each).replace(AROUND_TITLE, "").trim().toLowerCase(),
  );
  return own !== "" && own === other;
}

/** Another pull request of that title showed the failure, and its revert may have gone unheard. */
function hasTitleOfOtherPull({ incident, number, title }: Scene): boolean {
  const own = withoutPullNumber(title ?? "");
  const isNamesake = ({ thread }: Sighting) =>
    thread.type === "pull" &&
    thread.number !== number &&
    withoutPullNumber(thread.title ?? "") === own;
  return own !== "" && incident?.sightings.some(isNamesake) === true;
}

function editsOtherFunctions(one: Diff, other: Diff): boolean {
  const areKnown = [one, other].every((diff) => readEdits(diff).editsByFunction.size > 0);
  return areKnown && sharedFunctions(one, other).length === 0;
}

function sharedFunctions(one: Diff, other: Diff): string[] {
  const theirs = readEdits(other).editsByFunction;
  return [...readEdits(one).editsByFunction.keys()].filter((name) => theirs.has(name));
}

export function saysItLandsAgain({ change, title }: Scene): boolean {
  return change.relands.length > 0 || isRelandTitle(title ?? "");
}

function showsItsLines(diff: Diff): boolean {
  const count = tellingLines(diff, "add").size + tellingLines(diff, "del").size;
  return count > 0 && diff.files.every(({ patch }) => patch !== undefined);
}

/** Nothing shows whether it was reverted, or what it was. A bystander's pull request seldom was. */
function isUnknown({ commit, mend, isLikelyIn }: PastSuspect, scene: Scene): boolean {
  if (mend !== null || commit === null || knownFiles(commit)) return false;
  return !isLikelyIn || !isOtherAuthor(commit, scene);
}

/** The files of commits before the builder's last build are not fetched, as they are no suspects. */
function isUnread(revert: Commit, { course }: Scene): boolean {
  const lastBuilt = course?.before[0]?.position ?? Infinity;
  return !knownFiles(revert) && (course?.commits.indexOf(revert) ?? 0) > lastBuilt;
}

/** The other pull requests that showed the failure, and were reverted before this change landed. */
function revertedWithFailure(scene: Scene): (Original & RevertedChange & Attempt)[] {
  const { incident, revertedChanges, number } = scene;
  const wasStillIn = ({ outcomes }: Thread) => {
    const reverts = outcomes.filter(({ kind }) => kind === "reverted");
    return reverts.length > 0 && !reverts.some((revert) => isBeforeChange(revert, scene));
  };
  const threads = incident?.sightings.map(({ thread }) => thread) ?? [];
  return revertedChanges.flatMap((original) => {
    const thread = threads.find((each) => each.number === original.number);
    const isOut = thread !== undefined && thread.number !== number && !wasStillIn(thread);
    if (!isOut) return [];
    return { ...original, sha: null, message: thread.title ?? "", author: thread.author };
  });
}

/** The suspects of earlier sightings that were reverted before this change landed, or may have been. */
function suspectsTakenOut(scene: Scene): Commit[] {
  const { pastSuspects = [] } = scene;
  return pastSuspects.flatMap(({ commit, mend, isLikelyIn }) => {
    const mayBeOut = mend ? mend.kind === "reverted" && isBeforeChange(mend, scene) : !isLikelyIn;
    return commit && mayBeOut && !isCommitOf(scene, commit) ? commit : [];
  });
}

// Each suspect of a range asks for the same list.
const revertsByCourse = new WeakMap<Course, Commit[]>();

/** The reverts that the reported build held, other than the change itself. */
function revertsBefore({ course, repository, sha }: Scene): Commit[] {
  if (!course) return [];
  const reverts =
    revertsByCourse.get(course) ??
    course.commits.slice(0, course.position + 1).filter((each) => isRevert(each, repository));
  revertsByCourse.set(course, reverts);
  return reverts.filter((revert) => revert.sha !== sha);
}
