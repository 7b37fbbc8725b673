import { measure } from "./signals/measure.js";
import { isStrong, type Observation, type Signal } from "./signals/signal.js";
import type { Commit } from "./timeline.js";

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

/** Orders the commits of a range by how likely each is to have caused a failure. */
export function rank(commits: Commit[], observation: Observation): Ranking {
  const suspects = commits
    .map((commit) => {
      const signals = measure(commit, observation);
      return { commit, signals, score: signals.length + signals.filter(isStrong).length };
    })
    .sort((a, b) => b.score - a.score);
  const [first, second] = suspects;
  const isClear = first !== undefined && first.score >= 2 && !second?.signals.some(isStrong);
  return { suspects, leader: isClear ? first : null };
}
