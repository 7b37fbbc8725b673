import type { Incident, Sighting } from "../../history/incident.js";
import { isMended, SLOWEST_BUILD } from "../../history/resolutions.js";
import { subjectsOf } from "../../history/subjects.js";
import { RECENT, STEADY_STREAK } from "../age.js";
import { buildersOf } from "../blame.js";
import type { Grounds } from "../evidence.js";
import { specificFailure } from "../known.js";
import { positionOf } from "../range.js";
import type { Scene } from "../scene.js";

const ENOUGH_BUILDS = 2;

/** The same tests failed in the same way in two builds that lacked the change. */
export function recurs(scene: Scene): Grounds | null {
  const { failure, thread, alike } = scene;
  // The machine's faults have a proof of their own, with its own conditions.
  if (failure.kind === "infrastructure" || (thread && isMended(thread))) return null;
  const witnesses = witnessesOf(scene);
  // One old flaky test must not excuse the others that failed with it.
  const perSubject = subjectsOf(failure).map((subject) =>
    witnesses.filter(({ subjects }) => subjects.includes(subject)),
  );
  const [first] = perSubject;
  if (!first || !perSubject.every((sightings) => isRecurrence(sightings, scene))) return null;

  // A rare flake that suddenly fails everywhere, or every time, has been made worse.
  const newBuilders = buildersOf(alike).filter(
    (name) => !witnesses.some(({ builder }) => builder === name),
  );
  if (newBuilders.length > 1 || hasTurnedSteady(scene)) return null;
  const threads = new Map(first.map(({ thread }) => [thread.url, thread]));
  return { rule: "recurs", threads: [...threads.values()].reverse() };
}

/**
 * Recent sightings in builds that surely lacked the change, whose own changes are known and have no
 * signal, and since which nothing was reverted or fixed for the failure.
 */
export function witnessesOf(scene: Scene): Sighting[] {
  const { incident, failure, report } = scene;
  const mergedAt = firstBuiltAt(scene);
  if (!incident || !specificFailure(failure) || mergedAt === null) return [];
  const since = Math.max(report.at - RECENT, lastMendedAt(incident, report.at) + SLOWEST_BUILD);
  // One build is one sighting, and counts only if none of the threads that heard of it is suspected.
  const suspected = new Set(incident.sightings.filter((each) => each.suspected).map(buildOf));
  return incident.sightings.filter(
    (sighting) =>
      sighting.isWitness &&
      sighting.source === "reporter" &&
      sighting.buildUrl !== null &&
      sighting.at >= since &&
      sighting.at < mergedAt &&
      !suspected.has(buildOf(sighting)) &&
      !isMended(sighting.thread),
  );
}

/** The branch's builds before this time lack the change. Until its merge, all of them do. */
function firstBuiltAt({ change, report }: Scene): number | null {
  return report.premerge ? Math.min(report.at, change.mergedAt ?? Infinity) : change.mergedAt;
}

function isRecurrence(sightings: Sighting[], scene: Scene): boolean {
  if (new Set(sightings.map(buildOf)).size < ENOUGH_BUILDS) return false;
  // One burst of sightings that ended well before the merge was a breakage, and it was mended.
  const times = sightings.map(({ at }) => at);
  const [first, last] = [Math.min(...times), Math.max(...times)];
  if (last - first >= SLOWEST_BUILD / 2) return true;
  // So was one that a pull request's base is free of.
  if (scene.report.premerge && scene.course?.range.isWhole) return false;
  return (firstBuiltAt(scene) ?? Infinity) - last < SLOWEST_BUILD;
}

/** The builder was green before the change, and has failed in each build since. */
function hasTurnedSteady(scene: Scene): boolean {
  const { course } = scene;
  if (!course) return false;
  const { range, streak, after } = course;
  if ((positionOf(scene, course) ?? 0) > range.end) return false;
  const isStillRed = !after.some(({ shows }) => shows === "absent");
  return streak.length + 1 >= (isStillRed ? 2 : STEADY_STREAK);
}

function lastMendedAt({ sightings, marks }: Incident, until: number): number {
  const outcomes = sightings.flatMap(({ thread, source }) =>
    source === "reporter" || thread.type === "issue" ? thread.outcomes : [],
  );
  const mendings = [
    ...outcomes.filter(({ kind }) => kind === "reverted" || kind === "fixed"),
    ...marks.filter(({ kind }) => kind === "fixed-by"),
  ];
  return Math.max(...mendings.map(({ at }) => at).filter((at) => at <= until));
}

function buildOf({ builder, buildUrl }: Sighting): string {
  return `${builder ?? ""} ${buildUrl ?? ""}`;
}
