// A change that lands again may be an earlier culprit, whatever its title says.
import { isRelandTitle, withoutPullNumber } from "../../history/claims.js";
import type { Outcome, Thread } from "../../history/incident.js";
import type { Diff } from "../change.js";
import { isDocs } from "../documents.js";
import { knownFiles } from "../known.js";
import { isTestPath } from "../match-path.js";
import { editsAlike, isRevert, sharesCode, takesBack, tellingLines } from "../mends.js";
import { isCommitOf, type Course } from "../range.js";
import type { Scene } from "../scene.js";
import { readEdits } from "../signals/read-edits.js";
import { titleOf, type Commit } from "../timeline.js";

/** An earlier change that may have caused the failure, and may have been taken out. */
type Original = Diff & Pick<Commit, "message" | "author">;

/** A failure like an earlier one cannot vouch for a change that shares code with what was reverted. */
export function mayLandAgain(scene: Scene): boolean {
  const reverts = revertsBefore(scene);
  return (
    seemsToLandAgain(scene) ||
    reverts.some((revert) => isUnread(revert, scene)) ||
    [...revertedWithFailure(scene), ...reverts].some((other) =>
      sharesCode(codeOf(other), scene.change),
    )
  );
}

/** It says so, undoes a revert, or repeats a change that was reverted or may have been. */
export function seemsToLandAgain(scene: Scene): boolean {
  const suspects = suspectsTakenOut(scene);
  const reverts = suspects.filter((suspect) => isRevert(suspect, scene.repository));
  return (
    saysItLandsAgain(scene) ||
    [...revertsBefore(scene), ...reverts].some((revert) => undoes(scene, revert)) ||
    [...revertedWithFailure(scene), ...suspects].some((original) => repeats(scene, original))
  );
}

function undoes({ change, title }: Scene, revert: Commit): boolean {
  return (
    takesBack(change, revert) ||
    (sharesCode(revert, change) && ![revert, change].every(showsItsLines)) ||
    (title !== null && titleOf(revert).includes(`"${withoutPullNumber(title)}`))
  );
}

function repeats({ change, title, author }: Scene, original: Original): boolean {
  if (editsAlike(change, original)) return true;
  if (title && withoutPullNumber(title) === withoutPullNumber(titleOf(original))) return true;
  // A second attempt may be written anew, but then by the same author or in the same function.
  const isOtherAuthor = author !== null && original.author !== null && author !== original.author;
  const isOtherWork =
    isOtherAuthor &&
    [original, change].every(showsItsLines) &&
    editsOtherFunctions(original, change);
  return sharesCode(codeOf(original), change) && !isOtherWork;
}

function editsOtherFunctions(one: Diff, other: Diff): boolean {
  const [own, theirs] = [readEdits(one).editsByFunction, readEdits(other).editsByFunction];
  return own.size > 0 && theirs.size > 0 && [...own.keys()].every((name) => !theirs.has(name));
}

export function saysItLandsAgain({ change, title }: Scene): boolean {
  return change.relands.length > 0 || isRelandTitle(title ?? "");
}

/** Many unrelated changes update the same tests and release notes. */
function codeOf(diff: Diff): Diff {
  const files = diff.files.filter(({ path }) => !isTestPath(path) && !isDocs(path));
  return files.length > 0 ? { ...diff, files } : diff;
}

function showsItsLines(diff: Diff): boolean {
  const count = tellingLines(diff, "add").size + tellingLines(diff, "del").size;
  return count > 0 && diff.files.every(({ patch }) => patch !== undefined);
}

/** The files of commits before the builder's last build are not fetched, as they are no suspects. */
function isUnread(revert: Commit, { course }: Scene): boolean {
  const lastBuilt = course?.before[0]?.position ?? Infinity;
  return !knownFiles(revert) && (course?.commits.indexOf(revert) ?? 0) > lastBuilt;
}

/** The other pull requests that showed the failure, and were reverted before this change landed. */
function revertedWithFailure(scene: Scene): Original[] {
  const { incident, revertedChanges, number } = scene;
  const wasStillIn = ({ outcomes }: Thread) => {
    const reverts = outcomes.filter(({ kind }) => kind === "reverted");
    return reverts.length > 0 && !reverts.some((revert) => isBeforeChange(revert, scene));
  };
  const threads = incident?.sightings.map(({ thread }) => thread) ?? [];
  return revertedChanges.flatMap((original) => {
    const thread = threads.find((each) => each.number === original.number);
    const isOut = thread !== undefined && thread.number !== number && !wasStillIn(thread);
    return isOut ? { ...original, message: thread.title ?? "", author: thread.author } : [];
  });
}

/** The suspects of earlier sightings that were reverted before this change landed, or may have been. */
function suspectsTakenOut(scene: Scene): Commit[] {
  const { pastSuspects = [] } = scene;
  return pastSuspects.flatMap(({ commit, mend }) => {
    const mayBeOut = !mend || (mend.kind === "reverted" && isBeforeChange(mend, scene));
    return commit && mayBeOut && !isCommitOf(scene, commit) ? commit : [];
  });
}

/** The change may be that very revert, and then lands nothing again. */
function isBeforeChange(revert: Omit<Outcome, "url">, { change, number, sha }: Scene): boolean {
  const isItself =
    (number !== null && revert.byNumber === number) || (sha !== null && revert.byCommit === sha);
  return !isItself && revert.at <= (change.mergedAt ?? Infinity);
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
