import { startCurrent } from "../eval/simulation/apps.js";
import { replayWorld } from "../eval/simulation/replay.js";
import { makeScenario } from "../eval/simulation/scenario.js";
import { judgeReplay, tally } from "../eval/simulation/score.js";
import { factsWhoseLossClears } from "./verdict/remove-a-fact.js";

// A day of a small world. `npm run eval` replays the long ones, and holds them to the targets.
describe.each([
  ["comments", { days: 1, daysAfter: 0.2, builders: 20 }],
  ["premerge", { days: 0.4, daysAfter: 0.05, builders: 3 }],
])("a simulated day with %s", (setup, size) => {
  const lastFacts = new Map();
  let replay;
  beforeAll(async () => {
    replay = await replayWorld(makeScenario(setup, 3, size), startCurrent, {
      async onWriting({ commit: { pull } }, app) {
        lastFacts.set(pull, await app.factsOf(pull));
      },
    });
  });

  test("no guilty change is ever cleared, while others are cleared and blamed", () => {
    const { guiltyCleared, innocentCleared, guiltyBlamed } = tally(judgeReplay(replay));
    expect(replay.errors).toEqual([]);
    expect(guiltyCleared.count).toBe(0);
    expect(guiltyBlamed.count).toBeGreaterThan(0);
    expect(innocentCleared.count).toBeGreaterThan(0);
  });

  test("removing any one fact never clears a change", () => {
    expect(lastFacts.size).toBeGreaterThan(5);
    expect([...lastFacts.values()].flatMap(factsWhoseLossClears)).toEqual([]);
  });
});
