// An old flake excuses a failure only while that acts as the flake did. This holds whether the flake
// is known from earlier sightings or from a maintainer's mark.
import type { Sighting } from "../../history/incident.js";
import { isMended } from "../../history/resolutions.js";
import { hasTurnedSteady, wasEndedByLinkedEdit } from "../age.js";
import { buildersOf, findMending } from "../blame.js";
import { saysItMends } from "../mends.js";
import {
  byOtherBuilder,
  isCommitOf,
  mayShowFailure,
  positionOf,
  showsFailure,
  STEADY_STREAK,
  untilAbsent,
  type Course,
  type PlacedBuild,
} from "../range.js";
import type { Scene } from "../scene.js";

/** The change was reverted or fixed, as GitHub or the builder's history shows. */
export function isChangeMended(scene: Scene): boolean {
  const { thread, course, repository } = scene;
  if (thread && isMended(thread)) return true;
  if (!course) return false;
  const own = course.commits.filter((commit) => isCommitOf(scene, commit));
  const later = course.commits.slice(course.position + 1);
  if (later.some((commit) => saysItMends(commit, own))) return true;
  return wasEndedByLinkedEdit(scene) || findMending(course, repository ?? "", scene) !== null;
}

/** Another builder may have shown it since the change, and has not been free of it since. */
export function isStillRedElsewhere(scene: Scene): boolean {
  const { course } = scene;
  if (!course) return false;
  const position = positionOf(scene, course) ?? 0;
  return byOtherBuilder(course.others).some((builds) => {
    const since = builds.filter((build) => build.position >= position);
    return untilAbsent(since.reverse()).some(mayShowFailure);
  });
}

/** Some builder or worker that did not show it just before the change now fails again and again. */
export function keepsFailing(scene: Scene): boolean {
  const { course } = scene;
  if (!course) return false;
  const position = positionOf(scene, course) ?? 0;
  return (
    hasTurnedSteady(scene) ||
    isSteadyOnWorker(scene, course, position) ||
    isSteadyElsewhere(course, position)
  );
}

/** Some faults show on one worker only, and then the passes of the others hide the streak. */
function isSteadyOnWorker(scene: Scene, course: Course, position: number): boolean {
  const isOwn = ({ worker }: PlacedBuild) => worker !== null && worker === course.worker;
  const last = course.before.find((build) => build.position < position && isOwn(build));
  if (last && showsFailure(last)) return false;
  const mayBeOwn = ({ worker }: PlacedBuild) => worker === null || course.worker === null;
  const after = course.after.filter(
    (build) => isOwn(build) || (mayBeOwn(build) && build.shows !== "absent"),
  );
  return hasTurnedSteady({ ...scene, course: { ...course, after } });
}

function isSteadyElsewhere(course: Course, position: number): boolean {
  return byOtherBuilder(course.others).some((builds) => {
    const last = builds.findLast((build) => build.position < position);
    const since = untilAbsent(builds.filter((build) => build.position >= position));
    return !(last && showsFailure(last)) && since.filter(mayShowFailure).length >= STEADY_STREAK;
  });
}

/** It shows on more builders than for any one earlier change. Two are chance, unless both are new. */
export function hasSpread({ alike }: Scene, earlier: Sighting[]): boolean {
  const isNew = (name: string) => !earlier.some(({ builder }) => builder === name);
  const buildersBeside = ({ threadId }: Sighting) =>
    new Set(earlier.filter((each) => each.threadId === threadId).map(({ builder }) => builder));
  const usual = Math.max(1, ...earlier.map((sighting) => buildersBeside(sighting).size));
  const builders = buildersOf(alike);
  return builders.length > usual && (builders.length > 2 || builders.every(isNew));
}
