import type { Feature } from "./features.js";
import type { NumberedTerm, Term } from "./terms.js";

/** A feature or term that this many incidents have is simply common. Such a term counts for nothing. */
export const MOST_POSTINGS = 24;
/** The score at which two failures are related. */
export const RELATED_SCORE = 1;

const RARE = 3;
/** Sharing this part of the shorter text's weight is just enough to be related. */
const RELATED_OVERLAP = 0.18;
/** Added to a text's weight, so that two short texts need more than a word in common. */
const LEAST_WEIGHT = 4;
const NO_SCORES: Likeness["textScores"] = new Map();

/** A feature or a term, with the latest incidents that have it. */
export interface Held<Key, Holder> {
  key: Key;
  holders: Holder[];
}

/** An entry of the index of terms: this incident showed the term, first on this thread. */
export interface TermPosting {
  incident: number;
  thread: number;
  /** The term's weight there, and that of all terms there, in hundredths. */
  weight: number;
  total: number;
}

/** What an incident has in common with a failure. */
export interface Likeness {
  /** Of the features and the text together. */
  score: number;
  /** Weightiest first. */
  shared: Feature[];
  /** The part of the score that the features would have alone. */
  featureScore: number;
  /** Rarest and weightiest first. Empty unless the texts are much alike. */
  terms: Term[];
  /** What the terms score, by the thread on which the incident first showed each. */
  textScores: ReadonlyMap<number, number>;
}

export interface Candidate extends Likeness {
  incident: number;
}

export function toPostings(terms: NumberedTerm[]) {
  const total = Math.round(100 * sum(terms.map(({ weight }) => weight)));
  return terms.map(({ id, weight }) => ({ term: id, weight: Math.round(100 * weight), total }));
}

/** Incidents that have enough in common with a failure, best first and newer among equals. */
export function rankRelated(
  features: Held<Feature, number>[],
  terms: Held<Term, TermPosting>[],
): Candidate[] {
  const candidates = new Map<number, Candidate>();
  const candidateFor = (incident: number) => {
    const known = candidates.get(incident);
    if (known) return known;
    const added: Candidate = {
      incident,
      score: 0,
      shared: [],
      featureScore: 0,
      terms: [],
      textScores: NO_SCORES,
    };
    candidates.set(incident, added);
    return added;
  };
  const weightiestFirst = features.toSorted((a, b) => b.key.weight - a.key.weight);
  for (const { key: feature, holders } of weightiestFirst) {
    const score = feature.weight * Math.sqrt(RARE / Math.max(RARE, holders.length));
    for (const incident of holders) {
      const candidate = candidateFor(incident);
      candidate.score += score;
      candidate.featureScore = candidate.score;
      candidate.shared.push(feature);
    }
  }
  for (const [incident, shares] of shareTerms(terms)) {
    const score = sum(shares.map((share) => share.score));
    if (score < RELATED_SCORE / 2) continue;
    const candidate = candidateFor(incident);
    candidate.score = combineScores(candidate.score, score);
    shares.sort((a, b) => b.score - a.score);
    candidate.terms = shares.map(({ term }) => term);
    const textScores = new Map<number, number>();
    for (const { thread, score: share } of shares)
      textScores.set(thread, share + (textScores.get(thread) ?? 0));
    candidate.textScores = textScores;
  }
  return [...candidates.values()]
    .filter((candidate) => candidate.score >= RELATED_SCORE)
    .sort((a, b) => b.score - a.score || b.incident - a.incident);
}

/** Features are drawn from the same text, so the weaker measure counts by half. */
export function combineScores(ofFeatures: number, ofText: number): number {
  return Math.max(ofFeatures, ofText) + Math.min(ofFeatures, ofText) / 2;
}

/**
 * What each shared term adds to an incident's score. It is measured against the shorter of the two
 * texts, so that a quoted fragment matches the whole log.
 */
function shareTerms(terms: Held<Term, TermPosting>[]) {
  const ownTotal = sum(terms.map(({ key, holders }) => key.weight * rarityOf(holders.length)));
  const shares = new Map<number, { term: Term; thread: number; score: number }[]>();
  for (const { key: term, holders } of terms) {
    const rarity = rarityOf(holders.length);
    for (const { incident, thread, weight, total } of holders) {
      const shorter = Math.min(ownTotal, total / 100) + LEAST_WEIGHT;
      const overlap = (rarity * Math.sqrt((term.weight * weight) / 100)) / shorter;
      append(shares, incident, { term, thread, score: overlap / RELATED_OVERLAP });
    }
  }
  return shares;
}

/** Inverse document frequency: 1 for a term of up to three incidents, and near 0 for one that is all but common. */
function rarityOf(holders: number): number {
  const common = MOST_POSTINGS + 1;
  return Math.log(common / Math.max(RARE, holders)) / Math.log(common / RARE);
}

function append<Value>(lists: Map<number, Value[]>, key: number, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
