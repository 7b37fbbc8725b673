import { claimsIn } from "../history/claims.js";
import type { Fingerprinted } from "../history/fingerprint.js";
import { DAY, type Incident, type Sighting } from "../history/incident.js";
import { standingSightings } from "../history/resolutions.js";
import { subjectsOf } from "../history/subjects.js";
import { isBuildError } from "../log/failure.js";
import type { Doubt } from "./evidence.js";
import { seemsToMend } from "./mends.js";
import {
  commitsBetween,
  commitsEnding,
  couldHaveShown,
  positionOf,
  possibleStreak,
  showsFailure,
  STEADY_STREAK,
  untilAbsent,
  type Course,
  type PlacedBuild,
} from "./range.js";
import { canReach } from "./reach.js";
import type { Circumstances, Scene } from "./scene.js";
import { measure } from "./signals/measure.js";
import { isStrong } from "./signals/signal.js";
import type { Commit } from "./timeline.js";

// Released under this module's name.
export { STEADY_STREAK };

// Is the failure older than the change? A yes stops the blame, but clears nobody by itself.

export const RECENT = 30 * DAY;
const FREQUENT = { sightings: 3, within: 3 * DAY };

export function olderThanChange(scene: Scene): Doubt | null {
  return redBefore(scene) ?? comesAndGoes(scene) ?? seenEarlier(scene);
}

/** The builder passed again although nothing that reaches the failure had changed. */
export function passedUnchanged(circumstances: Circumstances): boolean {
  const { course } = circumstances;
  const passed = course?.after.find(({ shows }) => shows === "absent");
  if (!course || !passed) return false;
  const between = commitsEnding(course, passed);
  if (between.length > 0 && course.source !== "git") return false;
  return between.every((commit) => !canReach(commit, circumstances));
}

/** The builder showed it once, and nothing suggests that the commits before its next pass mended it. */
export function stoppedByItself(scene: Scene, course: Course): boolean {
  return course.streak.length === 0 && endedUnmended(scene, course);
}

/** The builder is free of it again, and no commit since its last red build looks like a mend. */
export function endedUnmended(scene: Scene, course: Course): boolean {
  const passed = course.after.find(({ shows }) => shows === "absent");
  if (!passed || isBuildError(scene.failure)) return false;
  const { isWhole, commits: suspects } = course.range;
  // On a busy branch most batches hold a fix of something else.
  const isRelated = (commit: Commit) =>
    !isWhole || seemsToMend(commit, suspects) || measure(commit, scene).length > 0;
  return !holdsClaimOrSignal(commitsEnding(course, passed).filter(isRelated), scene);
}

/**
 * A build ran the step and failed otherwise, so it may have stopped before this failure. It more
 * likely got past it if a commit since seems to mend a suspect, or the leader if there is one.
 */
export function seemsMendedIn(url: string, course: Course): boolean {
  const build = course.after.find((each) => each.url === url && each.failures !== null);
  const { leader } = course.ranking;
  const suspects = leader ? [leader.commit] : course.range.commits;
  const since = build ? commitsEnding(course, build) : [];
  return since.some((commit) => seemsToMend(commit, suspects));
}

/** The builder recovered with a commit that has a strong signal, as one that updates the test has. */
export function wasEndedByLinkedEdit(scene: Scene): boolean {
  const { course } = scene;
  const free = course?.after.find(({ shows }) => shows === "absent");
  if (!course || !free) return false;
  return commitsEnding(course, free).some((commit) => measure(commit, scene).some(isStrong));
}

/** Lately it has also failed builds whose own changes have no link to it, and nobody mended it. */
export function strikesBystanders({ incident, failure, report }: Scene): boolean {
  if (!incident || isBuildError(failure)) return false;
  return standingSightings(reportedPart(incident), report.at).some(
    ({ isWitness, at }) => isWitness && report.at - at <= FREQUENT.within,
  );
}

/** The failure follows from the code, as far as the builds show. */
export function isDeterministic(circumstances: Circumstances): boolean {
  const { failure, course } = circumstances;
  if (failure.kind === "infrastructure" || passedUnchanged(circumstances)) return false;
  return isBuildError(failure) || (course?.inARow.length ?? 0) + 1 >= STEADY_STREAK;
}

/** The builder is not known to have failed just before the change, and has in each build since. */
export function hasTurnedSteady(scene: Scene): boolean {
  const { course } = scene;
  if (!course) return false;
  const { range, after } = course;
  if ((positionOf(scene, course) ?? 0) > range.end) return false;
  const isStillRed = !after.some(({ shows }) => shows === "absent");
  return possibleStreak(course).length + 1 >= (isStillRed ? 2 : STEADY_STREAK);
}

/** Only what reporters saw. Text that anybody can write moves no verdict. */
export function reportedPart(incident: Incident): Incident {
  const sightings = incident.sightings.filter(({ source }) => source === "reporter");
  return { ...incident, sightings };
}

/** A bare exit code in the same test proves nothing, but is reason enough not to blame. */
function isRecognisable({ generic, tests }: Fingerprinted): boolean {
  return !generic || tests.length > 0;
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
  const red = build ?? stillRedOnWorker(scene, course, position) ?? redBesidePass(course, position);
  return red ? { rule: "red-before", build: red } : null;
}

/**
 * Some failures show on one worker only, and then another worker's pass does not end them. Only a
 * commit with a strong signal suggests that it was mended in between.
 */
function stillRedOnWorker(scene: Scene, course: Course, position: number): PlacedBuild | null {
  const last = course.before.find(({ worker }) => worker === scene.report.header?.worker);
  if (!last || last.position >= position || !showsFailure(last)) return null;
  const since = commitsBetween(
    course,
    last.position,
    course.range.lastGood?.position ?? last.position,
  );
  return since.some((commit) => measure(commit, scene).some(isStrong)) ? null : last;
}

/** The last pass was on a worker that may never show the failure, and another builder had it by then. */
function redBesidePass(course: Course, position: number): PlacedBuild | null {
  const { lastGood } = course.range;
  if (!lastGood || lastGood.position >= position || couldHaveShown(lastGood, course)) return null;
  return course.elsewhere.find((build) => build.position === lastGood.position) ?? null;
}

/** It showed without the change and went away, and nothing suggests that it was mended. */
function comesAndGoes(scene: Scene): Doubt | null {
  const { course, failure } = scene;
  const position = course && positionOf(scene, course);
  if (!course || position === null || !isRecognisable(failure) || isBuildError(failure))
    return null;
  // What failed only a few builds ago is frequent enough to fail several times in a row.
  const build = [...course.before, ...course.elsewhere.toReversed()].find(
    (each) => each.position < position && showsFailure(each),
  );
  return build && !wasMended(build, course, scene) ? { rule: "comes-and-goes", build } : null;
}

function wasMended(red: PlacedBuild, course: Course, scene: Scene): boolean {
  const green = course.before.findLast(
    ({ position, shows }) => position > red.position && shows === "absent",
  );
  return holdsClaimOrSignal(
    commitsBetween(course, red.position, green?.position ?? red.position),
    scene,
  );
}

/** Any revert or fix counts, as the culprit that it would name may be unknown. */
function holdsClaimOrSignal(commits: Commit[], scene: Scene): boolean {
  return commits.some(
    (commit) =>
      claimsIn(commit.message, scene.repository ?? "", commit.number).length > 0 ||
      measure(commit, scene).length > 0,
  );
}

/** A reporter showed it before the change landed, and nothing has resolved it since. */
function seenEarlier(scene: Scene): Doubt | null {
  const { incident, failure, change, report, alike, course } = scene;
  if (!incident || !isRecognisable(failure)) return null;
  // A green build in between shows that whatever broke it then was mended.
  const wasGreen = course?.range.isWhole ?? false;
  const standing = standingSightings(reportedPart(incident), report.at, builtAt(scene));
  // A flake that is reported every day also fails several times in a row now and then.
  const lately = standing.filter(({ at }) => report.at - at <= FREQUENT.within);
  const isFrequent = !isBuildError(failure) && lately.length >= FREQUENT.sightings;
  if (wasGreen && isDeterministic(scene) && !isFrequent) return null;

  // A slow builder reports long after the merge, when the fault may have hit later changes too.
  const landedAt = Math.min(change.mergedAt ?? Infinity, report.at, alike[0]?.at ?? Infinity);
  const subjects = subjectsOf(failure);
  // Many guilty changes trip one assertion, so another's counts only while it may still be in. A
  // race passes now and then, so a green build alone does not say that it is out.
  const mayBeItsRace = (at: number) =>
    report.at - at <= FREQUENT.within &&
    !isDeterministic(scene) &&
    !isBuildError(failure) &&
    !measure(change, scene).some(isStrong);
  const mayStillBeIn = ({ subjects: theirs, at }: Sighting) =>
    report.at - at <= RECENT &&
    (subjects.length === 0 || theirs.some((subject) => subjects.includes(subject))) &&
    (!wasGreen || mayBeItsRace(at));
  const earlier = standing.findLast(
    (sighting) => sighting.at < landedAt && (!sighting.suspected || mayStillBeIn(sighting)),
  );
  if (earlier) return { rule: "seen-earlier", sighting: earlier };

  // A build outlasts the gap between merges, so a culprit's report may follow the next merge.
  const isOfEarlierChange = ({ mergedAt }: Sighting) => (mergedAt ?? Infinity) < landedAt;
  const blamed = standing.find(
    (each) =>
      each.blamed &&
      each.at < report.at &&
      report.at - each.at <= DAY &&
      (!wasGreen || (isOfEarlierChange(each) && mayStillBeIn(each))),
  );
  return blamed ? { rule: "blamed-elsewhere", sighting: blamed } : null;
}

/** A revert or a fix that landed after this time was not in the reported build. */
function builtAt({ course, report }: Scene): number {
  return course?.commits[course.position]?.committedAt ?? report.at;
}
