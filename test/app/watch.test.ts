import { failureComment } from "../support/buildbot/master.js";
import { waitFor } from "../support/github/index.js";
import { pushWebhook, threadWebhook } from "../support/github/webhook-payloads.js";
import { LOGS } from "../support/sample-logs.js";
import { GVN, markersOf, triageOf, untilItSays } from "./running-app.js";
import { useWatchedMaster, VERIFIER } from "./watched-project.js";

const watched = useWatchedMaster();
const { newProject, running } = watched;
const COMPILE_ERROR = LOGS["compile error"];
const blamed = ({ suspects }) => suspects.filter(({ blame }) => blame === "this-change");

/** A green build, then three pull requests of which the second breaks the build. */
function breakInBatch(options?) {
  const project = newProject(options);
  project.build("linux");
  const pulls = [project.merge(), project.merge([VERIFIER]), project.merge(["llvm/docs/a.rst"])];
  return { project, pulls, guilty: pulls[1], build: project.build("linux", COMPILE_ERROR) };
}

test.concurrent("only the culprit of a batch is told, and follows it to its revert", async () => {
  const { project, pulls, guilty } = breakInBatch();
  const [breakage, ...others] = await project.red();

  expect(others).toEqual([]);
  expect(breakage).toMatchObject({ builders: [project.builderName("linux")], branch: "main" });
  expect(breakage.suspects).toHaveLength(3);
  expect(blamed(breakage)).toMatchObject([{ number: guilty.number, author: guilty.author }]);
  expect(pulls.map(markersOf)).toEqual([[], ["verdict this-change"], []]);

  project.push([VERIFIER], `Revert it\n\nThis reverts commit ${guilty.mergeCommit}.`);
  project.build("linux");
  expect(await project.red()).toEqual([]);
  await untilItSays(guilty, "reverted");
  expect(markersOf(guilty)).toEqual(["verdict this-change"]);

  project.merge([VERIFIER]);
  project.build("linux", COMPILE_ERROR);
  await project.red();
  expect(triageOf(guilty).body).toContain("**Green again**");
});

test.concurrent("a direct push that breaks two builders is one breakage", async () => {
  const project = newProject({ config: "commitComments: true" });
  for (const name of ["fast", "slow"]) project.build(name);
  const sha = project.push([VERIFIER]);
  project.build("fast", COMPILE_ERROR);
  const bystander = project.merge();
  project.build("slow", COMPILE_ERROR.replace("no member named", "class has no member named"));
  const [breakage, ...others] = await project.red();

  expect(others).toEqual([]);
  expect(breakage.builders).toEqual(["fast", "slow"].map(project.builderName));
  expect(breakage.suspects).toMatchObject([{ sha, number: null, blame: "this-change" }]);
  expect(bystander.appComments).toEqual([]);
  expect(project.repo.commitComments).toEqual([
    { sha, body: expect.stringContaining("Likely caused by this change") },
  ]);
  expect(project.repo.commitComments[0].body).not.toContain("/triage");

  project.push([VERIFIER]);
  project.build("fast");
  expect(await project.red()).toMatchObject([{ builders: [project.builderName("slow")] }]);
});

test.concurrent("a second breakage of a red builder has a range of its own", async () => {
  const project = newProject();
  project.build("linux");
  const first = project.merge(["flang/test/Lower/array.f90"]);
  project.build("linux", LOGS["flang mismatch"]);
  const second = project.merge([GVN]);
  project.build("linux", `${LOGS["flang mismatch"]}\n${LOGS.assertion}`);

  const numbers = (await project.red()).map(({ suspects }) => suspects.map((it) => it.number));
  expect(numbers).toEqual([[second.number], [first.number]]);
  expect([first, second].map(markersOf)).toEqual([
    ["verdict this-change"],
    ["verdict this-change"],
  ]);
});

test.concurrent("a failure's range reaches back past builds that stopped earlier", async () => {
  const project = newProject();
  const steps = (compile, test?) => ({
    steps: [
      { name: "compile", result: compile ? "failure" : "success", log: compile },
      ...(compile ? [] : [{ name: "test", result: test ? "failure" : "success", log: test }]),
    ],
  });
  project.build("linux", undefined, steps(null));
  project.merge([VERIFIER]);
  const hidden = project.merge([GVN]);
  project.build("linux", undefined, steps(COMPILE_ERROR));
  const fix = project.merge([VERIFIER]);
  project.build("linux", undefined, steps(null, LOGS.assertion));
  expect((await project.red()).map(blamed)).toMatchObject([[{ number: hidden.number }]]);
  expect(fix.appComments).toEqual([]);

  project.merge([VERIFIER]);
  const stopped = project.build("linux", undefined, steps(COMPILE_ERROR));
  expect(await project.red()).toMatchObject([
    { failure: { kind: "compile-error" } },
    { failure: { kind: "crash" }, streaks: [{ hiddenBy: { url: stopped.url } }] },
  ]);
});

test.concurrent("it says when the cause has changed", async () => {
  const { project } = breakInBatch();
  project.merge();
  project.build("linux", LOGS["link error"]);
  expect(await project.red()).toMatchObject([
    { failure: { kind: "link-error" }, formerCause: expect.stringContaining("hasPoisonFlags") },
  ]);
});

const unittest = (name, error = "AssertionError: 6 != 2") =>
  `${"=".repeat(70)}\nFAIL: test_${name} (shop.Test.test_${name})\n${"-".repeat(70)}\nTraceback (most recent call last):\n  File "tests/test_${name}.py", line 3, in test_${name}\n${error}\n`;
const testsOf = (breakages) => breakages.map(({ failure }) => failure.tests[0].split(" ")[0]);

test.concurrent("a test that another one hid is not blamed on the other's fix", async () => {
  const project = newProject();
  project.build("linux");
  project.merge(["shop/price.py"]);
  project.build("linux", unittest("price"));
  const guilty = project.merge(["shop/rates.py"]);
  project.build("linux", unittest("price"));
  const fix = project.merge(["shop/price.py"]);
  for (let count = 0; count < 2; count++) project.build("linux", unittest("tax"));

  const [tax, ...others] = await project.red();
  expect(tax.suspects.map(({ number }) => number)).toContain(guilty.number);
  expect([others, fix.appComments]).toEqual([[], []]);
});

test.concurrent(
  "a failure that another hides stays red, and ends the other when it shows again",
  async () => {
    const project = newProject();
    project.build("linux");
    project.merge(["shop/rates.py"]);
    project.build("linux", unittest("tax"));
    project.merge(["shop/price.py"]);
    project.build("linux", unittest("price"));
    expect(await project.red()).toMatchObject([{}, { streaks: [{ hiddenBy: { number: 3 } }] }]);

    project.merge(["shop/cart.py"]);
    project.build("linux", unittest("tax"));
    expect(testsOf(await project.red())).toEqual([expect.stringContaining("test_tax")]);
  },
);

test.concurrent(
  "of two tests that failed together, the one that passes again is mended",
  async () => {
    const project = newProject();
    project.build("linux");
    project.merge();
    project.build("linux", unittest("price") + unittest("tax"));
    expect(await project.red()).toHaveLength(2);
    project.merge();
    project.build("linux", unittest("tax"));
    expect(testsOf(await project.red())).toEqual([expect.stringContaining("test_tax")]);
  },
);

test.concurrent("an edit to a bystander's file does not end a hidden failure", async () => {
  const project = newProject();
  project.build("linux");
  project.merge(["lib/alpha.c"]);
  project.merge([VERIFIER]);
  project.build("linux", COMPILE_ERROR);
  await project.red();
  project.merge(["lib/alpha.c"]);
  project.build("linux", "lib/alpha.c:2:14: error: 'nope' undeclared");
  expect(await project.red()).toMatchObject([{}, { streaks: [{ hiddenBy: { number: 3 } }] }]);
});

test.concurrent("an error in another file hides a compile error, and does not end it", async () => {
  const { project } = breakInBatch();
  project.merge(["lib/alpha.c"]);
  project.build("linux", "lib/alpha.c:2:14: error: 'nope' undeclared");
  expect(await project.red()).toMatchObject([
    { formerCause: null },
    { streaks: [{ hiddenBy: { number: 3 } }] },
  ]);
});

test.concurrent("a builder that stays red after another's mend has its own suspects", async () => {
  const project = newProject();
  for (const name of ["x86", "arm"]) project.build(name);
  const first = project.merge([VERIFIER]);
  project.build("x86", COMPILE_ERROR);
  const second = project.merge([VERIFIER]);
  project.build("arm", COMPILE_ERROR);
  await project.red();

  project.push([VERIFIER], `Revert it\n\nThis reverts commit ${first.mergeCommit}.`);
  project.build("arm", COMPILE_ERROR);
  await project.red();
  project.build("x86");
  const [{ suspects }] = await project.red();
  expect(suspects.map(({ number }) => number)).toContain(second.number);
});

test.concurrent("a new cause in the same test brings its own suspects", async () => {
  const project = newProject();
  project.build("linux");
  project.merge();
  project.build("linux", unittest("price"));
  await project.red();
  const second = project.merge();
  project.build("linux", unittest("price", "KeyError: 'rate'"));

  const [breakage] = await project.red();
  expect(breakage.failure.summary).toContain("KeyError");
  expect(breakage.formerCause).toContain("6 != 2");
  expect(breakage.suspects.map(({ number }) => number)).toContain(second.number);
});

test.concurrent("trials, old revisions and other branches leave main as it is", async () => {
  const { project, guilty } = breakInBatch();
  const good = project.repo.commits[0].sha;
  project.build("linux", undefined, { forced: true });
  project.build("linux", undefined, { patched: true });
  project.build("linux", undefined, { revision: good });
  project.build("linux", undefined, { revision: project.push([GVN], "Backport", "release") });
  expect(await project.red()).toMatchObject([{ branch: "main" }]);

  const fix = project.merge([VERIFIER]);
  project.build("linux");
  project.build("linux", COMPILE_ERROR, { revision: guilty.mergeCommit });
  project.build("linux", COMPILE_ERROR, { forced: true });
  project.build("linux", COMPILE_ERROR, { patched: true });
  project.build("linux", COMPILE_ERROR, {
    revision: project.push([GVN], "Try", "refs/pull/9/merge"),
  });
  expect(await project.red()).toEqual([]);
  expect(fix.appComments).toEqual([]);
});

test.concurrent("a red build that finishes after a later green one is mended already", async () => {
  const project = newProject();
  project.build("linux");
  const guilty = project.merge([VERIFIER]);
  const slow = project.build("linux", COMPILE_ERROR, { result: "running" });
  project.merge([VERIFIER]);
  project.build("linux");
  await project.red();
  Object.assign(slow, { result: "failure", finishedAt: Math.ceil(Date.now() / 1000) });

  expect(await project.red()).toEqual([]);
  const { db } = watched;
  const thread = db.selectFrom("threads").select("blame").where("url", "=", slow.url);
  expect(await thread.execute()).toEqual([{ blame: "this-change" }]);
  expect(guilty.appComments).toEqual([]);
});

test.concurrent.each(["#/builders", "#builders"])(
  "a build that a bot links to with %s is one sighting and one comment",
  async (path) => {
    const { project, guilty, build } = breakInBatch();
    await project.red();
    const url = build.url.replace("#/builders", path);
    await running.say(guilty, "llvm-ci", failureComment({ ...build, url }, COMPILE_ERROR));
    const sightings = watched.db
      .selectFrom("failures")
      .innerJoin("reports", "reports.id", "report_id")
      .select("key")
      .where("build_url", "in", [url, build.url]);

    expect(await sightings.execute()).toEqual([{ key: expect.stringMatching(/^comment /) }]);
    expect(markersOf(guilty)).toEqual(["verdict this-change"]);
    expect(triageOf(guilty).body).not.toMatch(/2 (builds|reports)/);
  },
);

test.concurrent("with no clear winner, the leaders hear once the failure shows twice", async () => {
  const project = newProject();
  project.build("linux");
  const pulls = [project.merge(), ...[1, 2, 3, 4].map(() => project.merge([GVN]))];
  const told = () => pulls.filter(({ appComments }) => appComments.length > 0);
  project.build("linux", LOGS.assertion);
  await project.red();
  expect(told()).toEqual([]);

  project.merge();
  project.build("linux", LOGS.assertion);
  await project.red();
  expect(told().map(markersOf)).toEqual(Array(3).fill(["verdict unclear"]));
  expect(told()).not.toContain(pulls[0]);
});

test.concurrent("a comment that clears a change says what else it is suspected of", async () => {
  const project = newProject();
  for (const name of ["linux", "arm"]) project.build(name);
  const pulls = [project.merge(), project.merge()];
  const full = project.build("arm", LOGS["full disk"]);
  await running.say(pulls[1], "llvm-ci", failureComment(full, LOGS["full disk"]));
  await untilItSays(pulls[1], "Probably not caused");

  const { url } = project.build("linux", COMPILE_ERROR);
  await untilItSays(pulls[1], `still red on [\`${project.builderName("linux")}\`](${url})`);
  expect(pulls.map(markersOf)).toEqual([[], ["verdict not-this-change"]]);

  project.merge();
  project.build("linux");
  await waitFor(() => !triageOf(pulls[1]).body.includes("among the suspects"));
});

test.concurrent("each leader hears whose revert ended the failure", async () => {
  const project = newProject();
  project.build("linux");
  const [bystander, guilty] = [project.merge([GVN]), project.merge([GVN])];
  for (let count = 0; count < 2; count++) {
    project.merge();
    project.build("linux", LOGS.assertion);
    await project.red();
  }
  project.push([GVN], `Revert it\n\nThis reverts commit ${guilty.mergeCommit}.`);
  project.build("linux");

  await untilItSays(bystander, "The failure ended in");
  expect(triageOf(bystander).body).toMatch(
    new RegExp(`once .*PR ${guilty.number}\\b.* was reverted`),
  );
  await untilItSays(guilty, "Likely caused by this change");
  for (const pull of [bystander, guilty]) expect(triageOf(pull).body).not.toContain("likeliest");
});

test.concurrent(
  "the comment names a builder that is still red after the first have recovered",
  async () => {
    const project = newProject();
    const names = ["a", "b", "c", "d", "e"];
    for (const name of names) project.build(name);
    const guilty = project.merge([VERIFIER]);
    for (const name of names) project.build(name, COMPILE_ERROR);
    await project.red();

    project.merge([VERIFIER]);
    for (const name of names) project.build(name, name === "e" ? COMPILE_ERROR : undefined);
    await untilItSays(guilty, `**Still red** on \`${project.builderName("e")}\``);
  },
);

test.concurrent("a revert shows while it is open, whatever order its events come in", async () => {
  const { project, guilty } = breakInBatch();
  const { repo } = project;
  const remedies = async () => (await project.red())[0].remedies;
  const open = async (options) => {
    const pull = repo.addPull({ merged: false, title: "Revert it", ...options });
    await repo.deliver(threadWebhook("opened", pull));
    return pull;
  };
  await remedies();
  const revert = await open({ body: `Reverts ${repo.fullName}#${guilty.number}` });
  const fix = await open({ title: `Fix the build after ${guilty.mergeCommit.slice(0, 12)}` });
  await open({ body: revert.body, base: "release" });
  expect(await remedies()).toHaveLength(2);
  expect(await remedies()).toEqual(
    expect.arrayContaining([
      {
        kind: "revert",
        landedAt: null,
        number: revert.number,
        url: revert.url,
        of: guilty.mergeCommit,
      },
      { kind: "fix", landedAt: null, number: fix.number, url: fix.url, of: guilty.mergeCommit },
    ]),
  );

  const late = threadWebhook("edited", revert);
  await Promise.all([revert.close(), fix.edit({ title: "Tidy up" })]);
  await repo.deliver(late);
  expect(await remedies()).toEqual([]);

  await revert.reopen();
  await revert.merge();
  expect(await remedies()).toMatchObject([{ number: revert.number, landedAt: expect.any(Number) }]);
});

test.concurrent("a pull request that broke nothing has a page of its green builds", async () => {
  const project = newProject();
  const { repo } = project;
  project.build("linux");
  await project.red();
  const pulls = [1, 2].map(() => repo.addPull({ merged: false, files: [GVN] }));
  for (const pull of pulls) await pull.merge();
  const repository = `https://github.com/${repo.fullName}.git`;
  const revision = watched.master.commit({ revision: pulls[1].mergeCommit, repository });
  const { url } = project.build("linux", undefined, { revision });
  await project.red();

  const path = `/api/v1/repos/${repo.fullName}/threads/${pulls[0].number}/builds`;
  const page = await (await fetch(running.app.url + path)).json();
  expect(page.builders).toMatchObject([{ before: { number: 1 }, builds: [{ url }] }]);
});

test.concurrent("a branch that is deleted is no longer red", async () => {
  const { project } = breakInBatch();
  project.build("linux", LOGS.assertion, { revision: project.push([GVN], "Try", "topic") });
  expect(await project.red()).toHaveLength(2);
  const { event, payload } = pushWebhook(project.repo, "topic", "1".repeat(40), []);
  await project.repo.deliver({ event, payload: { ...payload, deleted: true } });
  expect(await project.red()).toMatchObject([{ branch: "main" }]);
});

test.concurrent(
  "a new installation learns what is red, and tells only of what is new",
  async () => {
    const { project, guilty } = breakInBatch({ installed: false });
    await project.red();
    await project.repo.addToInstallation();
    await project.red();
    expect((await project.red()).map(blamed)).toMatchObject([[{ number: guilty.number }]]);

    const next = project.merge([GVN]);
    project.build("linux", `${COMPILE_ERROR}\n${LOGS.assertion}`);
    await project.red();
    expect([guilty, next].map(markersOf)).toEqual([[], ["verdict this-change"]]);
  },
);

test.concurrent("nobody is told of what a builder failed while it was ignored", async () => {
  const { project, guilty } = breakInBatch({ config: "ignoreBuilders: '*-linux'" });
  await project.red();
  await project.repo.pushConfig(null);
  project.merge();
  await project.red();
  project.build("linux", COMPILE_ERROR);
  expect((await project.red()).map(blamed)).toMatchObject([[{ number: guilty.number }]]);
  expect(guilty.appComments).toEqual([]);
});

test.concurrent.each([
  ["an ignored builder", { config: "ignoreBuilders: '*-linux'" }, 0],
  ["a repository without the App", { installed: false }, 0],
  ["on-demand mode", { config: "mode: on-demand" }, 1],
  ["dry-run mode", { config: "mode: dry-run" }, 1],
  ["a builder tagged silent", { isSilent: true }, 1],
])("nobody is told with %s", async (_, options, breakages) => {
  const { project, guilty } = breakInBatch(options);
  if (options.isSilent) watched.master.tags[project.builderName("linux")] = ["silent"];
  expect(await project.red()).toHaveLength(breakages);
  expect(guilty.appComments).toEqual([]);
});

test.concurrent("new comments are capped", async () => {
  const project = newProject({ config: "commentsPerHour: 2" });
  const pulls = ["a", "b", "c"].map((name) => {
    project.build(name);
    const pull = project.merge([VERIFIER]);
    project.build(name, COMPILE_ERROR);
    return pull;
  });
  expect(await project.red()).toHaveLength(3);
  expect(pulls.flatMap(markersOf)).toHaveLength(2);
});

test.concurrent("one comment on an issue lists the workers that keep failing", async () => {
  const project = newProject({ config: "workersIssue: 1" });
  const issue = project.repo.addIssue();
  watched.master.admins[`${project.builderName("arm")}-1`] = "@keeper <keeper@example.invalid>\n";
  project.build("arm");
  const pulls = [1, 2, 3].map(() => {
    const pull = project.merge();
    project.build("arm", LOGS["full disk"]);
    return pull;
  });
  await project.red();
  expect(issue.appComments).toMatchObject([
    { body: expect.stringMatching(/arm-1`, kept by `@keeper`.*No space left/) },
  ]);
  expect(pulls.flatMap(markersOf)).toEqual([]);

  project.build("arm", undefined, { forced: true });
  await waitFor(() => issue.appComments[0].body.includes("No worker keeps failing"));
  expect(issue.appComments).toHaveLength(1);

  await running.say(issue, "maintainer", "/triage mute");
  for (let count = 0; count < 3; count++) project.build("arm", LOGS["full disk"]);
  await project.red();
  expect(issue.appComments[0].body).toContain("No worker keeps failing");
});
