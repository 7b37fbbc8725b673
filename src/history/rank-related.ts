import type { Feature } from "./features.js";

/** The index is asked for this many incidents a feature. One that fills it is simply common. */
export const POSTINGS_PER_FEATURE = 24;

const RARE = 3;
const RELATED_SCORE = 1;

/** An entry of the index: this incident has this feature. */
export interface Posting {
  feature: string;
  incident: number;
}

export interface Candidate {
  incident: number;
  score: number;
  /** Weightiest first. */
  shared: Feature[];
}

/** Incidents that have enough in common with the features, best first and newer among equals. */
export function rankRelated(features: Feature[], postings: Posting[]): Candidate[] {
  const candidates = new Map<number, Candidate>();
  for (const feature of features.toSorted((a, b) => b.weight - a.weight)) {
    const holders = postings.filter((posting) => posting.feature === feature.key);
    const rarity = Math.sqrt(RARE / Math.max(RARE, holders.length));
    for (const { incident } of holders) {
      const candidate = candidates.get(incident) ?? { incident, score: 0, shared: [] };
      candidate.score += feature.weight * rarity;
      candidate.shared.push(feature);
      candidates.set(incident, candidate);
    }
  }
  return [...candidates.values()]
    .filter((candidate) => candidate.score >= RELATED_SCORE)
    .sort((a, b) => b.score - a.score || b.incident - a.incident);
}
