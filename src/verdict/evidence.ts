import type { Outcome, Sighting, Thread } from "../history/incident.js";
import type { Mark } from "../history/mark.js";
import type { WorkerFault } from "../log/failure.js";
import type { Signal } from "./signals/signal.js";
import type { Commit, OtherBuild } from "./timeline.js";

export const BLAMES = ["this-change", "not-this-change", "unclear"] as const;
export type Blame = (typeof BLAMES)[number];

export const URGENCY: Blame[] = ["this-change", "unclear", "not-this-change"];

/** A fact other than a signal that points towards the change. */
export type Accusation =
  | { rule: "only-commit"; lastGood: OtherBuild | null; others: number }
  | { rule: "fails-again"; build: OtherBuild }
  | { rule: "ranks-first"; commits: number }
  | { rule: "reported-alone" }
  | { rule: "several-builders"; builders: string[] }
  | { rule: "relands"; thread: Thread }
  | { rule: "passed-after-mending"; build: OtherBuild; commit: Commit; how: "reverted" | "fixed" }
  | { rule: "bisected"; failed: OtherBuild; passed: OtherBuild }
  | { rule: "ended-with-revert"; outcome: Outcome }
  | { rule: "said-caused"; mark: Mark };

/** A fact on which a proof of innocence can be built. */
export type Grounds =
  | { rule: "failed-earlier" | "passed-later"; build: OtherBuild }
  | { rule: "recurs"; threads: Thread[] }
  | { rule: "worker-failed"; fault: WorkerFault; worker: string | null }
  | { rule: "out-of-reach"; touched: string[]; tested: string[] }
  | { rule: "other-commit"; commit: Commit; passed: OtherBuild; how: "parent" | "revert" }
  | { rule: "marked" | "said-unrelated"; mark: Mark };

/** A fact that stops the change from being blamed, but cannot clear it. */
export type Doubt =
  | { rule: "seen-earlier" | "blamed-elsewhere"; sighting: Sighting }
  | { rule: "red-before" | "comes-and-goes" | "passed-with-it"; build: OtherBuild }
  | { rule: "likelier-commit"; commit: Commit }
  | { rule: "marked-other-tests"; mark: Mark }
  | { rule: "not-built"; commit: string };

/** One fact that a reader can check. */
export type Evidence = Signal | Accusation | Grounds | Doubt;

const AWAY: Record<(Grounds | Doubt)["rule"], true> = {
  "failed-earlier": true,
  "passed-later": true,
  recurs: true,
  "worker-failed": true,
  "out-of-reach": true,
  "other-commit": true,
  marked: true,
  "said-unrelated": true,
  "seen-earlier": true,
  "blamed-elsewhere": true,
  "red-before": true,
  "comes-and-goes": true,
  "passed-with-it": true,
  "likelier-commit": true,
  "marked-other-tests": true,
  "not-built": true,
};

export function pointsTowards({ rule }: Evidence): boolean {
  return !(rule in AWAY);
}
