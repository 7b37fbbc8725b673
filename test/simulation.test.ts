import { judgeReplay, tally } from "../eval/simulation/score.js";
import { replayDay, SETUPS } from "./simulated-day.js";

test.each(SETUPS)(
  "on a simulated day with %s, no guilty change is ever cleared, while others are cleared and blamed",
  async (setup) => {
    const replay = await replayDay(setup);
    const { guiltyCleared, innocentCleared, guiltyBlamed } = tally(judgeReplay(replay));
    expect(replay.errors).toEqual([]);
    expect(guiltyCleared.count).toBe(0);
    expect(guiltyBlamed.count).toBeGreaterThan(0);
    expect(innocentCleared.count).toBeGreaterThan(0);
  },
);
