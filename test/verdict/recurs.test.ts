import { readReport } from "../../src/decide/read-report.js";
import { DAY } from "../../src/history/incident.js";
import { subjectsOf } from "../../src/history/subjects.js";
import { recurs } from "../../src/verdict/proofs/recurs.js";
import { LOGS } from "../support/sample-logs.js";

const [failure] = readReport(LOGS.assertion).failures;

/** `earlier` has the builders that showed it for each earlier change, one a day. */
function recursOn(builders, earlier) {
  const sightings = earlier.flatMap((names, day) =>
    names.map((builder) => ({
      ...{ builder, threadId: day, at: day * DAY, mergedAt: day * DAY, source: "reporter" },
      ...{ buildUrl: `${builder}/${day}`, isWitness: true, subjects: subjectsOf(failure) },
      thread: { url: `pull/${day}`, outcomes: [] },
    })),
  );
  const now = earlier.length * DAY;
  const grounds = recurs({
    ...{ failure, thread: null, course: null, report: { at: now }, change: { mergedAt: now } },
    revertedChanges: [],
    incident: { sightings, marks: [] },
    alike: builders.map((builder) => ({ header: { builder } })),
  });
  return grounds !== null;
}

test("a flake that showed on one builder at a time has grown worse on two new ones", () => {
  expect(recursOn(["new"], [["a"], ["b"]])).toBe(true);
  expect(recursOn(["new", "newer"], [["a"], ["b"]])).toBe(false);
});

test("it has also grown worse on three at once that had each shown it alone", () => {
  expect(recursOn(["a", "b"], [["a"], ["b"], ["c"]])).toBe(true);
  expect(recursOn(["a", "b", "c"], [["a"], ["b"], ["c"]])).toBe(false);
});

test("a frequent flake may show on as many builders as it has before, and no more", () => {
  expect(recursOn(["new", "newer"], [["a", "b"], ["c"]])).toBe(true);
  expect(recursOn(["new", "newer", "newest"], [["a", "b"], ["c"]])).toBe(false);
  expect(recursOn(["a", "b", "new", "newer"], [["a", "b"], ["c"]])).toBe(false);
});
