import type { Aspect, Feature } from "../history/features.js";
import type { Incident } from "../history/incident.js";
import { lastSeen, type Similar } from "../history/similar.js";
import type { Term } from "../history/terms.js";
import { code, md, own, type Phrase } from "./markdown.js";
import { counted, date, describeOutcome, listed, threadLink } from "./words.js";

/** "PR 7 (2026-03-01): the same failure, on `a` (`worker-1`); reverted in PR 9." */
export function describeSimilar(similar: Similar): Phrase {
  return md`${threadLink(similar.thread)} (${date(lastSeen(similar))}): ${describeMatch(similar)}`;
}

/** What matched, how often, where, and how it ended. */
export function describeMatch(similar: Similar): Phrase {
  const { thread, match, sightings, outcomes } = similar;
  const what = match === "same" ? md`the same failure` : describeLikeness(similar);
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

function describeLikeness({ shared, terms }: Similar): Phrase {
  const features = distinctAspects(shared).slice(0, 3).map(describeFeature);
  const text = terms.length > 0 && features.length < 2 ? [describeText(terms, shared)] : [];
  const all = [...features, ...text];
  return all.length > 0 ? listed(all) : md`the same kind of worker fault`;
}

function describeText(terms: Term[], shared: Feature[]): Phrase {
  if (terms[0]?.type === "addresses") return md`the same addresses in its stack`;
  const names = terms
    .filter(
      ({ type, text }) => type === "name" && !shared.some(({ label }) => label.includes(text)),
    )
    .slice(0, 2)
    .map(({ text }) => code(text));
  return names.length > 0 ? md`a similar log that also names ${listed(names)}` : md`a similar log`;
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
