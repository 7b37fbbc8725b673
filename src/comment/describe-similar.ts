import type { Aspect, Feature } from "../history/features.js";
import type { Incident } from "../history/incident.js";
import { lastSeen, type Similar } from "../history/similar.js";
import { code, md, own, type Phrase } from "./markdown.js";
import { counted, date, describeOutcome, listed, threadLink } from "./words.js";

/** "PR 7 (2026-03-01): the same failure, on `a` (`worker-1`); reverted in PR 9." */
export function describeSimilar(similar: Similar): Phrase {
  return md`${threadLink(similar.thread)} (${date(lastSeen(similar))}): ${describeMatch(similar)}`;
}

/** What matched, how often, where, and how it ended. */
export function describeMatch({ thread, match, shared, sightings, outcomes }: Similar): Phrase {
  const what =
    match === "same"
      ? md`the same failure`
      : shared.length === 0
        ? md`the same kind of worker fault`
        : listed(distinctAspects(shared).slice(0, 3).map(describeFeature));
  const places = new Map(
    sightings.flatMap(({ builder, worker }) => {
      if (builder === null) return [];
      const place = worker === null ? code(builder) : md`${code(builder)} (${code(worker)})`;
      return [[`${builder} ${worker ?? ""}`, place] as const];
    }),
  );
  const times = sightings.length > 1 ? md`, ${sightings.length} times` : md``;
  const where = places.size > 0 ? md`, on ${listed([...places.values()], 2)}` : md``;
  const isPasted = thread.type === "pull" && sightings.every(({ source }) => source === "person");
  const ending = outcomes.length > 0 ? md`; ${listed(outcomes.map(describeOutcome))}` : md``;
  return md`${what}${times}${where}${own(isPasted ? ", in a pasted log" : "")}${ending}.`;
}

/** For an incident that has more sightings than the comment lists. */
export function describeTotal({ sightings, isTruncated }: Incident): Phrase {
  const threads = new Set(sightings.map(({ thread }) => thread.url));
  const builders = new Set(sightings.flatMap(({ builder }) => builder ?? []));
  const where = builders.size > 0 ? md`, from ${counted(builders.size, "builder")}` : md``;
  const since = date(sightings[0]?.at ?? 0);
  return md`${own(isTruncated ? "more than " : "")}${counted(sightings.length, "time")} since ${since}, on ${counted(threads.size, "thread")}${where}`;
}

function distinctAspects(shared: Feature[]): Feature[] {
  const has = (aspect: Aspect) => shared.some((feature) => feature.aspect === aspect);
  return shared.filter(
    (feature) =>
      shared.find(({ aspect }) => aspect === feature.aspect) === feature &&
      !(feature.aspect === "wording" && has("message")) &&
      !(feature.aspect === "directory" && has("test")),
  );
}

function describeFeature({ aspect, label }: Feature): Phrase {
  if (aspect === "message") return md`the same message`;
  if (aspect === "wording") return md`a similar message`;
  if (aspect === "directory") return md`a test in ${code(label)}`;
  return md`the same ${own(aspect)} ${code(label)}`;
}
