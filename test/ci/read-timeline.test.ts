import { readWholeBuild } from "../../src/ci/read-build.js";
import { readSurroundings, sourcesOf } from "../../src/ci/read-timeline.js";
import { withStore } from "../../src/app/intake/stored-sources.js";
import { GitHubHistory } from "../../src/github/commit-history.js";
import { tokenConnection } from "../../src/github/connection.js";
import { openDatabase } from "../../src/store/open-database.js";
import { ensureRepository } from "../../src/store/repositories.js";
import { clientFor } from "../support/buildbot/client-for.js";
import { startMaster } from "../support/buildbot/master.js";
import { startGitHub } from "../support/github/index.js";

let github, repo, git, master;
let count = 0;
beforeAll(async () => (github = await startGitHub()));
afterAll(() => github.close());
beforeEach(async () => {
  master = await startMaster();
  repo = github.addRepo(`acme/project-${++count}`);
  const { client } = tokenConnection(github.apiUrl, github.userToken(`reader-${count}`));
  git = new GitHubHistory(client, repo.fullName);
});
afterEach(() => master.close());

const RED = { log: "FAIL: a" };
const steps = (results) => ({
  steps: Object.entries(results).map(([name, result]) => ({
    name,
    result,
    log: result === "success" ? "" : `FAIL: ${name}`,
  })),
});

function commit(message, branch = "main") {
  const files = [`${message}.c`];
  const { sha } = repo.addCommit({ message, files, date: "2024-01-01" }, branch);
  return master.commit({ revision: sha, message, files, branch });
}
const land = (message, build = {}) => master.build({ revision: commit(message), ...build });

async function around(build, { limits = {}, history = git } = {}) {
  const client = clientFor(master.url, limits);
  return readSurroundings(sourcesOf(client, history), await client.readStatus(build.url));
}

/** Each listed build as its commit's message, its outcome and its failures. */
function brief({ timeline: { commits, builds } }) {
  return builds.map(({ revision, outcome, failures }) => {
    const { message } = commits.find(({ sha }) => sha === revision);
    const shown = failures?.map(({ fingerprint }) => fingerprint) ?? "unread";
    return outcome === "passed" ? `${message} passed` : `${message} failed ${shown}`;
  });
}
const briefAround = async (build, options?) => brief(await around(build, options));

describe("commits", () => {
  test("come from git, also those that the master never heard of", async () => {
    land("older");
    land("green");
    repo.addCommit({ message: "unannounced", files: ["other/a.c"] });
    commit("batched");
    const reported = land("built", RED);
    land("still red", RED);
    land("mended");
    land("after");
    const { timeline, revision } = await around(reported);

    expect([timeline.source, revision]).toEqual(["git", reported.revision]);
    expect(timeline.commits.map((each) => [each.message, each.filesComplete])).toEqual([
      ["green", false],
      ["unannounced", true],
      ["batched", true],
      ["built", true],
      ["still red", true],
      ["mended", true],
      ["after", false],
    ]);
  });

  test("are the master's changes where git is not to be had, with builds of one revision", async () => {
    land("green");
    commit("batched");
    const reported = land("built", RED);
    land("next");
    master.build({ revision: reported.revision });
    const found = await around(reported, { history: null });

    expect(found.timeline).toMatchObject({
      source: "master",
      commits: [
        { message: "batched", author: "author", filesComplete: false },
        { message: "built" },
      ],
    });
    expect(brief(found)).toEqual(["built passed"]);
  });

  test("reach to the pull request on which the build was reported", async () => {
    const reportedOn = commit("reported on");
    land("green");
    const { url } = land("built", RED);
    const sources = { ci: clientFor(master.url), git, alsoHolding: [reportedOn] };
    expect((await readWholeBuild(sources, url, () => null)).timeline.commits).toHaveLength(3);
  });

  test("are unknown for a build of a patch", async () => {
    land("green");
    const tried = master.build({ ...RED, patched: true });
    expect(await around(tried)).toMatchObject({ revision: null, timeline: null });
  });
});

describe("order", () => {
  test("is that of the commits, and not of the builds' numbers", async () => {
    const [old, guilty, next] = ["old", "guilty", "next"].map((message) => commit(message));
    master.build({ revision: next, ...RED });
    const reported = master.build({ revision: guilty, ...RED });
    master.build({ revision: old });
    master.build({ revision: guilty });
    expect(await briefAround(reported)).toEqual(["old passed", "guilty passed", "next failed a"]);
  });

  test("never comes from got_revision or a build's properties path", async () => {
    const gotRevision = "e".repeat(40);
    land("green", { gotRevision });
    const reported = land("guilty", { ...RED, gotRevision });
    expect(await briefAround(reported)).toEqual(["green passed"]);
    expect(master.requests.filter(({ path }) => path.endsWith("properties"))).toEqual([]);
  });

  test("is git's when the master heard of a commit late", async () => {
    const [parent, child] = ["parent", "child"].map((message) => repo.addCommit({ message }).sha);
    const reported = master.build({ revision: master.commit({ revision: child }), ...RED });
    master.build({ revision: master.commit({ revision: parent }) });
    const { timeline } = await around(reported);
    expect(timeline.commits.map(({ message }) => message)).toEqual(["parent", "child"]);
  });

  test("a rebuild of an old commit does not hide the builds since", async () => {
    const old = land("old");
    land("broken", RED);
    land("still broken", RED);
    master.build({ revision: old.revision });
    expect(await briefAround(land("reported", RED))).toEqual([
      ...["old passed", "old passed", "broken failed a", "still broken failed a"],
    ]);
  });

  test("a rebuild from before the listed builds is left out", async () => {
    const old = land("old");
    for (const message of ["one", "two", "three"]) land(message, RED);
    master.build({ revision: old.revision });
    const found = await briefAround(land("reported", RED), { limits: { buildsBefore: 2 } });
    expect(found).toEqual(["three failed a"]);
  });

  test("a running build hides the failures before it, as it may pass", async () => {
    land("broken", RED);
    land("reverted", { result: "running" });
    expect(await around(land("relanded", RED))).toMatchObject({
      timeline: { builds: [] },
      isSettled: false,
    });
  });
});

test.each([
  ["is running", () => land("next", { result: "running" })],
  ["was cancelled in the step", () => land("next", steps({ test: "cancelled" }))],
  ["lost its worker in the step", () => land("next", steps({ test: "retry" }))],
  ["skipped the step", () => land("next", steps({ test: "skipped" }))],
  ["stopped at an earlier step", () => land("next", steps({ checkout: "failure" }))],
  ["is of another branch", () => master.build({ revision: commit("backport", "release") })],
  ["is of a revision that git lacks", () => master.build({ revision: "f".repeat(40) })],
  ["names a branch for its revision", () => master.build({ revision: "main" })],
  ["tried a patch", () => master.build({ patched: true })],
  ["ended before the commit was made", () => land("next", { finishedAt: 1_600_000_000 })],
])("leaves out a build that %s", async (_, addBuild) => {
  const reported = land("guilty", RED);
  addBuild();
  expect(await briefAround(reported)).toEqual([]);
});

describe("steps", () => {
  test("the range reaches back past a build that stopped earlier", async () => {
    land("green");
    land("stopped", steps({ checkout: "failure" }));
    expect(await briefAround(land("guilty", RED))).toEqual(["green passed"]);
  });

  test("a step's pass counts although its build was cancelled later", async () => {
    land("broken", RED);
    land("mended", { ...steps({ test: "success", upload: "cancelled" }), result: "cancelled" });
    expect(await briefAround(land("guilty", RED))).toEqual(["broken failed a", "mended passed"]);
  });

  test("a build has passed only when every step that failed has", async () => {
    const reported = land("guilty", steps({ lint: "success", one: "failure", two: "failure" }));
    land("half", steps({ one: "success" }));
    land("other", steps({ one: "success", two: "failure" }));
    land("both", steps({ lint: "failure", one: "success", two: "success" }));
    expect(await briefAround(reported)).toEqual([
      ...["half failed unread", "other failed two", "both passed"],
    ]);
  });

  test.each([
    ["test", "FAIL: a", "FAIL: a", "next failed a"],
    ["test", "FAIL: a", "all is well", "next failed unread"],
    ["build and run", "FAIL: a", "", "next failed unread"],
    ["compile", "a.c:1: error: no", "a.c:1: warning: hm", "next passed"],
  ])("warnings in the step %j, after %j, with %j", async (name, failed, warned, expected) => {
    const reported = land("guilty", { steps: [{ name, result: "failure", log: failed }] });
    land("next", { steps: [{ name, result: "warnings", log: warned }], result: "warnings" });
    expect(await briefAround(reported)).toEqual([expected]);
  });

  test.each(["before", "after"])(
    "a step that cannot fail its build is no failure, as a green build %s shows",
    async (when) => {
      const survived = { ...steps({ clean: "failure", test: "success" }), result: "success" };
      land("green", when === "before" ? survived : {});
      const { url } = land("guilty", steps({ clean: "failure", test: "failure" }));
      land("mended", when === "after" ? survived : {});
      const build = await readWholeBuild({ ci: clientFor(master.url), git }, url, () => null);

      expect(build.logs.map(({ stepName }) => stepName)).toEqual(["test"]);
      expect(build.header.stepName).toBe("test");
      expect(brief(build)).toEqual(["green passed", "mended passed"]);
    },
  );

  test("a log that was cut short shows no failures", async () => {
    const reported = land("guilty", RED);
    land("next", { log: `FAIL: a\n${"noise\n".repeat(100)}FAIL: b` });
    const found = await briefAround(reported, { limits: { logBytes: 100 } });
    expect(found).toEqual(["next failed unread"]);
  });
});

describe("how far it reaches", () => {
  test("over a long red streak on each side, whose ends have their logs read", async () => {
    land("green");
    for (let index = 0; index < 12; index++) land(`before ${index}`, RED);
    const reported = land("reported", RED);
    for (let index = 0; index < 12; index++) land(`after ${index}`, RED);
    for (let index = 0; index < 6; index++) land(`mended ${index}`);
    const found = await briefAround(reported);

    expect(found).toHaveLength(1 + 12 + 12 + 3);
    expect(found.slice(0, 3)).toEqual([
      ...["green passed", "before 0 failed a", "before 1 failed unread"],
    ]);
    expect(found.slice(-4, -2)).toEqual(["after 11 failed a", "mended 0 passed"]);
  });

  test("until three passes in a row, and one by the worker that failed", async () => {
    const reported = land("reported", RED);
    const settledAfter = async (...builds) => {
      for (const build of builds) land("next", build);
      return (await around(reported)).isSettled;
    };
    const elsewhere = { worker: "worker-2" };
    expect(await settledAfter(elsewhere, elsewhere, elsewhere)).toBe(false);
    expect(await settledAfter(RED, {}, {})).toBe(false);
    expect(await settledAfter({})).toBe(true);
  });
});

describe("with a store", () => {
  let db, look;
  beforeEach(async () => {
    db = await openDatabase(":memory:");
    const { id } = await ensureRepository(db, { name: repo.fullName });
    // A new client each time, as after a restart.
    look = async ({ url }) => {
      const client = clientFor(master.url);
      const sources = withStore(db, id, sourcesOf(client, git));
      return readSurroundings(sources, await client.readStatus(url));
    };
  });
  afterEach(() => db.destroy());

  test("a failed build among green ones costs at most ten requests besides its logs", async () => {
    for (let index = 0; index < 20; index++) land("before");
    const reported = land("guilty", RED);
    for (let index = 0; index < 20; index++) land("after");
    await look(reported);
    expect(master.requests.filter(({ path }) => !path.includes("logs")).length).toBeLessThan(11);
  });

  test("a second look fetches no commit, step or log again, and gives the same", async () => {
    land("green");
    commit("batched");
    const reported = land("guilty", RED);
    land("next", RED);
    land("mended");
    const first = await look(reported);
    master.requests.length = github.requests.length = 0;

    expect(await look(reported)).toEqual(first);
    expect(github.requests).toEqual([]);
    expect(master.requests.filter(({ path }) => /steps|logs/.test(path))).toEqual([]);
  });

  test("it is crowded once twenty builders are known to have built its commits", async () => {
    land("green");
    const reported = land("guilty", RED);
    const hearOf = (builder) => look(master.build({ builder }));
    for (let index = 0; index < 18; index++) await hearOf(`arm-${index}`);
    expect((await look(reported)).timeline.isCrowded).toBeUndefined();
    await hearOf("windows");
    expect((await look(reported)).timeline.isCrowded).toBe(true);
  });

  test("it lists what other builders are known to have shown", async () => {
    land("green");
    const reported = land("guilty", RED);
    await look(master.build({ ...RED, builder: "windows" }));
    expect((await look(reported)).timeline.builds).toMatchObject([
      { otherBuilder: null, outcome: "passed" },
      { otherBuilder: "windows", outcome: "failed", failures: [{ fingerprint: "a" }] },
    ]);
  });
});
