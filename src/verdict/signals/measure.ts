import type { Diff } from "../change.js";
import { editsCode } from "./edits-code.js";
import { editsText } from "./edits-text.js";
import type { Observation, Signal } from "./signal.js";

/** The signals of one change, most telling first. No two of them rest on the same fact. */
export function measure(change: Diff, observation: Observation): Signal[] {
  const measured = { ...observation, change };
  return [editsCode(measured), editsText(measured)].filter((signal) => signal !== null);
}
