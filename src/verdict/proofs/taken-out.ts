// When the earlier attempts at a change left the branch. Only the builds since then lack them all.
import { DAY, type Outcome, type OutcomeOf } from "../../history/incident.js";
import { subjectsOf } from "../../history/subjects.js";
import { reportedPart } from "../age.js";
import { hadDetailsOf } from "../known.js";
import { codeOf, sharesCode } from "../mends.js";
import type { Scene } from "../scene.js";
import { ENOUGH_BUILDS, holds, lacksChange } from "./recurs.js";

/** An earlier change that this one may land again. */
export interface Attempt {
  /** When it was reverted. Infinity if that is not known. */
  outAt: number;
}

export const MAY_BE_IN: Attempt = { outAt: Infinity };

/** A revert may need a second one, and a builder may keep what the reverted change had built. */
const SETTLING = DAY / 2;

/** Each failing test also failed like this in two builds from well after that time, without the change. */
export function hasOutlasted(time: number, scene: Scene): boolean {
  const { incident, failure } = scene;
  const since = (incident?.sightings ?? []).filter(
    (each) =>
      each.isWitness &&
      holds(each, time + SETTLING) &&
      lacksChange(each, scene) &&
      hadDetailsOf(failure, each) &&
      subjectsOf(failure).every((subject) => each.subjects.includes(subject)),
  );
  return new Set(since.flatMap(({ buildUrl }) => buildUrl ?? [])).size >= ENOUGH_BUILDS;
}

/** The pull requests that the change says it lands again, and the other relands of those. */
export function namedAttempts(scene: Scene): Attempt[] {
  const { relands } = scene.change;
  if (relands.length === 0) return [MAY_BE_IN];
  const earlier = (scene.reversals ?? []).filter((each) => isBeforeChange(each, scene));
  return relands.map((number) => {
    const own = earlier.filter((each) => each.number === number);
    const others = own.filter(({ kind }) => kind === "relanded");
    const isOfReland = (each: OutcomeOf) => others.some((reland) => isAboutDoer(each, reland));
    const last = [...own, ...earlier.filter(isOfReland)].sort((a, b) => a.at - b.at).at(-1);
    return last?.kind === "reverted" ? { outAt: last.at } : MAY_BE_IN;
  });
}

function isAboutDoer({ number, commit }: OutcomeOf, { byNumber, byCommit }: Outcome): boolean {
  if (number !== null && number === byNumber) return true;
  return commit !== null && byCommit?.startsWith(commit) === true;
}

/**
 * The reverts since the failure began, of whose files the change edits at least half. A race seldom
 * shows in the build that brings it in, so its culprit may be reverted without ever being a suspect.
 */
export function revertsOfItsFiles(scene: Scene): Attempt[] {
  const { incident, change, reversals = [] } = scene;
  const [first] = incident ? reportedPart(incident).sightings : [];
  const isEdited = (file: { path: string }) =>
    sharesCode({ files: [file], filesComplete: true }, change);
  return reversals.flatMap((revert) => {
    const isOlder = first !== undefined && holds(first, revert.at);
    if (!revert.paths || isOlder || !isBeforeChange(revert, scene)) return [];
    const { files } = codeOf({
      files: revert.paths.map((path) => ({ path })),
      filesComplete: true,
    });
    return files.filter(isEdited).length * 2 >= files.length ? { outAt: revert.at } : [];
  });
}

/** The change may be that very revert, and then lands nothing again. */
export function isBeforeChange(
  revert: Omit<Outcome, "url">,
  { change, number, sha }: Scene,
): boolean {
  const isItself =
    (number !== null && revert.byNumber === number) || (sha !== null && revert.byCommit === sha);
  return !isItself && revert.at <= (change.mergedAt ?? Infinity);
}
