import { findOvertaken, findRivalled, mayBeBrokenLater } from "./conflicts.js";
import { findReverted } from "./reverted.js";
import type { LineTrace } from "./signals/edits-code.js";
import { withFormerPaths } from "./signals/follow-moves.js";
import { chooseSignals, findLinks, type FoundLinks } from "./signals/measure.js";
import { readClues } from "./signals/read-clues.js";
import { readEdits } from "./signals/read-edits.js";
import { pathOf, type Link, type Observation, type Signal } from "./signals/signal.js";
import { compareTexts, termsOfEdits, termsOfTitle, withoutFolders } from "./signals/similarity.js";
import { titleOf, type Commit } from "./timeline.js";

/** `npm run eval` fits these, and docs/culprits.md says what each one measures. */
export const WEIGHTS = {
  file: 1.2,
  nearness: 1.1,
  quote: 2,
  name: 1.7,
  removal: 4,
  message: 4,
  tested: 2,
  area: 0.5,
  patchText: 2.7,
  titleText: 2,
  /** The score of "none of them". */
  nobody: 3.6,
};

export type Weights = typeof WEIGHTS;
export type Measures = Record<Exclude<keyof Weights, "nobody">, number>;

/**
 * To be clearly first, a suspect needs a share of the odds, with "none of them" counted, and a
 * multiple of the second's share.
 */
const CLEARLY_FIRST = {
  usually: { share: 0.6, lead: 4 },
  /** It edits within five lines of the error, or holds the name that the error is about. */
  close: { share: 0.45, lead: 4 },
  /** It alone edits the failing line, or removes the missing name when no other has a signal. */
  alone: { share: 0, lead: 2 },
};
/** In a range shorter than this, each commit starts out likelier against "none of them". */
const FEW_COMMITS = 5;
/** What is left of a link to code that was sound until another suspect met it. */
const OVERTAKEN = 0.25;

export interface Ranked {
  commit: Commit;
  signals: Signal[];
  /** Its share of the odds, from 0 to 1. It orders suspects, and is never shown. */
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

/**
 * Orders the commits of a range by how likely each is to have caused a failure. `holdsCulprit` says
 * that builds have all but ruled out "none of them".
 */
export function rank(commits: Commit[], observation: Observation, holdsCulprit = false): Ranking {
  const weights = holdsCulprit ? { ...WEIGHTS, nobody: 0 } : WEIGHTS;
  return weighSuspects(measureSuspects(commits, observation), weights);
}

export function measureSuspects(commits: Commit[], observation: Observation): Measured[] {
  const { text, area, isMissing, subjects } = readClues(observation);
  const traced = traceLinks(commits, observation);
  const linksOf = new Map(traced.map(({ commit, found }) => [commit, allOf(found)]));
  const reverted = findReverted(commits, isMissing ? subjects : [], linksOf);
  const suspects = traced.map(({ commit, found }) => {
    // What was undone counts for nothing. It keeps its signals, which stop it from being cleared.
    const left = reverted.left.get(commit);
    const edits = readEdits(left ?? commit);
    return {
      commit,
      signals: chooseSignals(found),
      links: allOf(left ? findLinks(left, observation) : found),
      patch: termsOfEdits(edits),
      title: termsOfTitle(left ? "" : titleOf(commit), edits),
    };
  });
  const overtaken = new Set([...findOvertaken(suspects), ...reverted.inPart, ...reverted.reliant]);
  const rivalled = findRivalled(suspects, overtaken);

  const holders = new Map<string, number>();
  for (const { links } of suspects) {
    for (const fact of new Set(links.map((link) => link.fact)))
      holders.set(fact, (holders.get(fact) ?? 0) + 1);
  }
  const queries = { patch: withoutFolders(text), title: text };
  const [patchTexts, titleTexts] = (["patch", "title"] as const).map((part) =>
    compareTexts(
      queries[part],
      suspects.map((suspect) => suspect[part]),
    ),
  );
  const unread = commits.filter(({ filesComplete }) => !filesComplete);

  return suspects.map(({ commit, links, signals }, index) => {
    const share = overtaken.has(commit) ? OVERTAKEN : 1;
    // A commit that is linked to few of the failing tests leaves the others unexplained.
    const tests = new Set(links.flatMap(({ signal }) => ("test" in signal ? signal.test : [])));
    const covered = tests.size / Math.max(1, area.tests.length);
    // A link that several suspects share says less about each.
    const worth = ({ value, fact, signal }: Link) =>
      share * value * Math.sqrt(("test" in signal ? covered : 1) / (holders.get(fact) ?? 1));
    const best = (measure: Link["measure"]) =>
      links.reduce((most, link) => Math.max(most, link.measure === measure ? worth(link) : 0), 0);
    const areOthersRead = unread.every((other) => other === commit);
    const isOwn = ({ fact, measure, signal }: Link) => {
      // To be beside the failing code singles nobody out.
      if (holders.get(fact) !== 1 || measure === "area") return false;
      // Nor does the name of a file that another suspect edited before it was moved.
      const isByPath = measure === "file" || measure === "tested";
      if (isByPath && (holders.get(`file ${pathOf(signal)}`) ?? 1) > 1) return false;
      // A commit whose files are unknown may share any link but the writing of the failing line.
      return areOthersRead || measure === "quote" || measure === "message";
    };
    const measures = {
      file: best("file"),
      nearness: best("nearness"),
      quote: best("quote"),
      name: best("name"),
      removal: best("removal"),
      message: best("message"),
      tested: best("tested"),
      area: best("area"),
      patchText: (patchTexts?.[index] ?? 0) * Math.sqrt(share),
      titleText: (titleTexts?.[index] ?? 0) * Math.sqrt(share),
    };
    const isContested =
      overtaken.has(commit) || mayBeBrokenLater(suspects, index) || rivalled.has(commit);
    return { commit, signals, measures, hasOwnLink: !isContested && links.some(isOwn) };
  });
}

/** The log speaks of the range's end, so its lines and paths are followed back from there. */
function traceLinks(commits: Commit[], observation: Observation) {
  const trace: LineTrace = new Map();
  let clues = readClues(observation);
  const traced = commits.toReversed().map((commit) => {
    const found = findLinks(commit, observation, trace, clues);
    clues = withFormerPaths(clues, readEdits(commit));
    return { commit, found };
  });
  return traced.reverse();
}

function allOf({ place, text }: FoundLinks): Link[] {
  return [...place, ...text];
}

/** A suspect's odds are e to the power of its weighted measures. */
export function weighSuspects(measured: Measured[], weights: Weights): Ranking {
  const odds = measured.map(({ measures }) => Math.exp(weigh(measures, weights)));
  const nobody = Math.exp(weights.nobody) * Math.min(1, measured.length / FEW_COMMITS);
  const total = odds.reduce((sum, each) => sum + each, nobody);
  const suspects = measured
    .map(({ commit, signals }, index) => ({ commit, signals, score: (odds[index] ?? 0) / total }))
    .sort((a, b) => b.score - a.score);
  const [first, second] = suspects;
  const own = measured.find(({ commit }) => commit === first?.commit);
  if (!first || !own?.hasOwnLink) return { suspects, leader: null };
  const hasRivals = suspects.some((each) => each !== first && each.signals.length > 0);
  const { share, lead } = barFor(own.measures, hasRivals);
  const isClear = first.score >= Math.max(share, lead * (second?.score ?? 0));
  return { suspects, leader: isClear ? first : null };
}

function barFor({ nearness, quote, name, removal }: Measures, hasRivals: boolean) {
  // A link that another suspect shares is worth less than 1.
  if (nearness === 1 || quote === 1 || (removal >= 0.5 && !hasRivals)) return CLEARLY_FIRST.alone;
  return nearness >= 0.5 || name >= 0.5 ? CLEARLY_FIRST.close : CLEARLY_FIRST.usually;
}

function weigh(measures: Measures, weights: Weights): number {
  const names = Object.keys(measures) as (keyof Measures)[];
  return names.reduce((sum, name) => sum + measures[name] * weights[name], 0);
}
