// A change that lands again may be an earlier culprit, whatever its title says.
import { isRelandTitle } from "../../history/claims.js";
import type { Diff } from "../change.js";
import { knownFiles } from "../known.js";
import { isRevert, sharesCode, sharesLine, takesBack } from "../mends.js";
import type { Course } from "../range.js";
import type { Scene } from "../scene.js";
import { titleOf, type Commit } from "../timeline.js";

/** A failure like an earlier one cannot vouch for a change that shares a file with what was reverted. */
export function mayLandAgain(scene: Scene): boolean {
  const others = [...revertedWithFailure(scene), ...revertsBefore(scene)];
  return seemsToLandAgain(scene) || others.some((other) => sharesCode(other, scene.change));
}

/** A maintainer's word outweighs a shared file, but not a line or a title that has come back. */
export function seemsToLandAgain(scene: Scene): boolean {
  const { change, title } = scene;
  const cannotCompare = (other: Diff) =>
    sharesCode(other, change) && [other, change].some(lacksPatch);
  const isRepeated = (reverted: Diff) => sharesLine(change, reverted) || cannotCompare(reverted);
  const isUndone = (revert: Commit) =>
    takesBack(change, revert) ||
    cannotCompare(revert) ||
    (title !== null && titleOf(revert).includes(`"${title}`));
  return (
    saysItLandsAgain(scene) ||
    revertedWithFailure(scene).some(isRepeated) ||
    revertsBefore(scene).some((revert) => isUndone(revert) || isUnread(revert, scene))
  );
}

export function saysItLandsAgain({ change, title }: Scene): boolean {
  return change.relands.length > 0 || isRelandTitle(title ?? "");
}

function lacksPatch({ files }: Diff): boolean {
  return files.some(({ patch }) => patch === undefined);
}

/** The files of commits before the builder's last build are not fetched, as they are no suspects. */
function isUnread(revert: Commit, { course }: Scene): boolean {
  const lastBuilt = course?.before[0]?.position ?? Infinity;
  return !knownFiles(revert) && (course?.commits.indexOf(revert) ?? 0) > lastBuilt;
}

/** The other pull requests that showed the failure and were reverted. */
function revertedWithFailure({ incident, revertedChanges, number }: Scene): Diff[] {
  const showing = new Set(incident?.sightings.map(({ thread }) => thread.number));
  return revertedChanges.filter((each) => each.number !== number && showing.has(each.number));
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
