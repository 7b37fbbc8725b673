import { isBackportTitle } from "../../history/claims.js";
import type { Incident, Sighting } from "../../history/incident.js";
import { isMended, SLOWEST_BUILD } from "../../history/resolutions.js";
import { subjectsOf } from "../../history/subjects.js";
import { RECENT } from "../age.js";
import type { Grounds } from "../evidence.js";
import { hadDetailsOf, knownCourse, knownFiles, specificFailure } from "../known.js";
import { positionOf } from "../range.js";
import type { Scene } from "../scene.js";
import { hasSpread, isChangeMended, keepsFailing } from "./flakes.js";

export const ENOUGH_BUILDS = 2;

/** The same tests failed in the same way in two builds that lacked the change. */
export function recurs(scene: Scene): Grounds | null {
  const { failure } = scene;
  // The machine's faults have a proof of their own, with its own conditions.
  if (failure.kind === "infrastructure") return null;
  const witnesses = witnessesOf(scene);
  // One old flaky test must not excuse the others that failed with it.
  const perSubject = subjectsOf(failure).map((subject) =>
    witnesses.filter(({ subjects }) => subjects.includes(subject)),
  );
  const [first] = perSubject;
  if (!first || !perSubject.every((sightings) => isRecurrence(sightings, scene))) return null;
  if (isChangeMended(scene)) return null;

  // A rare flake that suddenly fails everywhere, or every time, has been made worse.
  if (perSubject.some((each) => hasSpread(scene, each)) || keepsFailing(scene)) return null;
  const threads = new Map(first.map(({ thread }) => [thread.url, thread]));
  return { rule: "recurs", threads: [...threads.values()].reverse() };
}

/**
 * Recent sightings in builds that surely lacked the change, whose own changes are known and have no
 * signal, and since which nothing was reverted or fixed for the failure.
 */
export function witnessesOf(scene: Scene): Sighting[] {
  const { incident, failure, report } = scene;
  if (!incident || !specificFailure(failure)) return [];
  // The builds of another branch lack a backport, but may have held its original.
  if (isBackportTitle(scene.title ?? "")) return [];
  // One build is one sighting, and counts only if none of the threads that heard of it is suspected.
  const suspected = incident.sightings.filter(
    (each) => each.suspected && each.source === "reporter",
  );
  const mayBeSuspected = ({ buildUrl }: Sighting) =>
    suspected.some((each) => (each.buildUrl ?? buildUrl) === buildUrl);
  const candidates = incident.sightings.filter(
    (sighting) =>
      sighting.isWitness &&
      sighting.source === "reporter" &&
      sighting.buildUrl !== null &&
      report.at - sighting.at <= RECENT &&
      hadDetailsOf(failure, sighting) &&
      lacksChange(sighting, scene) &&
      !mayBeSuspected(sighting) &&
      !isMended(sighting.thread),
  );
  const mendings = mendingsOf(incident, scene).filter(({ at }) => at <= report.at);
  return withoutMendedRanges(mendings.reduce(witnessesLeftBy, candidates), scene);
}

/**
 * A build has no revert of its own, but its suspects do. Such a revert or fix is taken to have ended
 * what that build and the later ones showed, until the failure shows again.
 */
function withoutMendedRanges(witnesses: Sighting[], scene: Scene): Sighting[] {
  const { pastSuspects = [], incident, report } = scene;
  const starts = pastSuspects.flatMap(({ threadId, mend }) => {
    if (!mend || mend.at > report.at) return [];
    // However late it was, a build that still suspects the commit lacks its mend.
    const alike = pastSuspects.filter((other) => other.mend?.at === mend.at);
    const isAfter = (each: Sighting) =>
      holds(each, mend.at) && alike.every((other) => other.threadId !== each.threadId);
    if (witnesses.some(isAfter)) return [];
    return incident?.sightings.find((each) => each.threadId === threadId)?.at ?? [];
  });
  const start = Math.min(...starts);
  return witnesses.filter(({ at }) => at < start);
}

/** Whether a sighting's build held what landed at that time. */
export function holds({ at, mergedAt }: Sighting, landedAt: number): boolean {
  return mergedAt === null ? at >= landedAt + SLOWEST_BUILD : mergedAt > landedAt;
}

/** It was reported before the merge, or git history puts its revision before the change. */
export function lacksChange(
  { at, buildUrl }: Pick<Sighting, "at" | "buildUrl">,
  scene: Scene,
): boolean {
  if (at < (firstBuiltAt(scene) ?? -Infinity)) return true;
  const course = scene.report.premerge ? null : knownCourse(scene.course);
  const position = course && positionOf(scene, course);
  if (!course || position === null) return false;
  return [...course.before, ...course.elsewhere].some(
    (build) => build.url === buildUrl && build.position < position,
  );
}

/** A revert or fix that may have been meant for the failure. */
interface Mending {
  at: number;
  /** A revert of a change whose files are known, so that its reland would be recognised. */
  isKnownRevert: boolean;
  /** A fix of a change that is blamed for another failure, and so meant for that one. */
  isForOtherFailure: boolean;
  /** When the mended change landed, if that is known and nothing pointed at the change. */
  bystanderLandedAt: number | null;
}

function mendingsOf({ sightings, marks }: Incident, { revertedChanges }: Scene): Mending[] {
  const ofThreads = sightings.flatMap(({ thread, threadId, source, mergedAt, isThreadBlamed }) => {
    if (source !== "reporter" && thread.type !== "issue") return [];
    const isSuspected = sightings.some((each) => each.threadId === threadId && each.suspected);
    const isKnown = revertedChanges.some(
      (each) => each.number === thread.number && knownFiles(each),
    );
    return thread.outcomes
      .filter(({ kind }) => kind === "reverted" || kind === "fixed")
      .map(({ at, kind }) => ({
        at,
        isKnownRevert: isKnown && kind === "reverted",
        isForOtherFailure: isThreadBlamed && !isSuspected && kind === "fixed",
        bystanderLandedAt: isSuspected ? null : mergedAt,
      }));
  });
  const named = marks.filter(({ kind }) => kind === "fixed-by");
  return [
    ...ofThreads,
    ...named.map(({ at }) => ({
      at,
      isKnownRevert: false,
      isForOtherFailure: false,
      bystanderLandedAt: null,
    })),
  ];
}

/**
 * After a revert or fix, only the builds that held it still count. If the mended change was a
 * bystander, so do the builds from before it landed. A fix may have mended the failure all the same,
 * so after a fix those count only if the failure has shown again, or the fix was for another.
 */
function witnessesLeftBy(witnesses: Sighting[], mending: Mending): Sighting[] {
  const { at, isKnownRevert, isForOtherFailure, bystanderLandedAt } = mending;
  const after = witnesses.filter((each) => holds(each, at));
  const before = witnesses.filter((each) => each.at < (bystanderLandedAt ?? -Infinity));
  return isKnownRevert || isForOtherFailure || after.length > 0 ? [...before, ...after] : [];
}

/** The branch's builds before this time lack the change. Until its merge, all of them do. */
function firstBuiltAt({
  change: { mergedAt },
  report,
  thread,
  firstSuspectedAt,
}: Scene): number | null {
  if (report.premerge) return Math.min(report.at, mergedAt ?? Infinity);
  // A build that lists the pull request held it, whatever time of merging an import gives.
  return thread && mergedAt !== null ? Math.min(mergedAt, firstSuspectedAt ?? Infinity) : mergedAt;
}

function isRecurrence(sightings: Sighting[], scene: Scene): boolean {
  if (new Set(sightings.map(({ buildUrl }) => buildUrl)).size < ENOUGH_BUILDS) return false;
  // One burst of sightings that ended well before the merge was a breakage, and it was mended.
  const times = sightings.map(({ at }) => at).sort((a, b) => a - b);
  const [first, last] = [Math.min(...times), Math.max(...times)];
  if (last - first >= SLOWEST_BUILD / 2 && !followsCulprit(times, scene)) return true;
  // So was one that a pull request's base is free of.
  if (scene.report.premerge && scene.course?.range.isWhole) return false;
  return (firstBuiltAt(scene) ?? Infinity) - last < SLOWEST_BUILD;
}

/**
 * However long a burst lasts, it is one breakage if it began with a change that was blamed, or with
 * a record of unknown commits. A nightly builder leaves gaps, but none as long as the silence since.
 */
function followsCulprit(times: number[], scene: Scene): boolean {
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const mayHoldCulprit = ({ blamed, suspected, isWitness, thread }: Sighting) =>
    blamed || (thread.type === "build" && !suspected && !isWitness);
  const culprit = scene.incident?.sightings.findLast(
    (each) => each.at <= first && mayHoldCulprit(each),
  );
  const longestGap = Math.max(SLOWEST_BUILD, (firstBuiltAt(scene) ?? scene.report.at) - last);
  return (
    culprit !== undefined &&
    times.every((at, index) => at - (times[index - 1] ?? culprit.at) < longestGap)
  );
}
