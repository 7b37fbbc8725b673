import type { Feature } from "./features.js";
import type { NumberedTerm, Term } from "./terms.js";

/** An index is asked for this many incidents a feature or term. One that fills it is simply common. */
export const MOST_POSTINGS = 24;
/** The score at which two failures are related. */
export const RELATED_SCORE = 1;

const RARE = 3;
/** Sharing this part of the shorter text's weight is just enough to be related. */
const RELATED_OVERLAP = 0.18;
/** Added to a text's weight, so that two short texts need more than a word in common. */
const LEAST_WEIGHT = 4;

/** An entry of the index of features: this incident has this feature. */
export interface FeaturePosting {
  feature: string;
  incident: number;
}

/** An entry of the index of terms: this incident showed this term, first on this thread. */
export interface TermPosting {
  term: number;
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
  textScores: Map<number, number>;
}

export interface Candidate extends Likeness {
  incident: number;
}

export function toPostings(
  terms: NumberedTerm[],
): Pick<TermPosting, "term" | "weight" | "total">[] {
  const total = Math.round(100 * sum(terms.map(({ weight }) => weight)));
  return terms.map(({ id, weight }) => ({ term: id, weight: Math.round(100 * weight), total }));
}

/** Incidents that have enough in common with a failure, best first and newer among equals. */
export function rankRelated(
  [features, featurePostings]: [Feature[], FeaturePosting[]],
  [terms, termPostings]: [NumberedTerm[], TermPosting[]] = [[], []],
): Candidate[] {
  const candidates = new Map<number, Candidate>();
  const candidateFor = (incident: number) => {
    const blank = {
      incident,
      score: 0,
      shared: [],
      featureScore: 0,
      terms: [],
      textScores: new Map<number, number>(),
    };
    const candidate = candidates.get(incident) ?? blank;
    candidates.set(incident, candidate);
    return candidate;
  };
  for (const feature of features.toSorted((a, b) => b.weight - a.weight)) {
    const holders = featurePostings.filter((posting) => posting.feature === feature.key);
    for (const { incident } of holders) {
      const candidate = candidateFor(incident);
      candidate.score += feature.weight * Math.sqrt(RARE / Math.max(RARE, holders.length));
      candidate.featureScore = candidate.score;
      candidate.shared.push(feature);
    }
  }
  for (const [incident, shares] of shareTerms(terms, termPostings)) {
    const score = sum(shares.map((share) => share.score));
    if (score < RELATED_SCORE / 2) continue;
    const candidate = candidateFor(incident);
    candidate.score = combineScores(candidate.score, score);
    shares.sort((a, b) => b.score - a.score);
    candidate.terms = shares.map(({ term }) => term);
    for (const { thread, score: share } of shares)
      candidate.textScores.set(thread, share + (candidate.textScores.get(thread) ?? 0));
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
function shareTerms(terms: NumberedTerm[], postings: TermPosting[]) {
  const holders = new Map<number, TermPosting[]>();
  for (const posting of postings) append(holders, posting.term, posting);
  const own = terms.map((term) => {
    const held = holders.get(term.id) ?? [];
    return { term, held, rarity: rarityOf(held.length) };
  });
  const ownTotal = sum(own.map(({ term, rarity }) => term.weight * rarity));

  const shares = new Map<number, { term: Term; thread: number; score: number }[]>();
  for (const { term, held, rarity } of own) {
    for (const { incident, thread, weight, total } of held) {
      const shorter = Math.min(ownTotal, total / 100) + LEAST_WEIGHT;
      const overlap = (rarity * Math.sqrt((term.weight * weight) / 100)) / shorter;
      append(shares, incident, { term, thread, score: overlap / RELATED_OVERLAP });
    }
  }
  return shares;
}

/** Inverse document frequency: 1 for a term of up to three incidents, and near 0 for a common one. */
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
