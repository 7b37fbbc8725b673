import type { Fingerprinted } from "../../history/fingerprint.js";
import { DAY } from "../../history/incident.js";
import type { Mark } from "../../history/mark.js";
import { endsBetween, resolutionsOf } from "../../history/resolutions.js";
import { isShard, subjectsOf, testKey } from "../../history/subjects.js";
import { hasTurnedSteady, reportedPart } from "../age.js";
import type { Doubt, Grounds } from "../evidence.js";
import { knownCommits, knownCourse } from "../known.js";
import { seemsToMend } from "../mends.js";
import { commitsBetween, isCommitOf, possibleStreak } from "../range.js";
import type { Scene } from "../scene.js";
import { measure } from "../signals/measure.js";
import { canMachineCause } from "./machine.js";

const INCIDENT_MARK_LIFE = 90 * DAY;
const WORKER_MARK_LIFE = 3 * DAY;

/** A maintainer has marked the failure as flaky or as the machines' fault, or its worker as faulty. */
export function marked(scene: Scene): Grounds | null {
  const mark = workerMark(scene) ?? standingMarks(scene).findLast((each) => covers(each, scene));
  return mark ? { rule: "marked", mark } : null;
}

/** Worth telling, but one flaky test must not excuse others that fail in the same words. */
export function markedOtherTests(scene: Scene): Doubt | null {
  const marks = standingMarks(scene);
  const mark = marks.at(-1);
  if (!mark || marks.some((each) => covers(each, scene))) return null;
  return { rule: "marked-other-tests", mark };
}

/** The last `caused` or `unrelated` on this thread. Neither speaks for failures that came after it. */
export function lastWord({ marks, report, alike, failure, thread }: Scene): Mark | null {
  const firstShownAt = Math.min(report.at, alike[0]?.at ?? Infinity);
  const word = marks.findLast(({ kind, number, anchor, fingerprint, at }) => {
    if ((kind !== "caused" && kind !== "unrelated") || number !== thread?.number) return false;
    return anchor ? fingerprint === failure.fingerprint : firstShownAt <= at;
  });
  return word ?? null;
}

/** A flake that names no cause is still known by its test, unless that is one of a changing shard. */
export function canBeMarkedFlaky({ generic, tests }: Fingerprinted): boolean {
  return !generic || (tests.length > 0 && !tests.some(isShard));
}

/**
 * Any fault may end a test without a word, so another thread's mark does not tell that this is its
 * flake. The test must also act like one, and pass in the worker's next build with nothing mended.
 */
export function awaitsPass(mark: Mark, scene: Scene): boolean {
  if (mark.kind !== "flaky" || !scene.failure.generic || mark.number === scene.thread?.number)
    return false;
  const course = knownCourse(scene.course);
  const next = course?.after.find(
    ({ shows, worker }) => shows !== "absent" || (worker !== null && worker === course.worker),
  );
  if (!course || next?.shows !== "absent") return true;
  const own = course.commits.filter((commit) => isCommitOf(scene, commit));
  const since = knownCommits(commitsBetween(course, course.position, next.position));
  if (!since || own.length === 0 || !knownCommits(own)) return true;
  return since.some((commit) => seemsToMend(commit, own) || measure(commit, scene).length > 0);
}

function workerMark({ marks, report, thread, failure, alike, course }: Scene): Mark | undefined {
  // One worker's fault does not show on another.
  const workers = [
    ...alike.map(({ header }) => header?.worker),
    ...(course ? [...possibleStreak(course), ...course.elsewhere] : []).map(({ worker }) => worker),
  ];
  const isShared = workers.some((worker) => worker !== report.header?.worker);
  if (!canMachineCause(failure) || (isShared && !failure.workerFault)) return undefined;
  return marks.findLast(({ kind, worker, at, number }) => {
    if (kind !== "worker" || worker !== report.header?.worker) return false;
    return report.at < at ? number === thread?.number : report.at - at <= WORKER_MARK_LIFE;
  });
}

function standingMarks(scene: Scene): Mark[] {
  const { incident, report, failure, thread, change } = scene;
  if (!incident) return [];
  const reported = reportedPart(incident);
  const resolutions = resolutionsOf(reported);
  const landedAt = change.mergedAt ?? -Infinity;
  const isInDate = ({ at }: Mark) =>
    Math.abs(report.at - at) <= INCIDENT_MARK_LIFE &&
    // A change may have brought in a flake that nobody saw before it, whatever was said later.
    (at <= report.at || reported.sightings.some((sighting) => sighting.at < landedAt));
  const carriesOver = ({ kind }: Mark) =>
    kind === "flaky" ? canBeMarkedFlaky(failure) && !hasTurnedSteady(scene) : !failure.generic;
  return incident.marks.filter(
    (mark) =>
      (mark.kind === "flaky" || mark.kind === "infra") &&
      (mark.number === thread?.number || (carriesOver(mark) && isInDate(mark))) &&
      !endsBetween(resolutions, mark.at, report.at),
  );
}

/** Whether all that fails here also failed on a thread that a maintainer looked at. */
function covers(mark: Mark, { incident, failure, thread }: Scene): boolean {
  // A machine's fault hits any test, but a timeout is known by nothing else than its test.
  if (mark.kind === "infra" && failure.kind !== "timeout") return true;
  const said = [mark, ...(incident?.marks ?? []).filter(({ kind }) => kind === "same-as")];
  const places = said.flatMap((each) => (each.other ? [each, each.other] : [each]));
  const wasLookedAt = (number?: number | null) =>
    number !== null && places.some((place) => place.number === number);
  if (wasLookedAt(thread?.number)) return true;
  const sightings = (incident?.sightings ?? []).filter(
    (each) => each.source === "reporter" && wasLookedAt(each.thread.number),
  );
  const known = new Set([
    ...sightings.flatMap(({ subjects }) => subjects),
    ...places.flatMap(({ anchor }) => (anchor?.test ? testKey(anchor.test) : [])),
  ]);
  return subjectsOf(failure).every((subject) => known.has(subject));
}
