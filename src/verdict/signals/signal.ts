import type { Fingerprinted } from "../../history/fingerprint.js";
import type { Diff, EditedLine } from "../change.js";
import type { ComponentMap } from "../components.js";
import type { Reading } from "../scene.js";

/** One measured link between a failure and a change, which a reader can check. */
export type Signal =
  | { rule: "edits-file" | "edits-frame" | "edits-namesake"; path: string; line: number | null }
  | { rule: "edits-test"; path: string }
  | { rule: "edits-directory"; path: string; directory: string }
  | { rule: "adds-message"; edit: EditedLine }
  | { rule: "edits-symbol" | "shares-identifier"; edit: EditedLine; name: string };

/** What a change is measured against. */
export interface Observation {
  failure: Fingerprinted;
  /** The report that shows the failure. */
  report: Reading;
  components: ComponentMap;
}

export interface Measured extends Observation {
  change: Diff;
}

const WEAK: Signal["rule"][] = ["edits-namesake", "edits-directory", "shares-identifier"];

/** With no range known, one strong signal blames a change, and so do two weak ones. */
export function isStrong({ rule }: Signal): boolean {
  return !WEAK.includes(rule);
}
