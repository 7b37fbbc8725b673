import { openDatabase } from "../../src/store/open-database.js";
import { findWatch } from "../../src/store/watches.js";
import { startMaster } from "../support/buildbot/master.js";
import { startGitHub, waitFor } from "../support/github/index.js";
import { LOGS } from "../support/sample-logs.js";
import { runCli, startApp } from "../support/start-app.js";
import { GVN, markersOf } from "../app/running-app.js";
import { VERIFIER } from "../app/watched-project.js";

const NAME = "acme/llvm-project";
const COMPILE_ERROR = LOGS["compile error"];

/** A master with one green build, and an App that watches it once `start` is called. */
async function withMaster(work) {
  const [github, master] = await Promise.all([startGitHub(), startMaster()]);
  const repo = github.addRepo(NAME);
  master.repository = `https://github.com/${NAME}.git`;
  const scene = {
    ...{ github, repo, master },
    merge(file = "llvm/lib/Support/Path.cpp") {
      const pull = repo.addPull({ files: [file] });
      master.commit({ revision: pull.mergeCommit });
      return pull;
    },
    async start() {
      const env = { BUILDBOT_WATCH: master.url, WATCH_SECONDS: "1" };
      scene.app = await startApp({ github, env });
      scene.db = await openDatabase(scene.app.env.DATABASE_URL);
      await scene.caughtUp();
    },
    async caughtUp() {
      const now = Date.now();
      await waitFor(async () => (await findWatch(scene.db, master.url))?.caught_up_at > now);
      await scene.app.idle();
    },
    async red() {
      const response = await fetch(`${scene.app.url}/api/v1/repos/${NAME}/now`);
      return (await response.json()).breakages;
    },
    /** The requests that some builds cause, apart from the polls themselves. */
    async costOf(act) {
      const before = master.requests.length;
      act();
      await scene.caughtUp();
      const paths = master.requests.slice(before).map(({ path }) => path);
      return paths.filter((path) => path !== "builds");
    },
  };
  scene.merge();
  master.build();
  try {
    await work(scene);
  } finally {
    await scene.db?.destroy();
    await scene.app?.close();
    await Promise.all([github.close(), master.close()]);
  }
}

test("status leaves out a failure that was mended while another took its place", () =>
  withMaster(async ({ github, master, merge }) => {
    merge(VERIFIER);
    master.build({ log: COMPILE_ERROR });
    merge(VERIFIER);
    master.build({ log: "lib/alpha.c:2:14: error: 'nope' undeclared" });

    const env = { ...github.env, GITHUB_TOKEN: github.userToken("reader") };
    const { stdout } = await runCli(["status", master.url], { env });
    expect(stdout).toContain("nope");
    expect(stdout).not.toContain("hasPoisonFlags");
  }));

test("status names an open revert of the culprit, and no other open pull request", () =>
  withMaster(async ({ github, repo, master, merge }) => {
    const guilty = merge(VERIFIER);
    master.build({ log: COMPILE_ERROR });
    const open = (title) => repo.addPull({ merged: false, title });
    const revert = open(`Revert "Tidy up (#${guilty.number})"`);
    open("Fix the build after #9999");

    const env = { ...github.env, GITHUB_TOKEN: github.userToken("reader") };
    const { stdout } = await runCli(["status", master.url], { env });
    expect(stdout.match(/A \w+ is open.*/g)).toEqual([`A revert is open: ${revert.url}`]);
  }));

test("a first start learns what is red, as status does, and tells nobody", () =>
  withMaster(async ({ github, master, merge, start, red }) => {
    const guilty = merge(VERIFIER);
    master.build({ log: COMPILE_ERROR });
    await start();
    const breakage = {
      builders: ["linux-x86"],
      suspects: [{ number: guilty.number, blame: "this-change" }],
    };
    expect(await red()).toMatchObject([breakage]);
    expect(guilty.appComments).toEqual([]);

    const env = { ...github.env, GITHUB_TOKEN: github.userToken("reader") };
    const json = await runCli(["status", "--json", master.url], { env });
    expect({ ...json, stdout: JSON.parse(json.stdout) }).toMatchObject({
      code: 0,
      stdout: breakage,
    });
    expect((await runCli(["status", master.url], { env })).stdout).toContain("hasPoisonFlags");
  }));

test("a first start looks past try builds, and past a step that hides an old failure", () =>
  withMaster(async ({ master, merge, start, caughtUp, red }) => {
    const compile = (log?) => ({ name: "compile", result: log ? "failure" : "success", log });
    const failingTest = [compile(), { name: "test", result: "failure", log: LOGS.assertion }];
    master.build({ steps: [compile(), { name: "test" }] });
    const old = merge(GVN);
    master.build({ steps: failingTest });
    merge(VERIFIER);
    for (let count = 0; count < 12; count++) master.build({ steps: [compile(COMPILE_ERROR)] });
    for (let count = 0; count < 10; count++) master.build({ patched: true });
    await start();
    expect(await red()).toMatchObject([{ failure: { kind: "compile-error" } }]);

    merge(VERIFIER);
    master.build({ steps: failingTest });
    await caughtUp();
    expect(await red()).toMatchObject([
      { suspects: [{ number: old.number, blame: "this-change" }] },
    ]);
    expect(old.appComments).toEqual([]);
  }));

test("status says that a cause has changed, and which workers keep failing", () =>
  withMaster(async ({ github, master, merge }) => {
    master.admins["arm-1"] = "keeper";
    master.build({ builder: "arm", worker: "arm-1" });
    for (const log of [COMPILE_ERROR, ...Array(3).fill(LOGS["link error"])]) {
      merge(VERIFIER);
      master.build({ log });
      master.build({ builder: "arm", worker: "arm-1", log: LOGS["full disk"] });
    }
    const env = { ...github.env, GITHUB_TOKEN: github.userToken("reader") };
    const { stdout } = await runCli(["status", master.url], { env });
    expect(stdout).toMatch(/The cause has changed\. It was: .*hasPoisonFlags/);
    expect(stdout).toMatch(/Worker arm-1, kept by keeper, keeps failing\n +4 builds in a row/);
  }));

test("a builder that leaves the master's configuration is no longer red", () =>
  withMaster(async (scene) => {
    const { master, merge } = scene;
    merge(VERIFIER);
    for (const builder of ["linux-x86", "old"]) master.build({ builder, log: COMPILE_ERROR });
    await scene.start();
    expect(await scene.red()).toMatchObject([{ builders: ["linux-x86", "old"] }]);

    await scene.app.stop();
    master.retired.add("old");
    const anHourAgo = { caught_up_at: Date.now() - 3_600_000 };
    await scene.db.updateTable("watches").set(anHourAgo).execute();
    await scene.app.restart();
    await scene.caughtUp();
    expect(await scene.red()).toMatchObject([{ builders: ["linux-x86"] }]);
  }));

test("after a restart it catches up, also on more builds than one page holds", () =>
  withMaster(async (scene) => {
    const { master, merge } = scene;
    await scene.start();
    await scene.app.stop();
    for (let count = 0; count < 120; count++) master.build({ builder: "fast" });
    const guilty = merge(VERIFIER);
    master.build({ log: COMPILE_ERROR });
    await scene.app.restart();
    await scene.caughtUp();
    expect(markersOf(guilty)).toEqual(["verdict this-change"]);
  }));

test("it leaves a failing master alone for a while, and shows the lag", () =>
  withMaster(async (scene) => {
    const { master, merge } = scene;
    await scene.start();
    const lagInDoctor = async () =>
      /^.* Watching .*/m.exec((await runCli(["doctor"], { env: scene.app.env })).stdout)[0];
    expect(await lagInDoctor()).toMatch(/^ok .* \d+ s behind/);

    master.fault = { status: 429, headers: { "retry-after": "3" } };
    await waitFor(() => scene.app.output.includes("Cannot poll the master"));
    const [refusedAt, asked] = [Date.now(), master.requests.length];
    master.fault = null;
    const guilty = merge(VERIFIER);
    master.build({ log: COMPILE_ERROR });
    await waitFor(() => master.requests.length > asked);
    expect(Date.now() - refusedAt).toBeGreaterThan(1500);
    await scene.caughtUp();
    expect(markersOf(guilty)).toEqual(["verdict this-change"]);

    master.fault = { status: 503 };
    await waitFor(() => scene.app.output.includes("503"));
    await scene.db
      .updateTable("watches")
      .set({ caught_up_at: Date.now() - 3_600_000 })
      .execute();
    expect(await scene.app.metrics()).toMatch(/^buildbot_triage_watch_lag_seconds 36\d\d\b/m);
    expect(await lagInDoctor()).toMatch(/^FAIL .* 60 minutes behind/);
  }));

test("a first start waits longer each time that the master fails", () =>
  withMaster(async (scene) => {
    const { github, master } = scene;
    master.fault = { status: 503 };
    const env = { BUILDBOT_WATCH: master.url, WATCH_SECONDS: "1" };
    scene.app = await startApp({ github, env });
    const failedPolls = () => scene.app.output.split("Cannot poll the master").length - 1;
    await waitFor(() => failedPolls() >= 3);
    const [since, count] = [Date.now(), failedPolls()];
    await waitFor(() => failedPolls() > count);
    expect(Date.now() - since).toBeGreaterThan(1500);
  }));

test("green builds cost no request of their own, and a failed one few", () =>
  withMaster(async ({ github, master, merge, start, costOf }) => {
    const builders = Array.from({ length: 20 }, (_, index) => `builder-${index}`);
    const buildAll = () => builders.forEach((builder) => master.build({ builder }));
    buildAll();
    await start();
    expect(await costOf(() => {})).toEqual([]);
    expect((await costOf(() => (merge(), buildAll()))).length).toBeLessThanOrEqual(2);

    const breakTwo = () => {
      for (const file of [undefined, VERIFIER, undefined]) merge(file);
      for (const builder of builders.slice(0, 2)) master.build({ builder, log: COMPILE_ERROR });
    };
    const paths = await costOf(breakTwo);
    expect(paths.filter((path) => !path.includes("logs")).length).toBeLessThanOrEqual(2 * 10);
    const commits = github.requestsTo("repos/get-commit").map(({ path }) => path);
    expect(commits.length).toBeGreaterThanOrEqual(3);
    expect(commits).toEqual([...new Set(commits)]);
  }));
