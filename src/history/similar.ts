import type { Feature } from "./features.js";
import type { Fingerprinted } from "./fingerprint.js";
import type { History, Incident, Outcome, RelatedIncident, Sighting, Thread } from "./incident.js";
import { combineScores, RELATED_SCORE } from "./rank-related.js";
import { resolutionsOf } from "./resolutions.js";
import type { Term } from "./terms.js";
import { testKey } from "./subjects.js";

/** An earlier thread that failed alike. */
export interface Similar {
  thread: Thread;
  match: "same" | "related";
  score: number;
  shared: Feature[];
  /** What the two logs' texts share, if they are much alike. */
  terms: Term[];
  /** On that thread, oldest first. */
  sightings: Sighting[];
  incident: Incident;
  /** What ended the incident there, then what followed, such as a reland. */
  outcomes: Outcome[];
}

const SAME_SCORE = 100;
/** No list of similar threads is longer. */
export const LONGEST_LIST = 15;

/** The threads of its own incident come first, and fill any list. */
export function crowdsOutRelated({ generic }: Fingerprinted, { sightings }: Incident): boolean {
  return !generic && new Set(sightings.map(({ thread }) => thread.url)).size >= LONGEST_LIST;
}

/** One entry a thread, best first. */
export function similarTo(failure: Fingerprinted, worker: string | null, history: History) {
  const related = history.related.flatMap(relatedThreads);
  const isJoined = history.own?.marks.some(({ kind }) => kind === "same-as") ?? false;
  const own = history.own && (isJoined || !failure.generic) ? byThread(history.own) : [];
  const same = own.map(({ thread, incident, sightings, outcomes }): Similar => {
    // Two full disks are one incident only on one worker.
    const isOnWorker = worker !== null && sightings.some((each) => each.worker === worker);
    const match = failure.workerFault && !isOnWorker && !isJoined ? "related" : "same";
    return {
      thread,
      incident,
      sightings,
      outcomes,
      match,
      score: SAME_SCORE,
      shared: [],
      terms: [],
    };
  });
  return bestPerThread([...same, ...related]);
}

/** How an incident ended says most; otherwise the latest sighting does. */
export function bestPerThread(entries: Similar[]): Similar[] {
  const ranked = entries.toSorted(
    (a, b) =>
      Number(b.match === "same") - Number(a.match === "same") ||
      b.score - a.score ||
      Number(b.outcomes.length > 0) - Number(a.outcomes.length > 0) ||
      lastSeen(b) - lastSeen(a),
  );
  const best = new Map<string, Similar>();
  for (const entry of ranked) {
    if (!best.has(entry.thread.url)) best.set(entry.thread.url, entry);
  }
  return [...best.values()];
}

export function lastSeen({ sightings }: Pick<Similar, "sightings">): number {
  return sightings.at(-1)?.at ?? 0;
}

function relatedThreads({ incident, isGeneric, ...likeness }: RelatedIncident): Similar[] {
  return byThread(incident).flatMap((entry): Similar[] => {
    const shared = likeness.shared.filter((feature) => holdsOn(entry.sightings, feature));
    const textScore = likeness.textScores.get(entry.sightings[0]?.threadId ?? 0) ?? 0;
    // A generic incident pools unrelated faults, so each of its threads is scored by its own text.
    const score = isGeneric ? combineScores(likeness.featureScore, textScore) : likeness.score;
    const terms = textScore > 0 ? likeness.terms : [];
    const isRelated = score >= RELATED_SCORE && shared.length + terms.length > 0;
    return isRelated ? [{ ...entry, match: "related", score, shared, terms }] : [];
  });
}

/** An incident may have hit another test on each thread. */
function holdsOn(sightings: Sighting[], { aspect, label }: Feature): boolean {
  const subjects = sightings.flatMap((sighting) => sighting.subjects);
  if (subjects.length === 0 || (aspect !== "test" && aspect !== "directory")) return true;
  const name = testKey(label);
  return subjects.some((subject) => subject.includes(name));
}

function byThread(incident: Incident): Omit<Similar, "match" | "score" | "shared" | "terms">[] {
  const resolutions = resolutionsOf(incident);
  const threads = new Map<string, { thread: Thread; sightings: Sighting[] }>();
  for (const sighting of incident.sightings) {
    const { thread } = sighting;
    const sightings = threads.get(thread.url)?.sightings ?? [];
    sightings.push(sighting);
    threads.set(thread.url, { thread, sightings });
  }
  return [...threads.values()].map(({ thread, sightings }) => {
    const endings = resolutions.filter((resolution) => resolution.thread === thread.number);
    const reland = thread.outcomes.filter(({ kind }) => kind === "relanded").slice(0, 1);
    return {
      thread,
      incident,
      sightings,
      outcomes: endings.length > 0 ? [...endings, ...reland] : [],
    };
  });
}
