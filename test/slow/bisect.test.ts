import { startMaster } from "../support/buildbot/master.js";
import { waitFor } from "../support/github/index.js";
import { LOGS } from "../support/sample-logs.js";
import { runCli } from "../support/start-app.js";
import { failBatch } from "../app/failed-batch.js";
import { triageOf, untilItSays, useApp, verdictOf } from "../app/running-app.js";

// Each look at a master waits a second, so the tests run side by side, each on a master of its own.
const CONTROLLED = 11;
const [controlled, readOnly] = await Promise.all(
  [CONTROLLED, 1].map((length) => Promise.all(Array.from({ length }, startMaster))),
);
const masters = [...controlled, ...readOnly];
afterAll(() => Promise.all(masters.map((each) => each.close())));

const running = useApp(() => ({
  BUILDBOT_URLS: readOnly.map(({ url }) => url).join(),
  BUILDBOT_CONTROL: masters
    .slice(0, CONTROLLED)
    .map(({ url }) => url)
    .join(),
  FOLLOW_UP_SECONDS: "1",
}));
const { say } = running;

async function batchOn(master, options) {
  return { master, ...(await failBatch(running, master, options)) };
}
const batch = (options) => batchOn(controlled.pop(), options);
const built = ({ controls }) => controls.requests.map(({ revision }) => revision);
const lastReply = (pull) => pull.appComments.at(-1).body;

test.concurrent("a bisection tells the culprit, and clears the others", async () => {
  const { master, pulls, reported, shas } = await batch({ culprit: 2 });
  await say(reported, "triager", "/triage bisect");
  await say(reported, "triager", "/triage Bisect");
  expect(lastReply(reported)).toContain("is not done twice");

  await waitFor(() => verdictOf(pulls[2]) === "this-change", { timeoutMs: 25_000 });
  await untilItSays(pulls[2], "passes at its parent");
  await waitFor(() => verdictOf(reported) === "not-this-change");
  await untilItSays(reported, `The cause is [\`${shas[2].slice(0, 10)}\`]`);
  expect(built(master).length).toBeLessThanOrEqual(5);
  expect(triageOf(reported).body).not.toContain("Green again");
  expect([0, 1, 3].map((index) => pulls[index].appComments)).toEqual([[], [], []]);

  const requests = await fetch(`${running.app.url}/repos/${reported.repo.fullName}/requests`);
  expect(await requests.text()).toMatch(
    new RegExp(
      `triager</strong> asked to bisect[^]*its parent[^]*${built(master).length} builds started`,
    ),
  );

  const { stdout } = await runCli(["export"], { env: running.app.env });
  const copy = { DATABASE_URL: `${running.app.folder}/copy.db` };
  await runCli(["import", "-"], { env: copy, input: stdout });
  const actionsIn = (lines) =>
    lines.split("\n").filter((line) => line.includes('"action"') && line.includes(master.url));
  expect(actionsIn(stdout).length).toBeGreaterThan(2);
  expect(actionsIn((await runCli(["export"], { env: copy })).stdout)).toEqual(actionsIn(stdout));
});

test.concurrent("it can be asked for on a suspect that has heard of no build", async () => {
  const { pulls } = await batch({ size: 2, culprit: 0 });
  await say(pulls[0], "reader", "/triage bisect");
  expect(lastReply(pulls[0])).toContain("needs the triage role");

  await say(pulls[0], "triager", "/triage bisect");
  await waitFor(() => verdictOf(pulls[0]) === "this-change", { timeoutMs: 25_000 });
});

test.concurrent("a directly pushed culprit gets the command that reverts it", async () => {
  const { reported, shas } = await batch({ size: 2, culprit: 0, direct: 0 });
  await say(reported, "triager", "/triage bisect");
  await waitFor(() => triageOf(reported).body.includes(`git revert ${shas[0]}`), {
    timeoutMs: 25_000,
  });
});

test.concurrent("a failure that the builds do not repeat blames and clears nobody", async () => {
  const { pulls, reported } = await batch({ size: 2, culprit: Infinity });
  await say(reported, "triager", "/triage bisect");
  await waitFor(() => triageOf(reported).body.includes("contradict"), { timeoutMs: 25_000 });
  expect(pulls.map(verdictOf)).toEqual([null, "unclear"]);
});

test.concurrent("a rebuild that passes is told as that, and is no return to green", async () => {
  const { master, reported, shas } = await batch({ culprit: Infinity });
  const comment = await say(reported, "triager", "/triage rebuild");
  await reported.editComment(comment, "/triage rebuild ");
  await untilItSays(reported, "did not show this failure");
  await say(reported, "triager", "/triage rebuild");

  expect(master.controls.requests).toMatchObject([{ method: "rebuild", revision: shas[4] }]);
  expect(verdictOf(reported)).toBe("unclear");
  expect(triageOf(reported).body).not.toContain("Green again");
});

test.concurrent(
  "after an unclear answer it looks for the build, and does not ask again",
  async () => {
    const { master, reported } = await batch();
    master.controls.status = 502;
    await say(reported, "triager", "/triage rebuild");
    await untilItSays(reported, "and failed in the same way");
    expect(built(master)).toHaveLength(1);
  },
);

test.concurrent(
  "when the master refuses, it learns from the builds that a person starts",
  async () => {
    const { master, reported, shas, good, build } = await batch({
      size: 2,
      log: LOGS["link error"],
    });
    master.controls.status = 403;
    await say(reported, "triager", "/triage bisect");
    await untilItSays(reported, `Force a build of \`${shas[0]}\``);
    expect(triageOf(reported).body).toContain(build.url.replace(/\/builds.*/, ")"));

    master.build({ revision: shas[0].slice(0, 12), log: LOGS["link error"] });
    master.build({ revision: good });
    await untilItSays(reported, "The cause is");
    expect(verdictOf(reported)).toBe("not-this-change");
    expect(built(master)).toHaveLength(1);
  },
);

test.concurrent("a master that is not in BUILDBOT_CONTROL is never asked", async () => {
  const { master, reported } = await batchOn(readOnly.pop());
  await say(reported, "triager", "/triage rebuild");
  await untilItSays(reported, "not set up to start builds");
  master.build({ log: LOGS.mismatch });
  await untilItSays(reported, "and failed in the same way");
  expect(built(master)).toEqual([]);
});

test.concurrent("the daily cap stops a bisection, and says so", async () => {
  const { master, reported } = await batch({ config: "buildsPerDay: 1" });
  await say(reported, "triager", "/triage bisect");
  await untilItSays(reported, "`buildsPerDay`");
  expect(built(master)).toHaveLength(1);
});

test.concurrent("a dry run starts nothing, and shows the plan", async () => {
  const { master, repo, reported } = await batch({ config: "mode: dry-run" });
  await say(reported, "triager", "/triage bisect");
  const page = `${running.app.url}/repos/${repo.fullName}/threads/${reported.number}`;
  await waitFor(async () => (await (await fetch(page)).text()).includes("The App would ask"));
  expect(built(master)).toEqual([]);
  expect(reported.appComments).toEqual([]);
});

test.concurrent("the config can ask for the bisection and for the draft", async () => {
  running.github.registration.permissions.contents = "write";
  const config = "autoBisect: true\nautoRevert: true";
  const { pulls, repo } = await batch({ config, size: 2, culprit: 1, log: LOGS["link error"] });
  await waitFor(() => triageOf(pulls[1]).body.includes("is a draft"), { timeoutMs: 25_000 });
  expect(repo.thread(3).body).toContain(`Reverts ${repo.fullName}#2.`);
  expect(repo.threads.size).toBe(3);
});
