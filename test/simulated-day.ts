import { startCurrent } from "../eval/simulation/apps.js";
import { replayWorld } from "../eval/simulation/replay.js";
import { makeScenario } from "../eval/simulation/scenario.js";

// A day of a small world. `npm run eval` replays the long ones, and holds them to the targets.
const SIZES = {
  comments: { days: 1, daysAfter: 0.2, builders: 20 },
  premerge: { days: 0.4, daysAfter: 0.05, builders: 3 },
};

export const SETUPS = Object.keys(SIZES);

export function replayDay(setup, hooks = {}) {
  return replayWorld(makeScenario(setup, 3, SIZES[setup]), startCurrent, hooks);
}
