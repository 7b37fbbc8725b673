// When the earlier attempts at a change left the branch. Only the builds since then lack them all.
import { isBackportTitle } from "../../history/claims.js";
import { DAY, type Outcome, type OutcomeOf, type Sighting } from "../../history/incident.js";
import { subjectsOf } from "../../history/subjects.js";
import { reportedPart } from "../age.js";
import { hadDetailsOf } from "../known.js";
import { codeOf } from "../mends.js";
import type { Scene } from "../scene.js";
import { ENOUGH_BUILDS, holds, lacksChange } from "./recurs.js";

/** A pull request or a commit. A message may name either, and a commit by the start of its SHA. */
export interface Landing {
  number: number | null;
  sha: string | null;
}

/** An earlier change that this one may land again, or the revert of one. */
export interface Attempt extends Landing {
  /** When it landed, if it is a revert. */
  revertsAt?: number;
}

export const UNKNOWN_ATTEMPT: Attempt = { number: null, sha: null };

/** A revert may need a second one, and a builder may keep what the reverted change had built. */
const SETTLING = DAY / 2;
/** A flake hits this many builders at once by chance. */
const FEW_BUILDERS = 2;

/** Each failing test also failed like this in two builds from well after the attempts were taken out. */
export function hasOutlasted(attempts: Attempt[], scene: Scene): boolean {
  const { incident, failure } = scene;
  const outAt = Math.max(...attempts.map((attempt) => takenOutAt(attempt, scene)));
  const since = (incident?.sightings ?? []).filter(
    (each) =>
      each.isWitness &&
      holds(each, outAt + SETTLING) &&
      // Another branch may not have the revert.
      !isBackportTitle(each.thread.title ?? "") &&
      lacksChange(each, scene) &&
      hadDetailsOf(failure, each) &&
      subjectsOf(failure).every((subject) => each.subjects.includes(subject)),
  );
  return new Set(since.flatMap(({ buildUrl }) => buildUrl ?? [])).size >= ENOUGH_BUILDS;
}

/** Infinity if it may still be in, or may have made an old flake worse, which it would do again. */
function takenOutAt(attempt: Attempt, scene: Scene): number {
  const chain = follow(attempt, scene);
  const landings = chain.filter(({ revertsAt }) => revertsAt === undefined);
  if (landings.some((landing) => madeItWorse(landing, scene))) return Infinity;
  return chain.at(-1)?.revertsAt ?? Infinity;
}

/** An attempt with all its reverts and relands before the change. The latest comes last. */
function follow(attempt: Attempt, scene: Scene): Attempt[] {
  const reversals = reversalsBefore(scene);
  const reverted = reversals.filter((each) => isSame(attempt, doerOf(each))).map(subjectOf);
  const chain: Attempt[] = [...reverted, attempt];
  for (const reversal of reversals) {
    const subject = chain.findLast((each) => isSame(each, subjectOf(reversal)));
    if (!subject) continue;
    // To revert a revert is to land again.
    const takesOut = reversal.kind === "reverted" && subject.revertsAt === undefined;
    chain.push({ ...doerOf(reversal), ...(takesOut && { revertsAt: reversal.at }) });
  }
  return chain;
}

/** In the builds that brought it in, the failure did not act as a flake does. */
function madeItWorse(landing: Landing, { incident, pastSuspects = [] }: Scene): boolean {
  const ranges = pastSuspects.filter(({ commit }) => commit && isSame(landing, commit));
  const met = (incident ? reportedPart(incident).sightings : []).filter(
    ({ thread, threadId }: Sighting) =>
      isSame(landing, { number: thread.number, sha: null }) ||
      ranges.some((range) => range.threadId === threadId),
  );
  const builders = new Set(met.map(({ builder }) => builder));
  return builders.size > FEW_BUILDERS || met.some(({ isWitness }) => !isWitness);
}

/**
 * The reverts since the failure began, of whose files the change edits most, or one if it is known to
 * land something again. A race seldom shows in the build that brings it in, so its culprit may be
 * reverted without ever being a suspect.
 */
export function revertsOfItsFiles(scene: Scene, isReland: boolean): Attempt[] {
  const [first] = scene.incident ? reportedPart(scene.incident).sightings : [];
  const edited = new Set(scene.change.files.map(({ path }) => path));
  return reversalsBefore(scene).flatMap((revert) => {
    if (!revert.paths?.some((path) => edited.has(path))) return [];
    if (first && holds(first, revert.at)) return [];
    const { files } = codeOf({
      files: revert.paths.map((path) => ({ path })),
      filesComplete: true,
    });
    const shared = files.filter(({ path }) => edited.has(path)).length;
    if (shared <= (isReland ? 0 : files.length / 2)) return [];
    const attempt = { ...doerOf(revert), revertsAt: revert.at };
    // What another change has brought back, this one cannot.
    const isBack = !isReland && follow(attempt, scene).at(-1)?.revertsAt === undefined;
    return isBack ? [] : attempt;
  });
}

/** The change may be that very revert, and then lands nothing again. */
export function isBeforeChange(revert: Omit<Outcome, "url">, scene: Scene): boolean {
  return !isSame(scene, doerOf(revert)) && revert.at <= (scene.change.mergedAt ?? Infinity);
}

function reversalsBefore(scene: Scene): OutcomeOf[] {
  return (scene.reversals ?? []).filter((each) => isBeforeChange(each, scene));
}

function subjectOf({ number, commit }: OutcomeOf): Landing {
  return { number, sha: commit };
}

function doerOf({ byNumber, byCommit }: Omit<Outcome, "url">): Landing {
  return { number: byNumber, sha: byCommit };
}

function isSame(one: Landing, other: Landing): boolean {
  if (one.number !== null && one.number === other.number) return true;
  if (!one.sha || !other.sha) return false;
  return one.sha.startsWith(other.sha) || other.sha.startsWith(one.sha);
}
