import { DAY, type Sighting, type Thread } from "../../history/incident.js";
import { isMended, standingSightings } from "../../history/resolutions.js";
import { subjectsOf } from "../../history/subjects.js";
import type { Rule } from "../evidence.js";
import { landedAt, type Scene } from "../scene.js";

const RECENT = 30 * DAY;
const ENOUGH_PULL_REQUESTS = 2;
const QUOTED_TITLE = /\b(?:re-?(?:land|apply|commit)|revert\W+revert)/i;

/** The same test or target failed in this very way on other people's innocent pull requests. */
export const recurs: Rule = (scene) => {
  const author = scene.author?.toLowerCase();
  if (author === undefined) return null;
  const witnesses = earlierSightings(scene).filter(
    ({ thread, source, suspected, at }) =>
      thread.type === "pull" &&
      source === "reporter" &&
      thread.author !== null &&
      thread.author.toLowerCase() !== author &&
      !suspected &&
      !isMended(thread) &&
      scene.report.at - at <= RECENT,
  );
  // One old flaky test must not excuse the others that failed with it.
  const perSubject = subjectsOf(scene.failure).map((subject) =>
    threadsOf(witnesses.filter(({ subjects }) => subjects.includes(subject))),
  );
  const [threads] = perSubject;
  const isCovered = perSubject.every(({ length }) => length >= ENOUGH_PULL_REQUESTS);
  // A rare flake that suddenly fails everywhere has been made worse.
  const newBuilders = buildersOf(scene).filter(
    (name) => !witnesses.some((w) => w.builder === name),
  );
  return threads && isCovered && newBuilders.length <= 1 ? { rule: "recurs", threads } : null;
};

/** The failure is older than the change, which may still have exposed it. */
export const seenEarlier: Rule = (scene) => {
  const subjects = subjectsOf(scene.failure);
  const sighting = earlierSightings(scene).findLast((earlier) => {
    if (!earlier.suspected) return true;
    // Many guilty changes trip one assertion: another's counts only while it may still be in.
    const isAlike = subjects.length === 0 || earlier.subjects.some((s) => subjects.includes(s));
    return isAlike && scene.report.at - earlier.at <= RECENT;
  });
  return sighting ? { rule: "seen-earlier", sighting } : null;
};

/** A build outlasts the gap between merges, so a guilty change's report may follow the next merge. */
export const blamedElsewhere: Rule = ({ incident, failure, report }) => {
  if (!incident || failure.generic) return null;
  const sighting = standingSightings(incident, report.at).find(
    ({ blamed, source, at }) =>
      blamed && source === "reporter" && at < report.at && report.at - at <= DAY,
  );
  return sighting ? { rule: "blamed-elsewhere", sighting } : null;
};

export const relands: Rule = ({ failure, incident, change, thread }) => {
  if (failure.generic || failure.workerFault) return null;
  const title = thread?.title ?? "";
  const original = incident?.sightings.find(
    ({ thread: { number, title: originalTitle }, source }) =>
      source === "reporter" &&
      (change.relands.includes(number) ||
        (QUOTED_TITLE.test(title) && originalTitle && title.includes(originalTitle))),
  );
  return original ? { rule: "relands", thread: original.thread } : null;
};

export const endedWithRevert: Rule = (scene) => {
  const { thread, failure, incident, report } = scene;
  const outcome = thread?.outcomes.find(({ kind }) => kind === "reverted");
  // These stop by themselves, and changes are reverted for many reasons.
  const comesAndGoes = failure.kind === "infrastructure" || failure.kind === "timeout";
  if (!outcome || failure.generic || comesAndGoes || !isNew(scene)) return null;
  // Slow builders go on reporting the reverted code for a while.
  const wentOn = (incident?.lastSeenAt ?? 0) > Math.max(outcome.at, report.at) + DAY;
  return wentOn ? null : { rule: "ended-with-revert", outcome };
};

export const severalBuilders: Rule = (scene) => {
  const { failure } = scene;
  if (failure.generic || failure.kind === "infrastructure" || !isNew(scene)) return null;
  const builders = buildersOf(scene);
  return builders.length > 1 ? { rule: "several-builders", builders } : null;
};

export function isNew(scene: Scene): boolean {
  return seenEarlier(scene) === null;
}

/** Of this very incident, from before the change landed, and not resolved since. */
function earlierSightings(scene: Scene): Sighting[] {
  if (!scene.incident || scene.failure.generic) return [];
  const landed = landedAt(scene);
  return standingSightings(scene.incident, scene.report.at).filter(({ at }) => at <= landed);
}

/** Those that showed the failure on this thread. */
function buildersOf({ failure, reports }: Scene): string[] {
  const builders = reports
    .filter(({ source }) => source === "reporter")
    .filter(({ failures }) => failures.some((each) => each.fingerprint === failure.fingerprint))
    .flatMap(({ header }) => header?.builder ?? []);
  return [...new Set(builders)];
}

function threadsOf(sightings: Sighting[]): Thread[] {
  return [...new Map(sightings.map(({ thread }) => [thread.number, thread])).values()].reverse();
}
