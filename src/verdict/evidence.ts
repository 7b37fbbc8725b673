import type { Outcome, Sighting, Thread } from "../history/incident.js";
import type { Mark } from "../history/mark.js";
import type { WorkerFault } from "../log/failure.js";
import type { Commit, OtherBuild } from "./build.js";
import type { Scene } from "./scene.js";
import type { Signal } from "./signals/signal.js";

export const BLAMES = ["this-change", "not-this-change", "unclear"] as const;
export type Blame = (typeof BLAMES)[number];

/** One checkable fact for or against the change being the cause. */
export type Evidence =
  | Signal
  | { rule: "ended-with-revert"; outcome: Outcome }
  | { rule: "passed-after-mending"; build: OtherBuild; commit: Commit; how: "reverted" | "fixed" }
  | { rule: "relands"; thread: Thread }
  | { rule: "several-builders"; builders: string[] }
  | { rule: "worker-failed"; fault: WorkerFault; worker: string | null }
  | { rule: "recurs"; threads: Thread[] }
  | { rule: "passed-later" | "failed-earlier"; build: OtherBuild }
  | { rule: "out-of-reach"; touched: string[]; tested: string[] }
  | { rule: "marked" | "marked-other-tests" | "said-caused" | "said-unrelated"; mark: Mark }
  | { rule: "seen-earlier" | "blamed-elsewhere"; sighting: Sighting };

export type Rule = (scene: Scene) => Evidence | null;

/**
 * `strong` and `weak` point towards the change, the others away. `doubt` stops a change from being
 * blamed, but only `clearing` can clear it.
 */
export type Weight = "strong" | "weak" | "clearing" | "doubt";

const WEIGHTS: Record<Evidence["rule"], Weight> = {
  "said-caused": "strong",
  "edits-file": "strong",
  "edits-frame": "strong",
  "edits-test": "strong",
  "adds-message": "strong",
  "edits-symbol": "strong",
  "ended-with-revert": "strong",
  "passed-after-mending": "strong",
  relands: "strong",
  "edits-namesake": "weak",
  "edits-directory": "weak",
  "shares-identifier": "weak",
  "several-builders": "weak",
  "said-unrelated": "clearing",
  "worker-failed": "clearing",
  recurs: "clearing",
  "passed-later": "clearing",
  "out-of-reach": "clearing",
  marked: "clearing",
  "seen-earlier": "doubt",
  "failed-earlier": "doubt",
  "blamed-elsewhere": "doubt",
  "marked-other-tests": "doubt",
};

export function weightOf({ rule }: Evidence): Weight {
  return WEIGHTS[rule];
}

export function pointsTowards(evidence: Evidence): boolean {
  return ["strong", "weak"].includes(weightOf(evidence));
}
