import { DAY, type Incident, type Outcome, type Sighting, type Thread } from "./incident.js";

/** What ended an incident, and on which thread. */
export interface Resolution extends Outcome {
  thread: number | null;
}

/** Slow builders go on showing a failure for about this long after it was mended. */
export const SLOWEST_BUILD = DAY;

export function isMended(thread: Thread): boolean {
  return thread.outcomes.some(({ kind }) => kind === "reverted" || kind === "fixed");
}

/**
 * Each time that the incident ended, oldest first. A pull request may be reverted or fixed for
 * another fault, so that ends the incident only if the pull request can have caused it.
 */
export function resolutionsOf(incident: Incident): Resolution[] {
  const resolutions = fixesNamedInMarks(incident);
  const visited = new Set<number>();
  let outbreak: Sighting | undefined;
  for (const sighting of incident.sightings) {
    const { thread, threadId, at, followsGap } = sighting;
    const hasEnded = !outbreak || endsBetween(resolutions, outbreak.at, at);
    if (hasEnded && !followsGap && !isStraggler(sighting, resolutions)) outbreak = sighting;

    const ending = endingOf(thread);
    if (!ending || visited.has(threadId)) continue;
    visited.add(threadId);
    if (thread.type === "issue" || mayBeCulprit(sighting, outbreak, incident))
      resolutions.push({ ...ending, thread: thread.number });
  }
  return resolutions.sort((a, b) => a.at - b.at);
}

export function endsBetween(resolutions: Resolution[], from: number, to: number): boolean {
  return resolutions.some(({ at }) => at >= from && at <= to);
}

/** The sightings before `time` that nothing had ended by `until`. */
export function standingSightings(incident: Incident, time: number, until = time): Sighting[] {
  const resolutions = resolutionsOf(incident);
  return incident.sightings.filter(
    (sighting) =>
      sighting.at <= time &&
      !endsBetween(resolutions, sighting.at, until) &&
      !isStraggler(sighting, resolutions),
  );
}

/** Whether the failure showed again in a build that held the revert or the fix. */
export function hasRecurred(resolution: Resolution, { sightings }: Incident): boolean {
  return sightings.some(
    (sighting) => sighting.at > resolution.at && !isStraggler(sighting, [resolution]),
  );
}

/** A report that came after a resolution, from a build of a revision before it. */
function isStraggler({ at, thread, mergedAt }: Sighting, resolutions: Resolution[]): boolean {
  return resolutions.some((resolution) => {
    if (at <= resolution.at) return false;
    if (thread.number !== null && thread.number === resolution.thread) return true;
    return mergedAt === null ? at - resolution.at < SLOWEST_BUILD : mergedAt < resolution.at;
  });
}

/** `outbreak` is the first sighting since the incident last ended. */
function mayBeCulprit(sighting: Sighting, outbreak: Sighting | undefined, incident: Incident) {
  const { threadId, at, mergedAt } = sighting;
  const own = incident.sightings.filter((each) => each.threadId === threadId);
  if (own.some(({ blamed }) => blamed)) return true;
  // No revert frees a disk.
  if (incident.isWorkerFault) return false;
  if (own.some(({ suspected }) => suspected)) return true;
  if (!outbreak) return false;

  const isEarly = (time: number) => time >= outbreak.at && time - outbreak.at < SLOWEST_BUILD;
  if (incident.sightings.some((each) => each.blamed && isEarly(each.at))) return false;
  // A fast builder may report a later change before a slow one reports the culprit.
  return sighting === outbreak || (isEarly(at) && (mergedAt ?? 0) <= outbreak.at);
}

function fixesNamedInMarks({ marks }: Incident): Resolution[] {
  return marks.flatMap(({ kind, other, at, number: thread }): Resolution[] => {
    if (kind !== "fixed-by" || !other) return [];
    const { number: byNumber, commit: byCommit = null, url } = other;
    return [{ kind: "fixed", at, byNumber, byCommit, url, thread }];
  });
}

function endingOf({ outcomes }: Thread): Outcome | undefined {
  return (
    outcomes.find(({ kind }) => kind === "reverted" || kind === "fixed") ??
    outcomes.find(({ kind }) => kind === "closed")
  );
}
