import { startCurrent } from "../eval/simulation/apps.js";
import { replayWorld } from "../eval/simulation/replay.js";
import { makeScenario } from "../eval/simulation/scenario.js";
import { judgeReplay, tally } from "../eval/simulation/score.js";

// A day of a small world. `npm run eval` replays the long ones, and holds them to the targets.
const SIZES = {
  comments: { days: 1, daysAfter: 0.2, builders: 20 },
  premerge: { days: 0.4, daysAfter: 0.05, builders: 3 },
};

/** Fails if a guilty change is ever cleared, or if nobody is cleared or blamed. */
export async function expectSoundDay(setup, hooks = {}) {
  const replay = await replayWorld(makeScenario(setup, 3, SIZES[setup]), startCurrent, hooks);
  const { guiltyCleared, innocentCleared, guiltyBlamed } = tally(judgeReplay(replay));
  expect(replay.errors).toEqual([]);
  expect(guiltyCleared.count).toBe(0);
  expect(guiltyBlamed.count).toBeGreaterThan(0);
  expect(innocentCleared.count).toBeGreaterThan(0);
}
