import { chooseSignals, findLinks } from "./signals/measure.js";
import { readClues } from "./signals/read-clues.js";
import { readEdits } from "./signals/read-edits.js";
import type { Link, Observation, Signal } from "./signals/signal.js";
import { compareTexts, pathsOf, termsOfEdits, termsOfText } from "./signals/similarity.js";
import type { Commit } from "./timeline.js";

/** `npm run eval:weights` chooses these, and docs/suspects.md says what each one measures. */
export const WEIGHTS = {
  file: 3,
  nearness: 2,
  quote: 3,
  name: 3,
  message: 3,
  area: 2,
  patchText: 3,
  titleText: 1,
  size: 1,
  /** The score of "none of them". */
  nobody: 3.3,
};

export type Weights = typeof WEIGHTS;
export type Measures = Record<Exclude<keyof Weights, "nobody">, number>;

/** A suspect is clearly first when it has this share of the odds, with "none of them" counted. */
const CLEAR_SHARE = 0.7;

export interface Ranked {
  commit: Commit;
  signals: Signal[];
  /** Higher is likelier. It orders suspects, and is never shown. */
  score: number;
}

export interface Ranking {
  /** Likeliest first. */
  suspects: Ranked[];
  /** The suspect that is clearly first, on a signal that the others lack. */
  leader: Ranked | null;
}

/** A suspect before any weight is applied. */
export interface Measured extends Omit<Ranked, "score"> {
  measures: Measures;
  /** Whether it has a link to the failure that the other suspects are known to lack. */
  hasOwnLink: boolean;
}

/** Orders the commits of a range by how likely each is to have caused a failure. */
export function rank(commits: Commit[], observation: Observation): Ranking {
  return weighSuspects(measureSuspects(commits, observation), WEIGHTS);
}

export function measureSuspects(commits: Commit[], observation: Observation): Measured[] {
  const suspects = commits.map((commit) => {
    const found = findLinks(commit, observation);
    const links = [...found.place, ...found.text];
    return { commit, links, signals: chooseSignals(found), edits: readEdits(commit) };
  });
  const holders = new Map<string, number>();
  for (const { links } of suspects) {
    for (const fact of new Set(links.map((link) => link.fact)))
      holders.set(fact, (holders.get(fact) ?? 0) + 1);
  }
  const { text } = readClues(observation);
  const patchTexts = compareTexts(
    text,
    suspects.map(({ edits }) => termsOfEdits(edits)),
  );
  const titleTexts = compareTexts(
    text,
    suspects.map(({ commit, edits }) => termsOfText(`${titleOf(commit)}\n${pathsOf(edits)}`)),
  );
  const unread = commits.filter(({ filesComplete }) => !filesComplete);

  return suspects.map(({ commit, links, signals, edits }, index) => {
    // A link that several suspects share says less about each.
    const best = (measure: Link["measure"]) =>
      links
        .filter((link) => link.measure === measure)
        .reduce((most, l) => Math.max(most, l.value / Math.sqrt(holders.get(l.fact) ?? 1)), 0);
    // A commit whose files are unknown may share any link but the writing of the failing line.
    const areOthersRead = unread.every((other) => other === commit);
    const isOwn = ({ fact, measure }: Link) =>
      holders.get(fact) === 1 && (areOthersRead || measure === "quote" || measure === "message");
    const measures = {
      file: best("file"),
      nearness: best("nearness"),
      quote: best("quote"),
      name: best("name"),
      message: best("message"),
      area: best("area"),
      patchText: patchTexts[index] ?? 0,
      titleText: titleTexts[index] ?? 0,
      size: Math.min(1, Math.log10(1 + edits.size) / 3),
    };
    return { commit, signals, measures, hasOwnLink: links.some(isOwn) };
  });
}

function titleOf({ message }: Commit): string {
  return message.split("\n", 1)[0] ?? "";
}

/** A score is the logarithm of a suspect's share of the odds, so two failures' scores compare. */
export function weighSuspects(measured: Measured[], weights: Weights): Ranking {
  const sums = measured.map(({ measures }) => weigh(measures, weights));
  const total = sums.reduce((odds, sum) => odds + Math.exp(sum), Math.exp(weights.nobody));
  const suspects = measured
    .map(({ commit, signals }, index) => {
      return { commit, signals, score: (sums[index] ?? 0) - Math.log(total) };
    })
    .sort((a, b) => b.score - a.score);
  const [first] = suspects;
  const hasOwnLink = measured.find(({ commit }) => commit === first?.commit)?.hasOwnLink;
  const isClear = first && hasOwnLink && Math.exp(first.score) >= CLEAR_SHARE;
  return { suspects, leader: isClear ? first : null };
}

export function weigh(measures: Measures, weights: Weights): number {
  const names = Object.keys(measures) as (keyof Measures)[];
  return names.reduce((sum, name) => sum + measures[name] * weights[name], 0);
}
