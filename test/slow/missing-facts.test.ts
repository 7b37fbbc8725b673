import { expectSoundDay } from "../simulated-day.js";
import { factsWhoseLossClears } from "../verdict/remove-a-fact.js";

test.each(["comments", "premerge"])(
  "on a simulated day with %s the verdicts are sound, and removing any one fact never clears a change",
  async (setup) => {
    const lastFacts = new Map();
    await expectSoundDay(setup, {
      async onWriting({ commit: { pull } }, app) {
        lastFacts.set(pull, await app.factsOf(pull));
      },
    });
    expect(lastFacts.size).toBeGreaterThan(5);
    expect([...lastFacts.values()].flatMap(factsWhoseLossClears)).toEqual([]);
  },
  120_000,
);
