import type { Diff } from "../change.js";
import { isBuildFile } from "../match-path.js";
import { linkArea } from "./edits-area.js";
import { linkBuild } from "./edits-build.js";
import { linkFiles, linkFunctions, type LineTrace } from "./edits-code.js";
import { linkPass } from "./edits-pass.js";
import { linkText } from "./edits-text.js";
import { readClues, type Clues } from "./read-clues.js";
import { findEdits, readEdits, type Edits } from "./read-edits.js";
import { isStrong, pathOf, type Link, type Observation, type Signal } from "./signal.js";

/** Every link of a change to a failure, by the two independent things that a link can rest on. */
export interface FoundLinks {
  /** Where the failure is. */
  place: Link[];
  /** What the error says. */
  text: Link[];
}

/** The signals of one change, most telling first. No two of them rest on the same fact. */
export function measure(change: Diff, observation: Observation): Signal[] {
  return chooseSignals(findLinks(change, observation));
}

export function findLinks(
  change: Diff,
  observation: Observation,
  trace?: LineTrace,
  tracedClues?: Clues,
): FoundLinks {
  if (change.files.length === 0) return { place: [], text: [] };
  const clues = tracedClues ?? readClues(observation);
  const edits = readEdits(change);
  const place = [
    ...linkFiles(edits, clues, observation, trace),
    ...linkFunctions(edits, clues),
    ...linkPass(edits, observation.failure),
    ...linkArea(edits, clues, observation),
  ];
  return {
    place: leavesSymbolAlone(edits, clues, observation) ? place.map(halveUnlessOfBuild) : place,
    text: [
      ...linkText(edits, clues, observation),
      ...linkBuild(edits, { ...observation.failure, message: clues.wording }, clues.text),
    ],
  };
}

/** A linker names the code that uses a symbol, but the fault is mostly in how that is defined or built. */
function leavesSymbolAlone(edits: Edits, { subjects }: Clues, { failure }: Observation): boolean {
  if (failure.kind !== "link-error" || subjects.length === 0) return false;
  return subjects.every((name) => findEdits(name, edits).length === 0);
}

function halveUnlessOfBuild(link: Link): Link {
  return isBuildFile(pathOf(link.signal)) ? link : { ...link, value: link.value / 2 };
}

/** At most one signal of each sort counts, so that one fact is not counted twice. */
export function chooseSignals(links: FoundLinks): Signal[] {
  const [place, text] = [choosePlace(links.place), chooseBest(links.text)];
  if (!place || !text) return [place, text].filter((signal) => signal !== undefined);
  if ("edit" in place && "edit" in text && place.edit === text.edit) return [place];
  if (text.rule === "removes-build-input" && pathOf(place) === pathOf(text)) return [text];
  // A name that is also the file's says again that this is the file.
  const repeatsPath =
    "name" in text && pathOf(place).toLowerCase().includes(text.name.toLowerCase());
  if (repeatsPath && !isStrong(text)) return [place];
  return isStrong(text) && !isStrong(place) ? [text, place] : [place, text];
}

/** A check's location is its test, so that is one fact, and best told as the test. */
function choosePlace(links: Link[]): Signal | undefined {
  const best = chooseBest(links);
  const test = links.find(({ signal }) => signal.rule === "edits-test")?.signal;
  return test && best && pathOf(best) === pathOf(test) ? test : best;
}

function chooseBest(links: Link[]): Signal | undefined {
  const bonus = {
    quote: 2,
    message: 2,
    removal: 2,
    nearness: 1,
    file: 1,
    name: 1,
    tested: 0,
    area: 0,
  };
  const worth = ({ signal, measure, value }: Link) =>
    (isStrong(signal) ? 10 : 0) + bonus[measure] + value;
  return links.toSorted((a, b) => worth(b) - worth(a))[0]?.signal;
}
