import type { Incident, Outcome, Sighting, Thread } from "./incident.js";

/** What ended an incident, and on which thread. */
export interface Resolution extends Outcome {
  thread: number | null;
}

export function isMended(thread: Thread): boolean {
  return thread.outcomes.some(({ kind }) => kind === "reverted" || kind === "fixed");
}

/**
 * Each time that the incident ended, oldest first. A pull request is reverted or fixed for its own
 * faults, so that ends an incident only if the incident began there.
 */
export function resolutionsOf({ sightings, marks }: Pick<Incident, "sightings" | "marks">) {
  const resolutions = marks.flatMap(({ kind, other, at, number }): Resolution[] =>
    kind === "fixed-by" && other
      ? [
          {
            kind: "fixed",
            at,
            byNumber: other.number,
            byCommit: null,
            url: other.url,
            thread: number,
          },
        ]
      : [],
  );
  const visited = new Set<number | null>();
  let previous: Sighting | undefined;
  for (const sighting of sightings) {
    const { thread } = sighting;
    const beginsHere = !previous || endsBetween(resolutions, previous.at, sighting.at);
    const ending = endingOf(thread);
    if (ending && !visited.has(thread.number) && (beginsHere || thread.type === "issue")) {
      resolutions.push({ ...ending, thread: thread.number });
    }
    visited.add(thread.number);
    previous = sighting;
  }
  return resolutions.sort((a, b) => a.at - b.at);
}

export function endsBetween(resolutions: Resolution[], from: number, to: number): boolean {
  return resolutions.some(({ at }) => at >= from && at <= to);
}

/** The sightings before `time` that nothing has ended since. */
export function standingSightings(incident: Incident, time: number): Sighting[] {
  const resolutions = resolutionsOf(incident);
  return incident.sightings.filter(({ at }) => at <= time && !endsBetween(resolutions, at, time));
}

function endingOf({ outcomes }: Thread): Outcome | undefined {
  return (
    outcomes.find(({ kind }) => kind === "reverted" || kind === "fixed") ??
    outcomes.find(({ kind }) => kind === "closed")
  );
}
