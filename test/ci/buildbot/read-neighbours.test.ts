import { clientFor } from "../../support/buildbot/client-for.js";
import { startMaster } from "../../support/buildbot/master.js";

let master;
beforeEach(async () => (master = await startMaster()));
afterEach(() => master.close());

const RED = { log: "FAIL: a" };
const land = (message, build?, commit?) =>
  master.build({ revision: master.commit({ message, ...commit }), ...build });
const around = (build, limits?) => clientFor(master.url, limits).readNeighbours(build.url);
const brief = (builds) =>
  builds.map(({ number, outcome, commits }) => {
    const since = commits === undefined ? "" : ` [${commits?.map((c) => c.message) ?? "unknown"}]`;
    return `${number} ${outcome}${since}`;
  });

test("lists the builds on each side, with their failures and the commits since", async () => {
  const flaked = land("first", { log: "FAIL: b" });
  const green = land("second");
  const reported = land("guilty", RED);
  master.build({ builder: "windows" });
  master.commit({ message: "backport", branch: "release" });
  const unbuilt = master.commit({ message: "not built alone", files: ["a.c"] });
  const red = land("innocent", RED, { files: ["b.c"] });
  expect(await around(reported)).toEqual({
    before: [
      { number: 2, url: green.url, outcome: "passed", fingerprints: null },
      { number: 1, url: flaked.url, outcome: "failed", fingerprints: ["b"] },
    ],
    after: [
      {
        number: 4,
        url: red.url,
        outcome: "failed",
        fingerprints: ["a"],
        commits: [
          { revision: unbuilt, message: "not built alone", files: ["a.c"] },
          { revision: red.revision, message: "innocent", files: ["b.c"] },
        ],
      },
    ],
  });
});

test("goes by revisions, not by build numbers", async () => {
  const [old, guilty, next] = ["old", "guilty", "next"].map((message) =>
    master.commit({ message }),
  );
  master.build({ revision: next, ...RED });
  const reported = master.build({ revision: guilty, ...RED });
  master.build({ revision: old });
  master.build({ revision: guilty });
  const { before, after } = await around(reported);
  expect(brief(before)).toEqual(["3 passed"]);
  expect(brief(after)).toEqual(["4 passed []", "1 failed [next]"]);
});

test.each([
  ["was cancelled", () => land("next", { result: "cancelled" })],
  ["is running", () => land("next", { result: "running" })],
  ["is to be retried", () => land("next", { result: "retry" })],
  ["ended in an exception", () => land("next", { result: "exception" })],
  ["skipped the step", () => land("next", { steps: [{ name: "test", result: "skipped" }] })],
  ["lacks the step", () => land("next", { steps: [{ name: "checkout" }] })],
  ["is of another branch", () => land("next", {}, { branch: "release" })],
  ["is of a revision that was never announced", () => master.build({ revision: "f".repeat(40) })],
  ["tried a patch", () => master.build({ patched: true })],
])("leaves out a build that %s", async (_, addBuild) => {
  const reported = land("guilty", RED);
  addBuild();
  expect(await around(reported)).toEqual({ before: [], after: [] });
});

test("a build has passed when every step that failed has, whatever the others did", async () => {
  const withSteps = (...results) => ({
    steps: results.map((result, index) => ({ name: `step ${index}`, result })),
  });
  const reported = land("guilty", withSteps("success", "failure", "failure"));
  land("a", withSteps("failure"));
  land("b", withSteps("success", "success", "failure"));
  land("c", withSteps("failure", "warnings", "success"));
  const { after } = await around(reported);
  expect(after.map(({ outcome }) => outcome)).toEqual(["failed", "failed", "passed"]);
});

test("no build passes for one in which no step failed", async () => {
  const reported = land("guilty", { result: "failure" });
  land("next");
  expect((await around(reported)).after).toEqual([]);
});

test("after a long red streak, it finds the last red build and the first green one", async () => {
  const reported = land("guilty", RED);
  for (let count = 0; count < 25; count++) land("more", RED);
  land("revert");
  const { after } = await around(reported);
  expect(after.map(({ number }) => number)).toEqual([2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 26, 27]);
  expect(after.at(-1).outcome).toBe("passed");
  expect(after.at(-1).commits).toHaveLength(26);
  expect(after.filter(({ fingerprints }) => fingerprints)).toHaveLength(5);
});

test("commits past the limit are unknown, and never cut short", async () => {
  const reported = land("guilty", RED);
  land("a", RED);
  master.commit({ message: "b" });
  land("c");
  const { after } = await around(reported, { commits: 2 });
  expect(brief(after)).toEqual(["2 failed [a]", "3 passed [unknown]"]);
});

test("commits are unknown when an older one was announced late", async () => {
  const reported = land("guilty", RED, { when: 2000 });
  land("its parent", {}, { when: 1000 });
  expect(brief((await around(reported)).after)).toEqual(["2 passed [unknown]"]);
});

test("a forced build is compared only with builds of its own revision", async () => {
  const revision = "f".repeat(40);
  const reported = master.build({ revision, ...RED });
  land("next");
  master.build({ revision });
  expect(brief((await around(reported)).after)).toEqual(["3 passed []"]);
});

test("a log that was cut short gives no fingerprints", async () => {
  const reported = land("guilty", RED);
  land("next", { log: `FAIL: a\n${"noise\n".repeat(100)}FAIL: b` });
  const { after } = await around(reported, { logBytes: 100 });
  expect(after).toMatchObject([{ outcome: "failed", fingerprints: null }]);
});

test("a second look asks only for the lists of builds, and sees a new one", async () => {
  const client = clientFor(master.url);
  land("old");
  const reported = land("guilty", RED);
  land("next", RED);
  await client.readNeighbours(reported.url);
  master.requests.length = 0;
  await client.readNeighbours(reported.url);
  expect(master.requests.map(({ path }) => path)).toEqual(Array(2).fill("builders/30/builds"));

  land("revert");
  const { after } = await client.readNeighbours(reported.url);
  expect(brief(after)).toEqual(["3 failed [next]", "4 passed [next,revert]"]);
});

test("an older build that the master has pruned does not hide the later ones", async () => {
  const old = land("old");
  const reported = land("guilty", RED);
  land("revert");
  Object.assign(master, {
    fault: { status: 404, headers: { "content-type": "text/plain" } },
    faultyPaths: RegExp(`^buildrequests/${old.id + 100_000}$`),
  });
  const { before, after } = await around(reported);
  expect([before, brief(after)]).toEqual([[], ["3 passed [revert]"]]);
});
