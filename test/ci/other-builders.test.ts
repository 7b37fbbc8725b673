import { keepTellingBuilders } from "../../src/ci/other-builders.js";

const commits = Array.from({ length: 10 }, (_, index) => ({ sha: `c${index}` }));
const failure = (fingerprint) => ({ fingerprint, kind: "crash", tests: [], targets: [] });

/** A builder that passed at one commit and showed a failure at a later one. */
const turnsRed = (otherBuilder, good, red, fingerprint = "own") => [
  { otherBuilder, revision: `c${good}`, failures: [] },
  { otherBuilder, revision: `c${red}`, failures: [failure(fingerprint)] },
];
const crowd = Array.from({ length: 100 }, (_, index) => turnsRed(`slow-${index}`, 1, 8)).flat();

function kept(builds, failures = [failure("own")]) {
  return [...new Set(keepTellingBuilders(builds, commits, failures).map((it) => it.otherBuilder))];
}

test("of a hundred red builders, those that bound the range at either end are kept", () => {
  const builders = kept([...crowd, ...turnsRed("early", 0, 3), ...turnsRed("late", 7, 9)]);
  expect(builders).toEqual(["slow-0", "slow-1", "early", "late"]);
});

test("a builder keeps its passes beside its failures", () => {
  const builds = turnsRed("one", 2, 3);
  expect(keepTellingBuilders(builds, commits, [failure("own")])).toEqual(builds);
});

test("each of a build's failures keeps a builder that shows it", () => {
  const builds = [...crowd, ...turnsRed("rare", 1, 8, "second"), ...turnsRed("x", 1, 8, "foreign")];
  const builders = kept(builds, [failure("own"), failure("second")]);
  expect(builders).toContain("rare");
  expect(builders).not.toContain("x");
});

test("when the build's own failures are unknown, any failure may be one of them", () => {
  expect(kept([...crowd, ...turnsRed("x", 1, 8, "foreign")], null)).toContain("x");
});
