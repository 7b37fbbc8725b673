import fc from "fast-check";
import { keepTellingBuilders } from "../../src/ci/other-builders.js";
import { looseReport } from "../../src/decide/explain-text.js";
import { readReport } from "../../src/decide/read-report.js";
import { traceCourse } from "../../src/verdict/range.js";
import { LOGS } from "../support/sample-logs.js";

const report = looseReport(readReport(LOGS.assertion));
const [OWN] = report.failures;
const [SECOND] = readReport(LOGS["link error"]).failures;
const [FOREIGN] = readReport(LOGS.mismatch).failures;
const commits = Array.from({ length: 10 }, (_, index) => ({
  ...{ sha: `c${index}`, message: "Tidy", files: [], filesComplete: true },
}));

const build = (otherBuilder, position, failures) => ({
  ...{ otherBuilder, revision: `c${position}`, failures, finishedAt: position },
  outcome: failures?.length === 0 ? "passed" : "failed",
});
const turnsRed = (name, good, red, failure = OWN) => [
  build(name, good, []),
  build(name, red, [failure]),
];
const crowd = Array.from({ length: 100 }, (_, index) => turnsRed(`slow-${index}`, 1, 8)).flat();

const cut = (builds, failures = [OWN]) =>
  keepTellingBuilders({ source: "git", commits, builds }, { revision: "c8", failures });
const kept = (...args) => [...new Set(cut(...args).builds.map((each) => each.otherBuilder))];

test("of a hundred red builders, those that bound the range at either end are kept", () => {
  const builders = kept([...crowd, ...turnsRed("early", 0, 3), ...turnsRed("late", 7, 9)]);
  expect(builders).toEqual(["slow-0", "slow-1", "early", "late"]);
});

test("each of a build's failures keeps a builder that shows it", () => {
  const builds = [...crowd, ...turnsRed("rare", 1, 8, SECOND), ...turnsRed("x", 1, 8, FOREIGN)];
  expect(kept(builds, [OWN, SECOND])).toContain("rare");
  expect(kept(builds, [OWN, SECOND])).not.toContain("x");
});

test("when the build's own failures are unknown, any failure may be one of them", () => {
  expect(kept([...crowd, ...turnsRed("x", 1, 8, FOREIGN)], null)).toContain("x");
});

test("the range, and the oldest build with the failure, are as they would be with all builders", () => {
  const result = fc.constantFrom([], [], [OWN], [OWN], [{ ...OWN, tests: ["other"] }], null);
  const history = fc.uniqueArray(fc.tuple(fc.nat(9), result), {
    selector: ([at]) => at,
    maxLength: 4,
  });
  const outline = (timeline) => {
    const { range, elsewhere } = traceCourse(timeline, "c8", {
      failure: OWN,
      report,
      components: {},
    });
    return [range.commits.map(({ sha }) => sha), elsewhere[0]?.position];
  };
  const isSame = (histories) => {
    const builds = histories.flatMap((results, index) =>
      results.map(([at, failures]) => build(index === 0 ? null : `other-${index}`, at, failures)),
    );
    expect(outline(cut(builds))).toEqual(outline({ source: "git", commits, builds }));
  };
  const histories = fc.array(history, { minLength: 8, maxLength: 30, size: "max" });
  fc.assert(fc.property(histories, isSame), { seed: 1, numRuns: 500 });
});
