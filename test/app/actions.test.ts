import { fromMarkdown } from "mdast-util-from-markdown";
import { runnerLog } from "../support/github/index.js";
import { checkAgainstSpec } from "../support/github/spec.js";
import { LOGS } from "../support/sample-logs.js";
import { runCli } from "../support/start-app.js";
import { GVN, markersOf, triageOf, untilItSays, useApp, verdictOf } from "./running-app.js";

const running = useApp();
const { say } = running;

const PATH = { path: "llvm/lib/Support/Path.cpp", patch: "@@ -1 +1 @@\n-int a;\n+long a;" };
const ASSERTS = [{ output: LOGS.assertion }];
const PASSES = [{}];

function newRepo(config = "") {
  const repo = running.newRepo({ config: `actions: true\n${config}` });
  repo.addCommit({ files: ["llvm/lib/IR/Type.cpp"] });
  return repo;
}

const openPull = (repo, options) =>
  repo.addPull({ merged: false, fork: "visitor", files: [PATH], ...options });

async function finish(run, jobs, options) {
  await run.finish(jobs, options);
  await running.app.idle();
  return run;
}

const check = (pull, jobs, options) => finish(pull.repo.startRun({ pull, ...options }), jobs);

/** A run of the default branch that ended before the App was there to hear of it. */
function ranOnMain(repo, jobs, options) {
  running.github.silently(() => repo.startRun(options).finish(jobs));
}

/** A pull request whose check has failed, on a base with these jobs. */
async function failedPull(jobs, atBase, options) {
  const repo = newRepo();
  if (atBase) ranOnMain(repo, atBase);
  const pull = openPull(repo, options);
  return { repo, pull, run: await check(pull, jobs), body: triageOf(pull)?.body };
}

function logsRead(repo) {
  const ids = new Set(repo.runs.flatMap(({ jobs }) => jobs.map(({ id }) => id)));
  return running.github.logRequests.filter(({ job }) => ids.has(job));
}

describe("a failure is sorted as", () => {
  test("new with this change", async () => {
    const { pull, body } = await failedPull(ASSERTS, PASSES, { files: [GVN] });
    expect(markersOf(pull)).toEqual(["verdict this-change"]);
    expect(body).toContain("New with this change");
    expect(body).toContain("value has no leader");
    expect(body).not.toMatch(/exit code 1|could not lock|checks failed|2026-01-05T/);
  });

  test("already failing at its base", async () => {
    const { pull, body } = await failedPull(ASSERTS, ASSERTS);
    expect(verdictOf(pull)).toBe("not-this-change");
    expect(body).toContain("Already failing at its base");
  });

  test("not run at its base", async () => {
    const { pull, body } = await failedPull(ASSERTS, [
      { output: LOGS["compile error"], failedStep: "Build" },
    ]);
    expect(verdictOf(pull)).toBe("unclear");
    expect(body).toContain("Not run at its base");
  });

  test.each([
    ["a full disk", LOGS["full disk"], "not-this-change", "The runner's fault"],
    [
      "a lost runner, which a change can cause",
      "##[error]The runner has received a shutdown signal.",
      "unclear",
      "The runner was lost",
    ],
  ])("the runner's: %s", async (_, output, verdict, words) => {
    const { pull, body } = await failedPull([{ output }], PASSES);
    expect(verdictOf(pull)).toBe(verdict);
    expect(body).toContain(words);
  });

  test("recurring, when Buildbot has seen it on merged changes", async () => {
    const repo = newRepo();
    for (const build of [1, 2])
      await running.report(repo.addPull({ files: ["llvm/lib/IR/Use.cpp"] }), "assertion", {
        url: `https://ci.example.org/#/builders/1/builds/${build}`,
      });
    const pull = openPull(repo);
    await finish(repo.startRun({ pull }), ASSERTS, { at: Date.now() + 5000 });
    expect(verdictOf(pull)).toBe("not-this-change");
    expect(triageOf(pull).body).toContain("Recurring elsewhere");
  });

  test("passed on a re-run, which alone clears nobody", async () => {
    const { pull, run } = await failedPull(ASSERTS, PASSES);
    await finish(run.rerun(), PASSES);
    await untilItSays(pull, "All green after a re-run");
    expect(verdictOf(pull)).toBe("unclear");
    expect(triageOf(pull).body).toContain("attempt 2");
  });
});

test("a flake that was marked on one open pull request is cleared on the next", async () => {
  const { repo, pull } = await failedPull(ASSERTS, PASSES);
  await say(pull, "triager", "/triage flaky");
  const next = openPull(repo);
  await finish(repo.startRun({ pull: next }), ASSERTS, { at: Date.now() + 5000 });
  expect(verdictOf(next)).toBe("not-this-change");
});

describe("a change is not cleared", () => {
  test("by other forks' logs, which also clear no merged change", async () => {
    const repo = newRepo();
    for (const fork of ["one", "two", "three"]) await check(openPull(repo, { fork }), ASSERTS);
    const open = openPull(repo);
    await finish(repo.startRun({ pull: open }), ASSERTS, { at: Date.now() + 5000 });
    const merged = repo.addPull({ files: [PATH], createdAt: Date.now() + 5000 });
    await running.report(merged, "assertion");
    expect([verdictOf(open), verdictOf(merged)]).toEqual(["unclear", "unclear"]);
  });

  test("by a fork's run of the base commit, on a branch that it named main", async () => {
    const repo = newRepo();
    const head = repo.commits[0].sha;
    await check(openPull(repo, { fork: "other", branch: "main", head }), ASSERTS);
    const pull = openPull(repo);
    await check(pull, ASSERTS);
    expect(verdictOf(pull)).toBe("unclear");
  });

  test("by a base that fails another test, or in another job", async () => {
    const elsewhere = [{ output: LOGS["assertion elsewhere"] }, { ...ASSERTS[0], name: "arm" }];
    expect(verdictOf((await failedPull(ASSERTS, elsewhere)).pull)).toBe("unclear");
  });

  test("while a second failure is its own", async () => {
    const jobs = [...ASSERTS, { name: "arm", output: LOGS.mismatch }];
    const { pull, body } = await failedPull(jobs, [...ASSERTS, { name: "arm" }]);
    expect(verdictOf(pull)).toBe("unclear");
    expect(body).toMatch(/New with this change[^]*Already failing at its base/);
  });

  test("while a second step fails without a word", async () => {
    const silent = "##[group]Run ./lint\nshell: /bin/sh {0}\n##[endgroup]";
    const output = `${LOGS.assertion}\n##[error]Process completed with exit code 1.\n${silent}`;
    expect(verdictOf((await failedPull([{ output }], ASSERTS)).pull)).toBe("unclear");
  });

  test.each([
    ["attempt", (run) => run.rerun()],
    ["run", ({ repo, pull }) => repo.startRun({ pull })],
  ])("when the disk fills up in the next %s after a real failure", async (_, next) => {
    const { pull, run } = await failedPull(ASSERTS, PASSES);
    await finish(next(run), [{ output: LOGS["full disk"] }]);
    await untilItSays(pull, "The runner's fault");
    expect(verdictOf(pull)).toBe("unclear");
  });

  test.each([
    ["it names its base", () => ({ output: LOGS.assertion })],
    ["it does not", () => ({ log: runnerLog(LOGS.assertion) })],
  ])("by a failure that main had fixed when the log says %s", async (_, jobOf) => {
    const repo = newRepo();
    ranOnMain(repo, ASSERTS, { createdAt: Date.now() - 20_000 });
    const pull = openPull(repo);
    repo.addCommit({ files: [GVN] });
    ranOnMain(repo, PASSES, { createdAt: Date.now() - 10_000 });
    await check(pull, [jobOf()]);
    expect(verdictOf(pull)).toBe("unclear");
  });

  test.each([
    [404, "GitHub has no log"],
    [500, "GitHub has no log"],
    [410, "The log has expired"],
  ])("when a log answers %s", async (log, words) => {
    const { pull, body } = await failedPull([...ASSERTS, { name: "arm", log }], ASSERTS);
    expect(verdictOf(pull)).toBe("unclear");
    expect(body).toContain(words);
    expect(body.split("<sub>")[0]).not.toMatch(/flak/i);
  });
});

test("the base is looked for behind commits that only edit docs", async () => {
  const verdictBehind = async (path) => {
    const repo = newRepo();
    ranOnMain(repo, ASSERTS);
    repo.addCommit({ files: [path] });
    const pull = openPull(repo);
    await check(pull, ASSERTS);
    return verdictOf(pull);
  };
  expect(await verdictBehind("README.md")).toBe("not-this-change");
  expect(await verdictBehind("llvm/lib/IR/Type.cpp")).toBe("unclear");
});

test("a branch that is built as it is, is compared with its merge base", async () => {
  const repo = newRepo();
  ranOnMain(repo, ASSERTS);
  const head = repo.addCommit({}, "topic").sha;
  repo.addCommit();
  ranOnMain(repo, PASSES);
  const pull = openPull(repo, { fork: undefined, branch: "topic", head });
  await check(pull, ASSERTS, { event: "push" });
  expect(verdictOf(pull)).toBe("not-this-change");
});

test("the verdict follows when the base's own run ends", async () => {
  const repo = newRepo();
  const atBase = repo.startRun();
  const pull = openPull(repo);
  await check(pull, ASSERTS);
  expect(triageOf(pull).body).toContain("has not ended yet");
  await finish(atBase, ASSERTS);
  await untilItSays(pull, "Already failing at its base");
});

test("of 100 jobs with three failures of one cause, three logs are read, without the token", async () => {
  const matrix = Array.from({ length: 101 }, (_, at) => ({ name: `test (${at})` }));
  const jobs = matrix.map((job, at) => (at % 50 === 0 ? { ...job, ...ASSERTS[0] } : job));
  const { repo, pull, body } = await failedPull(jobs, matrix);
  await check(pull, PASSES, { workflow: "Lint" });
  expect(logsRead(repo).map(({ authorization }) => authorization)).toEqual(
    Array(3).fill(undefined),
  );
  expect(body.match(/value has no leader/g).length).toBeLessThan(3);
  expect(body).toContain("test (100)");
});

test("a push outdates the results, a late event changes nothing, and green is told", async () => {
  const repo = newRepo("labels: { this-change: broke }");
  const pull = openPull(repo, { files: [GVN] });
  const late = repo.startRun({ pull, workflow: "Slow" });
  await check(pull, ASSERTS);
  expect([...pull.labels]).toEqual(["broke"]);

  await pull.push();
  await untilItSays(pull, "out of date");
  const { body } = triageOf(pull);
  await finish(late, [{ output: LOGS.mismatch }]);
  expect(triageOf(pull).body).toBe(body);

  await check(pull, PASSES);
  await untilItSays(pull, "All green");
  expect(pull.appComments).toHaveLength(1);
  expect([...pull.labels]).toEqual([]);
});

test("a log or a result that lags behind its webhook is read a moment later", async () => {
  const { repo, pull, run } = await failedPull([{ log: 404 }], PASSES);
  const other = openPull(repo);
  const lagging = repo.startRun({ pull: other });
  const delivered = lagging.finish(ASSERTS);
  lagging.conclusion = null;
  await delivered;
  await running.app.idle();
  expect(other.appComments).toEqual([]);

  lagging.conclusion = "failure";
  run.jobs[0].log = runnerLog(LOGS.assertion);
  await Promise.all([pull, other].map((each) => untilItSays(each, "value has no leader")));
  expect(triageOf(pull).body).not.toContain("no log");
});

test("a job that ran out of time is a failure, and one that its matrix gave up is not", async () => {
  const verdictAfter = async (minutes) => {
    const repo = newRepo();
    ranOnMain(repo, ASSERTS);
    const pull = openPull(repo);
    const run = repo.startRun({ pull });
    const delivered = run.finish([...ASSERTS, { name: "arm", conclusion: "cancelled" }]);
    run.jobs[1].completedAt = new Date(Date.now() + minutes * 60_000).toISOString();
    await delivered;
    await running.app.idle();
    return [verdictOf(pull), triageOf(pull).body.includes("Cancelled, and so not judged")];
  };
  expect(await verdictAfter(0)).toEqual(["not-this-change", true]);
  expect(await verdictAfter(90)).toEqual(["unclear", false]);
});

test("what a fork names its jobs, or prints, stays text", async () => {
  const text = "` @llvm/all <img src=x> [a](https://example.org) #1\nLog: whole";
  const { body } = await failedPull([{ name: text, output: `\`\`\`\n##[error]${text}` }], PASSES);
  const prose = [];
  const collect = (node) => {
    if (node.type === "text" || node.type === "html") prose.push(node.value);
    if (node.type === "link") prose.push(node.url);
    node.children?.forEach(collect);
  };
  collect(fromMarkdown(body));
  expect(body).toContain("@llvm/all");
  expect(prose.join(" ")).not.toMatch(/@llvm|<img|example\.org|#1/);
});

test("an export holds the jobs, which an import reads back", async () => {
  const { repo } = await failedPull(ASSERTS, null);
  const { stdout } = await runCli(["export"], { env: running.app.env });
  const lines = stdout.split("\n").filter((line) => line.includes(`"${repo.fullName}"`));
  const input = lines.join("\n");
  const imported = await runCli(["import", "-", "--json", "--db", ":memory:"], { input });
  expect(JSON.parse(imported.stdout)).toMatchObject({
    report: { builder: "CI / build" },
    failures: [{ kind: "crash" }],
  });
});

test("a run that failed before it had a job is told", async () => {
  const pull = openPull(newRepo());
  await finish(pull.repo.startRun({ pull }), [], { conclusion: "startup_failure" });
  expect(triageOf(pull).body).toContain("GitHub has no log");
});

test("/triage reads runs that the App never heard of", async () => {
  const pull = openPull(newRepo("mode: on-demand"), { files: [GVN] });
  running.github.silently(() => pull.repo.startRun({ pull }).finish(ASSERTS));
  await say(pull, "reader", "/triage");
  expect(verdictOf(pull)).toBe("this-change");
});

describe("nothing is said or read", () => {
  test.each([
    ["without the config", "", undefined],
    ["of a cancelled run", "actions: true", "cancelled"],
    ["of an ignored workflow", "actions: true\nignoreWorkflows: [c*]", undefined],
    ["of a workflow that is not listed", "actions: true\nworkflows: lint.yml", undefined],
    ["of an ignored job", "actions: true\nignoreBuilders: [CI / build]", undefined],
  ])("%s", async (_, config, conclusion) => {
    const pull = openPull(running.newRepo({ config }));
    await finish(pull.repo.startRun({ pull }), ASSERTS, { conclusion });
    expect([pull.appComments, logsRead(pull.repo)]).toEqual([[], []]);
  });

  test("without the Actions permission, and Buildbot's reports are still answered", async () => {
    const { permissions } = running.github.registration;
    delete permissions.actions;
    const { pull } = await failedPull(ASSERTS, null, { files: [GVN] });
    expect(pull.appComments).toEqual([]);
    const doctor = await runCli(["doctor"], { env: running.app.env });
    expect(doctor.stdout).toMatch(/^FAIL +Actions +Missing: actions \(read\)\. A config says/m);
    await pull.merge();
    await running.report(pull, "assertion");
    permissions.actions = "read";
    expect(verdictOf(pull)).toBe("this-change");
  });
});

test("all of these calls, and their answers, are as GitHub's spec says", () => {
  const calls = running.github.requests.filter(({ path }) => /actions|pulls$/.test(path));
  expect(calls.length).toBeGreaterThan(0);
  expect(checkAgainstSpec(calls).violations).toEqual([]);
});

test("/triage rebuild re-runs the failed jobs once, and needs the permission for it", async () => {
  const { pull, run } = await failedPull(ASSERTS, PASSES);
  await say(pull, "triager", "/triage rebuild");
  expect(triageOf(pull).body).toContain("Actions write permission");
  await say(pull, "triager", "/triage bisect");
  expect(pull.appComments.at(-1).body).toContain("cannot run a job again on another commit");
  expect(run.attempt).toBe(1);

  const { permissions } = running.github.registration;
  const granted = permissions.actions;
  permissions.actions = "write";
  const other = await failedPull(ASSERTS, PASSES);
  await say(other.pull, "triager", "/triage rebuild");
  await say(other.pull, "triager", "/triage rebuild");
  permissions.actions = granted;
  expect(other.run.attempt).toBe(2);
  await finish(other.run, PASSES);
  await untilItSays(other.pull, "re-run");
});
