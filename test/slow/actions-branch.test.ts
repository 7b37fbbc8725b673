import { checkAgainstSpec } from "../support/github/spec.js";
import { waitFor } from "../support/github/index.js";
import { LOGS } from "../support/sample-logs.js";
import { markersOf, triageOf, untilItSays, useApp, verdictOf } from "../app/running-app.js";

const running = useApp();

const VERIFIER = "llvm/lib/IR/Verifier.cpp";
const PATH = { path: "llvm/lib/Support/Path.cpp", patch: "@@ -1 +1 @@\n-int a;\n+long a;" };
const BROKEN = { output: LOGS["compile error"], failedStep: "Build" };
const onBoth = (job) => ["linux", "arm"].map((name) => ({ ...job, name }));

function newRepo() {
  const repo = running.newRepo({ config: "actions: true" });
  repo.addCommit({ files: [PATH] });
  return repo;
}

async function finish(run, jobs, options) {
  await run.finish(jobs, options);
  await running.app.idle();
  return run;
}

async function redNow(repo) {
  const response = await fetch(`${running.app.url}/api/v1/repos/${repo.fullName}/now`);
  return (await response.json()).breakages;
}

test("a failed matrix is one breakage, whose culprit is told until its revert", async () => {
  const repo = newRepo();
  // The App was not there to hear of the last green run.
  running.github.silently(() => repo.startRun().finish(onBoth({})));
  const [bystander, guilty] = [PATH, VERIFIER].map((file) => repo.addPull({ files: [file] }));
  const cancelled = { conclusion: "cancelled", failedStep: "Build" };
  await finish(repo.startRun(), onBoth(cancelled), cancelled);
  repo.addCommit({ files: ["README.md"] });
  await finish(repo.startRun(), onBoth(BROKEN));

  const [breakage, ...others] = await redNow(repo);
  expect(others).toEqual([]);
  expect(breakage.builders.toSorted()).toEqual(["CI / arm", "CI / linux"]);
  expect(breakage.suspects).toHaveLength(3);
  expect(breakage.suspects[0]).toMatchObject({ number: guilty.number, blame: "this-change" });
  await untilItSays(guilty, "no member named");
  expect([bystander, guilty].map(markersOf)).toEqual([[], ["verdict this-change"]]);

  const message = `Revert it\n\nThis reverts commit ${guilty.mergeCommit}.`;
  repo.addCommit({ files: [VERIFIER], message });
  await finish(repo.startRun(), onBoth({}));
  expect(await redNow(repo)).toEqual([]);
  await untilItSays(guilty, "reverted");
});

test("a re-run that passes ends the breakage, and blames nobody", async () => {
  const repo = newRepo();
  await finish(repo.startRun(), [{}]);
  const pull = repo.addPull({ files: [PATH] });
  const run = await finish(repo.startRun(), [{ output: LOGS["test timeout"] }]);
  expect(await redNow(repo)).toHaveLength(1);
  await finish(run.rerun(), [{}]);
  expect(await redNow(repo)).toEqual([]);
  expect(verdictOf(pull)).not.toBe("this-change");
});

test("a job that its workflow has not run for over a week is no longer red", async () => {
  const repo = newRepo();
  const runDaysAgo = (days, jobs) => {
    const at = Date.now() - days * 86_400_000;
    repo.addCommit({ files: [PATH], date: at });
    return finish(repo.startRun({ createdAt: at }), jobs, { at });
  };
  await runDaysAgo(10, onBoth(BROKEN));
  await runDaysAgo(3, [{ ...BROKEN, name: "linux" }, { name: "arm64" }]);
  expect((await redNow(repo))[0].builders.toSorted()).toEqual(["CI / arm", "CI / linux"]);

  await runDaysAgo(1, [{ ...BROKEN, name: "linux" }, { name: "arm64" }]);
  expect(await redNow(repo)).toMatchObject([{ builders: ["CI / linux"] }]);
});

test("a failure that comes and goes on main clears a pull request whose base passed", async () => {
  const repo = newRepo();
  const HOUR = 3_600_000;
  for (const [hour, job] of [
    {},
    { output: LOGS.assertion },
    {},
    {},
    { output: LOGS.assertion },
    {},
    {},
  ].entries()) {
    const at = Date.now() - (10 - hour) * 5 * HOUR;
    repo.addCommit({ files: [PATH], date: at - HOUR });
    await finish(repo.startRun({ createdAt: at - HOUR }), [job], { at });
  }
  const pull = repo.addPull({ merged: false, fork: "visitor", files: [PATH] });
  await finish(repo.startRun({ pull }), [{ output: LOGS.assertion }]);
  expect(triageOf(pull).body).toContain("Recurring elsewhere");
  expect(verdictOf(pull)).toBe("not-this-change");
});

test("a log that comes a moment late is read", async () => {
  const repo = newRepo();
  await finish(repo.startRun(), [{}]);
  repo.addPull({ files: [VERIFIER] });
  const run = await finish(repo.startRun(), [{ ...BROKEN, log: 404 }]);
  run.jobs[0].log = LOGS["compile error"];
  await waitFor(async () => JSON.stringify(await redNow(repo)).includes("no member named"));
});

test("only the branch's own failed runs turn it red", async () => {
  const repo = newRepo();
  const pull = repo.addPull({ merged: false, fork: "visitor", branch: "main", files: [PATH] });
  await finish(repo.startRun({ pull }), [BROKEN]);
  await finish(repo.startRun({ event: "workflow_run" }), [BROKEN]);
  await finish(repo.startRun(), [BROKEN], { conclusion: "cancelled" });
  await finish(repo.startRun(), [BROKEN], { conclusion: "success" });
  expect(await redNow(repo)).toEqual([]);
});

test("all of these calls, and their answers, are as GitHub's spec says", () => {
  const calls = running.github.requests.filter(({ path }) => path.includes("/actions/"));
  expect(calls.length).toBeGreaterThan(0);
  expect(checkAgainstSpec(calls).violations).toEqual([]);
});
