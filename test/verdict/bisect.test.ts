import { readReport } from "../../src/decide/read-report.js";
import { looseReport } from "../../src/decide/explain-text.js";
import { bisect } from "../../src/verdict/bisect.js";
import { otherCommitBisected } from "../../src/verdict/proofs/trials.js";
import { traceCourse } from "../../src/verdict/range.js";
import { LOGS } from "../support/sample-logs.js";

const failuresIn = (log) => readReport(LOGS[log]).failures;

/**
 * Bisects `size` commits after a green build. `build(position, times, worker)` says how a commit fares the
 * nth time that it is built: true fails, false passes, and a list names the logs that it shows.
 */
function run(
  size,
  build,
  { log = "link error", likely = null, filesOf = {}, incident = null, workerOf = () => "w" } = {},
) {
  const report = looseReport(readReport(LOGS[log]));
  const [failure] = report.failures;
  const commits = Array.from({ length: size + 1 }, (_, index) => ({
    ...{ sha: `c${index}`, message: "Tidy", author: null, number: index, url: null },
    ...{ committedAt: null, filesComplete: true },
    files: filesOf[index] ?? [
      index === likely
        ? {
            path: "lib/Object.cpp",
            patch: "@@ -1 +1 @@\n-int readSymbolIndex(StringRef s) {\n+int f() {",
          }
        : { path: "lib/Path.cpp", patch: "@@ -1 +1 @@\n-a();\n+b();" },
    ],
  }));
  const builds = [];
  const add = (position, result, isTrial) => {
    const number = builds.length + 1;
    builds.push({
      ...{
        number,
        url: `build ${number}`,
        otherBuilder: null,
        worker: workerOf(number),
        finishedAt: number,
      },
      ...{ revision: `c${position}`, isTrial, outcome: result ? "failed" : "passed" },
      failures: result === true ? [failure] : (result || []).flatMap(failuresIn),
    });
  };
  add(0, false, false);
  for (const tried = []; ;) {
    const timeline = { commits, source: "git", builds };
    const course = traceCourse(timeline, `c${size}`, { failure, report, components: {} });
    const result = bisect(course, { failure, incident });
    if (result.state !== "open" || tried.length > 30)
      return { ...result, tried, course, failure, report, timeline };
    const position = result.next.number;
    tried.push(position);
    const times = tried.filter((each) => each === position).length;
    add(position, build(position, times, workerOf(builds.length + 1)), true);
  }
}

const upTo = (size) => Array.from({ length: size }, (_, index) => index + 1);
const from = (culprit) => (position) => position >= culprit;

test.each([
  ["link error", 1, 2],
  ["link error", 5, 4],
  ["link error", 32, 6],
  ["mismatch", 5, 5],
  ["mismatch", 32, 8],
])("a %s among %i commits is proven in at most %i builds", (log, size, most) => {
  for (const culprit of upTo(size)) {
    const result = run(size, from(culprit), { log });
    expect(result).toMatchObject({ state: "proven", culprit: { number: culprit } });
    expect(result.tried.length).toBeLessThanOrEqual(most);
  }
});

test("a good guess costs two builds, and a bad one two more than no guess", () => {
  expect(run(32, from(7), { likely: 7 }).tried).toEqual([7, 6]);
  for (const culprit of upTo(32)) {
    const result = run(32, from(culprit), { likely: 30 });
    expect(result.culprit.number).toBe(culprit);
    expect(result.tried.length).toBeLessThanOrEqual(Math.log2(32) + 3);
  }
});

test("a commit that fails earlier for another reason is skipped", () => {
  const result = run(8, (position) => (position === 4 ? ["compile error"] : position >= 7), {
    log: "mismatch",
  });
  expect(result.culprit.number).toBe(7);
  expect(result.tried.filter((position) => position === 4)).toHaveLength(1);
});

test("nobody is named when the parent cannot be built", () => {
  const result = run(8, (position) => (position === 4 ? ["compile error"] : position >= 5), {
    log: "mismatch",
  });
  expect(result).toMatchObject({ state: "stuck", suspects: [{ number: 4 }, { number: 5 }] });
});

test("a parent that fails another test has not passed, as its runner may have stopped there", () => {
  const build = (position) => (position === 2 ? ["assertion"] : position > 2);
  expect(run(4, build, { log: "mismatch" })).toMatchObject({
    state: "stuck",
    suspects: [{ number: 2 }, { number: 3 }],
  });
});

test("it has, if the runner is seen to go on after that failure", () => {
  const build = (position) => (position > 2 ? ["assertion", "mismatch"] : ["assertion"]);
  expect(run(4, build, { log: "mismatch" }).culprit.number).toBe(3);
});

test("a failure of one worker is not proven by another worker's pass at the parent", () => {
  const workerOf = (number) => ["broken", "sound"][number % 2];
  const build = (position, _, worker) => worker === "broken" && position >= 1;
  for (const size of [2, 3, 4, 5]) {
    const { state, culprit } = run(size, build, { workerOf });
    expect([1, "contradicted"]).toContain(culprit?.number ?? state);
  }
});

test("workers that are new for each build prove it once two of them have failed", () => {
  const { culprit, tried } = run(4, from(4), { workerOf: (number) => `worker ${number}` });
  expect(culprit.number).toBe(4);
  expect(tried.length).toBeLessThanOrEqual(5);
});

test("a failure that was seen before the range needs more results that agree", () => {
  const thread = { number: 90, type: "pull", outcomes: [] };
  const sighting = { thread, threadId: 1, at: 0, mergedAt: null, source: "reporter" };
  const incident = { sightings: [sighting], marks: [] };
  const failsOnce = (position, times) => position === 2 && times === 1;
  expect(run(2, from(2), { log: "mismatch" }).tried).toEqual([1, 2, 1, 2]);
  expect(run(2, from(2), { log: "mismatch", incident }).tried).toEqual([1, 2, 1, 1, 2, 2, 2]);
  expect(run(2, failsOnce, { log: "mismatch", incident }).state).toBe("contradicted");
});

test("a race that passes once does not move the blame to the next commit", () => {
  const build = (position, times) => (position === 2 ? times > 1 : position > 2);
  expect(run(4, build, { log: "mismatch" })).toMatchObject({
    state: "contradicted",
    passed: { position: 2 },
  });
});

test("a master that builds its newest commit, whatever it is asked for, proves nothing", () => {
  const { state, course } = run(4, () => true);
  expect(state).toBe("contradicted");
  expect(course.range.commits).toHaveLength(4);
  expect(course.before.filter(({ shows }) => shows === "same")).toEqual([]);
});

test("trials from the last time that it failed in this way are left out", () => {
  const { course } = run(4, from(2));
  const [failure] = course.trials.flatMap(({ failures }) => failures);
  const commits = [0, 1, 2, 3, 4, 5, 6, 7].map((index) => ({
    ...course.commits[0],
    sha: `c${index}`,
  }));
  const mended = { ...course.range.lastGood, url: "mended", revision: "c5", isTrial: false };
  const timeline = { commits, source: "git", builds: [...course.trials, mended] };
  const report = looseReport(readReport(LOGS["link error"]));
  const again = traceCourse(timeline, "c7", { failure, report, components: {} });
  expect(bisect(again, { failure, incident: null })).toMatchObject({
    state: "open",
    next: { sha: "c6" },
  });
});

test("a failure that shows only in the reported build is a contradiction", () => {
  expect(run(4, () => false).state).toBe("contradicted");
});

describe("a check that fails on the line which one commit edits", () => {
  const report = looseReport(readReport(LOGS.mismatch));
  const { file, line } = report.failures[0].location;
  const editing = (at) => [{ path: file, patch: `@@ -${at} +${at} @@\n-; CHECK: a\n+; CHECK: b` }];
  const search = (filesOf, build = from(3)) => run(5, build, { log: "mismatch", filesOf });
  const alsoEarlier = { 1: editing(line + 200), 3: editing(line) };

  test("is proven in two builds", () => {
    expect(search({ 3: editing(line) })).toMatchObject({ state: "proven", tried: [3, 2] });
  });

  test("takes more if an earlier commit may have made the test flaky", () => {
    const passesOnce = (position, times) => position !== 2 || times > 1;
    expect(search(alsoEarlier, passesOnce).state).toBe("contradicted");
  });

  test("and clears only the earlier commits that have no signal", () => {
    const { state, course, failure, timeline } = search(alsoEarlier);
    const groundsFor = (number) => {
      const accused = { sha: `c${number}`, number, change: timeline.commits[number], thread: null };
      const scene = { failure, report, components: {}, ...accused, course, incident: null };
      return otherCommitBisected(scene)?.rule;
    };
    expect([state, groundsFor(1), groundsFor(2)]).toEqual(["proven", undefined, "other-commit"]);
  });
});

describe("a commit before the one that a bisection names", () => {
  /** `later` says whether each of the builder's next builds fails, at a commit of its own. */
  function isCleared(log, later = [], finishedAt = 100) {
    const { failure, report, timeline, state } = run(4, from(3), { log });
    expect(state).toBe("proven");
    const { commits, builds } = timeline;
    for (const fails of later) {
      const commit = { ...commits[0], sha: `c${commits.length}`, number: commits.length };
      const result = { outcome: fails ? "failed" : "passed", failures: fails ? [failure] : [] };
      commits.push(commit);
      builds.push({ ...builds[0], ...result, url: commit.sha, revision: commit.sha, finishedAt });
    }
    const observation = { failure, report, components: {} };
    const course = traceCourse(timeline, "c4", observation);
    const accused = { sha: "c1", number: 1, change: commits[1], thread: null };
    return otherCommitBisected({ ...observation, ...accused, course, incident: null }) !== null;
  }

  test("is cleared of a failure that repeats", () => {
    expect(isCleared("mismatch")).toBe(true);
    expect(isCleared("mismatch", [true])).toBe(true);
  });

  test("is not, once the failure has gone away with no mend", () => {
    expect(isCleared("mismatch", [true, false])).toBe(false);
  });

  test("is cleared of what may be a race only after more failures in a row", () => {
    expect(isCleared("sanitizer")).toBe(false);
    expect(isCleared("sanitizer", [true, true, true])).toBe(true);
  });

  test("is not cleared by the run of failures that led to the search", () => {
    expect(isCleared("sanitizer", [true, true, true], 1)).toBe(false);
  });
});
