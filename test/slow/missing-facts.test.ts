import { replayDay, SETUPS } from "../simulated-day.js";
import { factsWhoseLossClears } from "../verdict/remove-a-fact.js";

test.each(SETUPS)(
  "on a simulated day with %s, removing any one fact never clears a change",
  async (setup) => {
    const lastFacts = new Map();
    await replayDay(setup, {
      async onWriting({ commit: { pull } }, app) {
        lastFacts.set(pull, await app.factsOf(pull));
      },
    });
    expect(lastFacts.size).toBeGreaterThan(5);
    expect([...lastFacts.values()].flatMap(factsWhoseLossClears)).toEqual([]);
  },
  120_000,
);
