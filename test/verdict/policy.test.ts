import { readdirSync, readFileSync } from "node:fs";
import { parse } from "yaml";
import { decide } from "../../src/decide/decide.js";
import { toResult } from "../../src/decide/result.js";
import { factsWhoseLossClears } from "./remove-a-fact.js";
import { replay } from "./replay.js";

const FIXTURES = new URL("../fixtures/verdicts/", import.meta.url);

describe.each(readdirSync(FIXTURES).filter((name) => name.endsWith(".yml")))("%s", (file) => {
  const stories = parse(readFileSync(new URL(file, FIXTURES), "utf8"));

  test.each(Object.entries(stories))("%s", async (_, story) => {
    const steps = await replay(story);
    const results = steps.map((facts) => toResult(decide(facts)).verdict);
    const judged = story.flatMap(({ verdict, evidence = [] }, index) =>
      verdict ? { expected: { verdict, evidence }, result: results[index] } : [],
    );

    expect(judged).not.toEqual([]);
    for (const { expected, result } of judged) {
      const evidence = result.evidence.map(({ rule }) => rule);
      expect({ verdict: result.blame, evidence }).toEqual(expected);
      for (const { url } of result.evidence) expect(url).toMatch(/^https:/);
    }
    expect(steps.flatMap(factsWhoseLossClears)).toEqual([]);
  });
});
