import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { failureComment, startMaster, WORKER_SECRET } from "../support/buildbot/master.js";
import { waitFor } from "../support/github/index.js";
import { LOGS } from "../support/sample-logs.js";
import { runCli } from "../support/start-app.js";
import { GVN, markersOf, triageOf, untilItSays, useApp, verdictOf } from "./running-app.js";

const MASTERS = 9;
let masters;
let master;
beforeAll(async () => {
  masters = await Promise.all(Array.from({ length: MASTERS }, startMaster));
});
// A master of its own for each test, as the App remembers how each has behaved.
beforeEach(() => {
  master = masters.find(({ builds }) => builds.length === 0);
});
afterAll(() => Promise.all(masters.map((each) => each.close())));

const running = useApp(() => ({
  BUILDBOT_URLS: masters.map(({ url }) => url).join(),
  FOLLOW_UP_SECONDS: "1",
}));
const { newRepo, say } = running;

function breakBuild(log, files = ["llvm/lib/Support/Path.cpp"], repo = newRepo()) {
  const pull = repo.addPull({ files });
  master.commit({ revision: pull.mergeCommit, files });
  return { pull, build: master.build({ log: LOGS[log] }) };
}

test("the full log gives the cause that the excerpt lacks, and never the environment", async () => {
  const { pull, build } = breakBuild("assertion", [GVN]);
  await say(pull, "llvm-ci", failureComment(build, LOGS["only passes"]));
  await untilItSays(pull, "value has no leader");
  const stored = readdirSync(running.app.folder).map((name) =>
    readFileSync(join(running.app.folder, name)),
  );

  expect(markersOf(pull)).toEqual(["verdict this-change"]);
  expect(triageOf(pull).body).toContain(`${build.url}/steps/1/logs/stdio`);
  expect(Buffer.concat(stored).includes("value has no leader")).toBe(true);
  expect(Buffer.concat(stored).includes(WORKER_SECRET)).toBe(false);
});

/** Lands a commit on GitHub, and tells the master of it. */
function land(repo, message = "Reword a note", files = ["docs/note.md"]) {
  return master.commit({ revision: repo.addCommit({ message, files }).sha, message, files });
}

test("a pass with the change still in clears it, also if the App restarts meanwhile", async () => {
  const repo = newRepo();
  for (const log of [LOGS.assertion, undefined]) master.build({ revision: land(repo), log });
  const { pull, build } = breakBuild("assertion", undefined, repo);
  await say(pull, "llvm-ci", failureComment(build, LOGS.assertion));
  await untilItSays(pull, "had come and gone before this change");
  expect(verdictOf(pull)).toBe("unclear");
  await running.app.stop();
  land(repo);
  master.build({ result: "cancelled", steps: [{ name: "test", result: "cancelled" }] });
  master.build();
  await running.app.restart();

  await untilItSays(pull, "The step passed in [build 5]");
  expect(verdictOf(pull)).toBe("not-this-change");
});

test("it says that the builder is still red, and then blames the change after its revert", async () => {
  const repo = newRepo();
  const { pull, build } = breakBuild("assertion", undefined, repo);
  land(repo);
  master.build({ log: LOGS.assertion });
  await say(pull, "llvm-ci", failureComment(build, LOGS.assertion));
  await untilItSays(pull, "**Still red** since [the reported build]");

  const revert = `Revert it (#7)\n\nThis reverts commit ${pull.mergeCommit}.`;
  land(repo, revert, ["llvm/lib/Support/Path.cpp"]);
  master.build();
  await waitFor(() => markersOf(pull).length === 2);
  expect(markersOf(pull)).toEqual(["verdict this-change", "alert"]);
  await untilItSays(pull, "This change was reverted in [PR 7]");
});

test("a build that passes the step and fails a later one is not called green", async () => {
  const repo = newRepo();
  const pull = repo.addPull({ files: [GVN] });
  master.commit({ revision: pull.mergeCommit, files: [GVN] });
  const failing = (name) => ({ name, result: "failure", log: LOGS.assertion });
  const build = master.build({ builder: "two-steps", steps: [failing("check")] });
  land(repo, "Mend it", [GVN]);
  master.build({ builder: "two-steps", steps: [{ name: "check" }, failing("check-stage2")] });

  await say(pull, "llvm-ci", failureComment(build, LOGS.assertion));
  await untilItSays(pull, "**This failure is gone** since");
});

test("a pull request with many reports hears of its later builds too", async () => {
  const repo = newRepo();
  const pull = repo.addPull({ files: [GVN] });
  master.commit({ revision: pull.mergeCommit, files: [GVN] });
  const builders = ["one", "two", "three", "four"];
  for (const builder of builders) {
    const build = master.build({ builder, log: LOGS.assertion });
    await say(pull, "llvm-ci", failureComment(build, LOGS.assertion));
  }
  expect(triageOf(pull).body).not.toContain("Green again");

  land(repo, "Mend it", [GVN]);
  for (const builder of builders) master.build({ builder });
  await untilItSays(pull, "Green again");
});

test("the builds before it show that the failure is older", async () => {
  const repo = newRepo();
  for (const log of [LOGS.assertion, undefined]) master.build({ revision: land(repo), log });
  const { pull, build } = breakBuild("assertion", [GVN], repo);
  await say(pull, "llvm-ci", failureComment(build, LOGS.assertion));

  await untilItSays(pull, "had come and gone before this change, in [build 1]");
  expect(verdictOf(pull)).toBe("unclear");
});

test("/triage and explain both take a build's link", async () => {
  const { pull, build } = breakBuild("assertion", [GVN]);
  await say(pull, "reader", `/triage ${build.url}`);
  const explained = await runCli(["explain", "--json", build.url], {
    env: { BUILDBOT_URLS: master.url },
  });

  expect(triageOf(pull).body).toContain("value has no leader");
  expect(JSON.parse(explained.stdout)).toMatchObject({
    report: { builder: "linux-x86" },
    failures: [{ kind: "crash" }],
  });
});

test("explain makes the same look-ups for a pull request, but only on listed masters", async () => {
  const { pull, build } = breakBuild("assertion", [GVN]);
  pull.addComment("llvm-ci", failureComment(build, LOGS["only passes"]));
  const env = { ...running.github.env, GITHUB_TOKEN: running.github.userToken("reader") };
  const explain = async (more) =>
    JSON.parse(
      (await runCli(["explain", "--json", pull.url], { env: { ...env, ...more } })).stdout,
    );

  expect((await explain({})).failures).toMatchObject([{ kind: "unknown", cause: null }]);
  expect(master.requests).toEqual([]);
  expect((await explain({ BUILDBOT_URLS: master.url })).verdict.blame).toBe("this-change");
});

test("explain keeps a build's logs when the builds around it cannot be read", async () => {
  const { build } = breakBuild("assertion");
  Object.assign(master, { fault: { status: 500 }, faultyPaths: /^buildrequests/ });
  const { stdout, stderr } = await runCli(["explain", build.url], {
    env: { BUILDBOT_URLS: master.url },
  });

  expect(stdout).toContain("value has no leader");
  expect(stderr).toContain("Leaving out the builds around");
});
