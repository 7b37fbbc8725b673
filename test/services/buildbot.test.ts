import { readFileSync } from "node:fs";
import { jest } from "@jest/globals";
import { readWholeBuild } from "../../src/ci/read-build.js";
import { LocalHistory } from "../../src/git/local-history.js";
import { clientFor } from "../support/buildbot/client-for.js";
import { WORKER_SECRET } from "../support/buildbot/history.js";
import { RealBuildbot, REPORTER, REPOSITORY } from "../support/buildbot/real-buildbot.js";
import { startGitHub, waitFor } from "../support/github/index.js";
import { runCli, startApp } from "../support/start-app.js";

jest.setTimeout(300_000);

const LIBRARY = "lib/arithmetic.c";
const BLAMED = /^\*\*Likely caused by this change\*\*/;
let github, buildbot, project, app, first, firstBuilds;

/** The tests of one group share a master, and each leaves it green. */
function useBuildbot({ reports, variables, password = undefined }) {
  beforeAll(async () => {
    github = await startGitHub();
    buildbot = await RealBuildbot.create(
      github.addRepo(REPOSITORY, {
        config: `reporters: [${REPORTER}]`,
        roles: { triager: "triage" },
      }),
    );
    project = buildbot.project;
    await buildbot.start({ reportTo: reports ? github : undefined, password });
    first = await buildbot.push("Add the library");
    firstBuilds = await buildbot.build(first);
    const env = {
      ...Object.fromEntries(variables.map((name) => [name, buildbot.url])),
      ...(password && { BUILDBOT_USER: "triage", BUILDBOT_PASSWORD: password }),
      ...{ FOLLOW_UP_SECONDS: "1", WATCH_SECONDS: "1" },
    };
    app = await startApp({ github, env });
  });
  afterAll(async () => {
    await app?.close();
    await Promise.all([buildbot?.close(), github.close()]);
  });
}

function commentThatHas({ pull }, pattern) {
  const find = () => pull.appComments[0]?.body.match(pattern)?.input;
  // The App waits up to two minutes between two edits of a comment.
  return waitFor(find, { timeoutMs: 150_000 }).catch(() => {
    const thread = pull.comments.map(({ body }) => body).join("\n\n");
    throw new Error(`No comment matches ${pattern}:\n${thread}\n${app.output.slice(-2000)}`);
  });
}

function mergeNote(name) {
  project.write(`docs/${name}.md`, "Call add.\n");
  return buildbot.merge(`Describe the ${name}`);
}

async function redNow(isExpected) {
  let breakages;
  const probe = async () => {
    ({ breakages } = await (await fetch(`${app.url}/api/v1/repos/${REPOSITORY}/now`)).json());
    return breakages && isExpected(breakages);
  };
  await waitFor(probe, { timeoutMs: 60_000 }).catch(() => {
    throw new Error(`Red now: ${JSON.stringify(breakages)}\n${app.output.slice(-2000)}`);
  });
  await app.idle();
  return breakages;
}
const isGreen = (breakages) => breakages.length === 0;

describe("with a reporter on the master", () => {
  useBuildbot({ reports: true, variables: ["BUILDBOT_URLS"] });

  test("a flake on a docs-only change is cleared one build later", async () => {
    buildbot.setDevice("asleep");
    const innocent = await mergeNote("usage");
    await buildbot.build(innocent);
    expect(await commentThatHas(innocent, /warm-up\.test/)).not.toMatch(BLAMED);
    expect(innocent.pull.comments[0]).toMatchObject({
      author: REPORTER,
      body: expect.stringMatching(/on `worker-1` while building `docs` at step \d "check"/),
    });

    buildbot.setDevice("ready");
    const next = await buildbot.build(await mergeNote("license"));
    const last = await commentThatHas(innocent, next["linux-lit"]);
    expect(last).toMatch(/^\*\*Probably not caused by this change\*\*/);
    expect(innocent.pull.appComments).toHaveLength(1);
  });

  test("a cause outside the excerpt is found in the full log, which hides the environment", async () => {
    const checksum = "int checksum(int a) { return a % 7; }\n";
    project.replace(LIBRARY, checksum, "// Gone\n");
    const guilty = await buildbot.merge("Drop unused code");
    const links = await buildbot.build(guilty);
    const comment = await commentThatHas(guilty, /undefined symbol: checksum/);
    expect(guilty.pull.comments[0].body).not.toContain("undefined symbol");
    expect(comment).toContain(`${links["linux-lit"]}/steps/`);
    await commentThatHas(guilty, BLAMED);

    const everything = guilty.pull.comments.map(({ body }) => body).join() + app.output;
    expect(everything).not.toContain(WORKER_SECRET);
    project.replace(LIBRARY, "// Gone\n", checksum);
    await buildbot.build(await buildbot.merge("Bring the checksum back"));
  });

  test("builds are ordered by git history, whatever their numbers and other checkouts", async () => {
    const good = await buildbot.build(await mergeNote("sum"));
    project.replace(LIBRARY, "a + b", "a + c");
    const guilty = await buildbot.merge("Rename an operand");
    const red = (await buildbot.build(guilty))["linux-compile"];
    // LLVM's master names a change's project after its directories, which forks Buildbot's history.
    const note = await mergeNote("operands");
    await buildbot.build({ ...note, project: "docs" });
    await buildbot.rebuild(good["linux-compile"]);
    project.replace(LIBRARY, "a + c", "a + b");
    const fix = await buildbot.merge("Mend add");
    await buildbot.build(fix);

    const ci = clientFor(buildbot.url, { linesPerRequest: 5 });
    const git = await LocalHistory.open(project.folder);
    const { header, logs, revision, timeline } = await readWholeBuild({ ci, git }, red, () => {});
    expect(revision).toBe(guilty.revision);
    expect(header).toMatchObject({ builder: "linux-compile", stepName: "compile" });
    expect(logs).toMatchObject([{ text: expect.stringContaining("undeclared identifier 'c'") }]);
    const rawLog = await fetch(`${logs[0].url.replace("#", "api/v2")}/raw`);
    expect(await rawLog.text()).toContain(WORKER_SECRET);
    expect(logs[0].text).not.toContain(WORKER_SECRET);

    const number = Number(red.split("/").at(-1));
    expect(timeline.builds.slice(-3)).toMatchObject([
      { number: number + 2, outcome: "passed", revision: timeline.commits.at(-4).sha },
      { number: number + 1, outcome: "failed", revision: note.revision },
      { number: number + 3, outcome: "passed", revision: fix.revision },
    ]);
    const missing = red.replace(/\d+$/, "99");
    await expect(ci.readStatus(missing)).rejects.toMatchObject({ permanent: true });
  });
});

describe("watching a master with nothing changed on it", () => {
  useBuildbot({ reports: false, variables: ["BUILDBOT_WATCH"] });

  test("the culprit of a batch is told, and then of its revert", async () => {
    await redNow(isGreen);
    const before = await mergeNote("usage");
    project.replace(LIBRARY, "a % 7", "a % seven");
    const guilty = await buildbot.merge("Name the modulus");
    project.write("lib/version.c", "int version(void) { return 2; }\n");
    const after = await buildbot.merge("Add a version");
    const links = await buildbot.build(before, guilty, after);
    expect(links["linux-lit"]).toMatch(/builds\/2$/);

    expect(await commentThatHas(guilty, /seven/)).toMatch(BLAMED);
    const [breakage] = await redNow((red) => red.length === 1 && red[0].builders.length === 2);
    expect(breakage.suspects.map(({ blame }) => blame === "this-change")).toEqual([
      true,
      false,
      false,
    ]);

    // A pass at an old revision mends nothing.
    await buildbot.rebuild(firstBuilds["linux-lit"]);
    await buildbot.force(links["linux-compile"], first.revision);
    const env = { ...github.env, GITHUB_TOKEN: github.userToken("reader") };
    const status = await runCli(["status", "--json", buildbot.url], { env });
    expect(JSON.parse(status.stdout)).toMatchObject({
      builders: ["linux-compile", "linux-lit"],
      suspects: [{ sha: guilty.revision, blame: "this-change" }, {}, {}],
    });
    expect((await redNow(() => true))[0].builders).toHaveLength(2);

    project.replace(LIBRARY, "a % seven", "a % 7");
    const body = `Reverts ${REPOSITORY}#${guilty.pull.number}`;
    const revert = await buildbot.merge('Revert "Name the modulus"', body);
    await buildbot.build(revert);
    await redNow(isGreen);
    expect(await commentThatHas(guilty, `/pull/${revert.pull.number}`)).toMatch(BLAMED);
    expect([before, guilty, after, revert].map(({ pull }) => pull.comments.length)).toEqual([
      0, 1, 0, 0,
    ]);
  });

  test("a direct push that breaks two builders is one breakage", async () => {
    project.replace(LIBRARY, "a + b;", "a + b");
    const push = await buildbot.push("Tidy add");
    await buildbot.build(push);
    expect(await redNow((red) => red[0]?.builders.length === 2)).toMatchObject([
      { suspects: [{ sha: push.revision, number: null, blame: "this-change" }] },
    ]);

    project.replace(LIBRARY, "a + b", "a + b;");
    await buildbot.build(await buildbot.push("Mend add"));
    await redNow(isGreen);
  });

  test("a worker tells who looks after it", async () => {
    const ci = clientFor(buildbot.url);
    const build = await ci.readStatus(firstBuilds["linux-lit"]);
    expect(await ci.readWorkerAdmin(build)).toBe("Keeper of worker-1");
  });
});

describe("starting builds on a master that asks for a password", () => {
  const password = "open-sesame-42";
  useBuildbot({ reports: false, variables: ["BUILDBOT_WATCH", "BUILDBOT_CONTROL"], password });
  const sumTest = readFileSync(new URL("buildbot/project/test/sum.c", import.meta.url), "utf8");
  const buildNumber = (links) => Number(links["linux-lit"].split("/").at(-1));

  /** Five pull requests each change one constant, and the sum depends on that of the culprit. */
  async function breakAmongFive(culprit) {
    const constants = [0, 1, 2, 3, 4].map((index) => `int k${index} = 0;\n`).join("");
    const add = `int add(int a, int b) { return a + b + k${culprit}; }\n`;
    project.write(LIBRARY, `${constants}${add}int checksum(int a) { return a % 7; }\n`);
    // Each test gets a failure of its own, as one that came and went needs more builds.
    project.write(
      "test/sum.c",
      sumTest.replace("sum=3", `sum=${culprit + 2}`).replace("add(1,", `add(${culprit},`),
    );
    await buildbot.build(await buildbot.push("Reset the constants"));
    await redNow(isGreen);
    const suspects = [];
    for (let index = 0; index < 5; index++) {
      project.replace(LIBRARY, `k${index} = 0`, `k${index} = 1`);
      suspects.push(await buildbot.merge("Raise a constant"));
    }
    const links = await buildbot.build(...suspects);
    const [breakage] = await redNow((red) => red[0]?.suspects.length === 5);
    expect(breakage.suspects.map(({ blame }) => blame)).toEqual(Array(5).fill("unclear"));
    return { suspects, links };
  }

  test("a bisection tells five commits to one file apart in at most five builds", async () => {
    const { suspects, links } = await breakAmongFive(3);
    await suspects[0].pull.comment("triager", "/triage bisect");
    expect(await commentThatHas(suspects[3], /Bisection:\*\* The cause is/)).toMatch(BLAMED);
    await commentThatHas(suspects[0], /^\*\*Probably not caused by this change/);
    expect(buildNumber(await buildbot.idle()) - buildNumber(links)).toBeLessThanOrEqual(5);

    // The trials that passed have not turned the builder green.
    const [breakage] = await redNow((red) => red[0]?.suspects[0].blame === "this-change");
    const others = breakage.suspects.slice(1).map(({ blame }) => blame);
    expect(new Set(others)).toEqual(new Set(["not-this-change"]));
    expect(breakage.suspects[0].sha).toBe(suspects[3].revision);

    await suspects[3].pull.comment("triager", "/triage rebuild");
    await commentThatHas(suspects[3], /built again, .* failed in the same way/);
    const exported = await runCli(["export"], { env: app.env });
    const comments = suspects.flatMap(({ pull }) => pull.comments.map(({ body }) => body));
    expect(exported.stdout).toContain("triager");
    expect([app.output, exported.stdout, ...comments].join()).not.toContain(password);
  });

  test("with no password, it follows the builds that a person starts", async () => {
    await app.restart({ BUILDBOT_USER: "", BUILDBOT_PASSWORD: "" });
    const { suspects, links } = await breakAmongFive(1);
    const asked = suspects[4];
    await asked.pull.comment("triager", "/triage bisect");
    let comment = await commentThatHas(asked, /does not let the App start builds/);
    expect(comment).toContain(suspects[1].revision);
    expect(await buildbot.idle()).toEqual(links);

    for (let next; (next = /Force a build of `(\w+)`/.exec(comment)?.[1]);) {
      const forced = await buildbot.force(links["linux-lit"], next);
      // Edits are spaced out, so the comment may still ask for a build that is no longer needed.
      comment = await commentThatHas(asked, new RegExp(`${forced["linux-lit"]}\\)|The cause is`));
    }
    expect(await commentThatHas(suspects[1], /The cause is/)).toMatch(BLAMED);

    await app.restart({ BUILDBOT_USER: "triage", BUILDBOT_PASSWORD: "not-the-password" });
    await suspects[1].pull.comment("triager", "/triage rebuild");
    await commentThatHas(suspects[1], /refused the App's password/);
  });
});
