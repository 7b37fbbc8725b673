import { claimsIn } from "../history/claims.js";
import { DAY, type Incident, type Sighting } from "../history/incident.js";
import { standingSightings } from "../history/resolutions.js";
import { subjectsOf } from "../history/subjects.js";
import type { Doubt } from "./evidence.js";
import {
  commitsBetween,
  isBuildError,
  positionOf,
  showsFailure,
  untilAbsent,
  type Course,
  type PlacedBuild,
} from "./range.js";
import { canReach } from "./reach.js";
import type { Circumstances, Scene } from "./scene.js";
import { measure } from "./signals/measure.js";

// Is the failure older than the change? A yes stops the blame, but clears nobody by itself.

export const RECENT = 30 * DAY;
/** A flaky test seldom fails this many times in a row. */
export const STEADY_STREAK = 3;

export function olderThanChange(scene: Scene): Doubt | null {
  return redBefore(scene) ?? comesAndGoes(scene) ?? seenEarlier(scene);
}

/** The builder passed again although nothing that reaches the failure had changed. */
export function passedUnchanged(circumstances: Circumstances): boolean {
  const { course } = circumstances;
  const passed = course?.after.find(({ shows }) => shows === "absent");
  if (!course || !passed) return false;
  const lastRed = Math.max(course.position, ...course.streak.map(({ position }) => position));
  const between = commitsBetween(course, lastRed, passed.position);
  if (between.length > 0 && course.source !== "git") return false;
  return between.every((commit) => !canReach(commit, circumstances));
}

/** The failure follows from the code, as far as the builds show. */
export function isDeterministic(circumstances: Circumstances): boolean {
  const { failure, course } = circumstances;
  if (failure.kind === "infrastructure" || passedUnchanged(circumstances)) return false;
  return isBuildError(failure) || (course?.streak.length ?? 0) + 1 >= STEADY_STREAK;
}

/** Only what reporters saw. Text that anybody can write moves no verdict. */
export function reportedPart(incident: Incident): Incident {
  const sightings = incident.sightings.filter(({ source }) => source === "reporter");
  return { ...incident, sightings };
}

/** The builder had failed like this without the change, and has not been free of it since. */
function redBefore(scene: Scene): Doubt | null {
  const { course, failure } = scene;
  const position = course && positionOf(scene, course);
  if (!course || position === null) return null;
  const isAlike = ({ failures }: PlacedBuild) =>
    failures?.some(({ fingerprint }) => fingerprint === failure.fingerprint) ?? false;
  const build = [...untilAbsent(course.before), ...course.elsewhere]
    .filter((each) => each.position < position && isAlike(each))
    .find((each) => each.otherBuilder === null || each.position >= course.range.end);
  return build ? { rule: "red-before", build } : null;
}

/** It showed without the change and went away, and nothing suggests that it was mended. */
function comesAndGoes(scene: Scene): Doubt | null {
  const { course, failure } = scene;
  const position = course && positionOf(scene, course);
  if (!course || position === null || failure.generic || isDeterministic(scene)) return null;
  const build = course.before.find((each) => each.position < position && showsFailure(each));
  return build && !wasMended(build, course, scene) ? { rule: "comes-and-goes", build } : null;
}

function wasMended(red: PlacedBuild, course: Course, scene: Scene): boolean {
  const green = course.before.findLast(
    ({ position, shows }) => position > red.position && shows === "absent",
  );
  return commitsBetween(course, red.position, green?.position ?? red.position).some(
    (commit) =>
      claimsIn(commit.message, scene.repository ?? "", commit.number).length > 0 ||
      measure(commit, scene).length > 0,
  );
}

/** A reporter showed it before the change landed, and nothing has resolved it since. */
function seenEarlier(scene: Scene): Doubt | null {
  const { incident, failure, change, report, alike, course } = scene;
  if (!incident || failure.generic) return null;
  // A green build in between shows that whatever broke it then was mended.
  const wasGreen = course?.range.isWhole ?? false;
  if (wasGreen && isDeterministic(scene)) return null;

  // A slow builder reports long after the merge, when the fault may have hit later changes too.
  const landedAt = Math.min(change.mergedAt ?? Infinity, report.at, alike[0]?.at ?? Infinity);
  const standing = standingSightings(reportedPart(incident), report.at);
  const subjects = subjectsOf(failure);
  // Many guilty changes trip one assertion, so another's counts only while it may still be in.
  const mayStillBeIn = ({ subjects: theirs, at }: Sighting) =>
    !wasGreen &&
    report.at - at <= RECENT &&
    (subjects.length === 0 || theirs.some((subject) => subjects.includes(subject)));
  const earlier = standing.findLast(
    (sighting) => sighting.at < landedAt && (!sighting.suspected || mayStillBeIn(sighting)),
  );
  if (earlier) return { rule: "seen-earlier", sighting: earlier };

  // A build outlasts the gap between merges, so a culprit's report may follow the next merge.
  const blamed = standing.find(
    ({ blamed, at }) => blamed && at < report.at && report.at - at <= DAY,
  );
  return blamed && !wasGreen ? { rule: "blamed-elsewhere", sighting: blamed } : null;
}
