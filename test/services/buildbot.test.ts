import { writeFileSync } from "node:fs";
import { jest } from "@jest/globals";
import { clientFor } from "../support/buildbot/client-for.js";
import { WORKER_SECRET } from "../support/buildbot/history.js";
import { RealBuildbot, REPORTER, REPOSITORY } from "../support/buildbot/real-buildbot.js";
import { startGitHub, waitFor } from "../support/github/index.js";
import { startApp } from "../support/start-app.js";

jest.setTimeout(180_000);

const LIBRARY = "lib/arithmetic.c";
let github, repo, buildbot, project, firstBuild;

const setDevice = (state) => writeFileSync(buildbot.device, `accelerator ${state}\n`);

beforeEach(async () => {
  github = await startGitHub();
  repo = github.addRepo(REPOSITORY, { config: `reporters: [${REPORTER}]` });
  buildbot = await RealBuildbot.create();
  project = buildbot.project;
  setDevice("ready");
  await buildbot.start(github);
  firstBuild = await buildbot.build(project.commit("Add the library"));
});

afterEach(() => Promise.all([buildbot?.close(), github.close()]));

/** Merges what was edited as a pull request, and waits for its build. */
async function merge(number, title, { body = "", component = undefined } = {}) {
  const commit = project.commit(`${title} (#${number})\n\n${body}`.trim());
  const { files, revision: mergeCommit } = commit;
  const pull = repo.addPull({ number, title, body, files, mergeCommit, merged: false });
  await pull.merge();
  return { pull, link: await buildbot.build(commit, component) };
}

test("the client reads a real master's logs, and orders its builds by revision", async () => {
  project.replace(LIBRARY, "a + b", "a - b");
  const guilty = await merge(1, "Simplify add");
  // LLVM's master names a change's project after its directories, which forks Buildbot's history.
  project.write("docs/usage.md", "Call add.\n");
  await merge(2, "Describe add", { component: "docs" });
  await buildbot.rebuild(firstBuild);
  await buildbot.rebuild(guilty.link);
  project.replace(LIBRARY, "a - b", "a + b");
  await merge(3, "Mend add");

  const client = clientFor(buildbot.url, { linesPerRequest: 25 });
  await client.ping(new URL(buildbot.url));
  const build = await client.readBuild(guilty.link);
  expect(build).toMatchObject({
    header: { builder: "linux-lit", worker: "worker-1", stepName: "check" },
    revision: guilty.pull.mergeCommit,
    complete: true,
    failed: true,
    logsComplete: true,
  });
  const [{ text }] = build.logs;
  expect(text.match(/^(PASS|FAIL): /gm)).toHaveLength(63);
  expect(text).toContain("sum=-1");
  expect(await (await fetch(rawLogOf(build.logs[0].url))).text()).toContain(WORKER_SECRET);
  expect(text).not.toContain(WORKER_SECRET);

  const { before, after } = await client.readNeighbours(guilty.link);
  const red = { outcome: "failed", fingerprints: ["Demo :: sum.c"] };
  const described = { message: "Describe add (#2)", files: ["docs/usage.md"] };
  expect(before).toMatchObject([
    { number: 4, outcome: "passed" },
    { number: 1, outcome: "passed" },
  ]);
  expect(after).toMatchObject([
    { number: 5, ...red, commits: [] },
    { number: 3, ...red, commits: [described] },
    { number: 6, outcome: "passed", commits: [described, { files: [LIBRARY] }] },
  ]);
  const missing = guilty.link.replace(/\d+$/, "99");
  await expect(client.readBuild(missing)).rejects.toMatchObject({ permanent: true });

  expect(guilty.pull.comments[0]).toMatchObject({
    author: REPORTER,
    body: expect.stringMatching(
      /on `worker-1` while building `lib` at step \d "check"\.\n.*sum=-1/s,
    ),
  });
});

function rawLogOf(page) {
  return `${page.replace("#", "api/v2")}/raw`;
}

describe("through the App", () => {
  let app;
  beforeEach(async () => {
    app = await startApp({ github, env: { BUILDBOT_URLS: buildbot.url, FOLLOW_UP_SECONDS: "1" } });
  });
  afterEach(() => app?.close());

  const commentThatHas = (pull, pattern) =>
    waitFor(() => pull.appComments[0]?.body.match(pattern)?.input, { timeoutMs: 60_000 }).catch(
      () => {
        const thread = pull.comments.map(({ body }) => body).join("\n\n");
        throw new Error(`No comment matches ${pattern}:\n${thread}\n${app.output.slice(-2000)}`);
      },
    );

  test("a real break is blamed once its revert turns the builder green", async () => {
    project.replace(LIBRARY, "a + b", "a - b");
    const { pull } = await merge(1, "Simplify add");
    const first = await commentThatHas(pull, /sum\.c/);
    expect(first).toMatch(/^\*\*Unclear whether this change is to blame\*\*/);

    project.replace(LIBRARY, "a - b", "a + b");
    const revert = await merge(2, 'Revert "Simplify add"', { body: `Reverts ${REPOSITORY}#1` });
    const last = await commentThatHas(pull, revert.link);
    expect(last).toMatch(/^\*\*Likely caused by this change\*\*/);
    expect(last).toContain("/pull/2");
  });

  test("an innocent change is cleared when a flaky test passes next time", async () => {
    setDevice("asleep");
    project.write("docs/usage.md", "Call add.\n");
    const { pull } = await merge(1, "Describe add");
    const first = await commentThatHas(pull, /warm-up\.test/);
    expect(first).toMatch(/^\*\*Unclear whether this change is to blame\*\*/);

    setDevice("ready");
    project.write("docs/license.md", "MIT\n");
    const next = await merge(2, "Name the license");
    const last = await commentThatHas(pull, /^\*\*Probably not caused by this change\*\*/);
    expect(last).toContain(next.link);
    expect(pull.appComments).toHaveLength(1);
  });

  test("a cause outside the excerpt is found in the full log", async () => {
    project.replace(LIBRARY, "int checksum(int a) { return a % 7; }\n", "");
    const { pull, link } = await merge(1, "Drop unused code");
    const comment = await commentThatHas(pull, /undefined symbol: checksum/);
    expect(pull.comments[0].author).toBe(REPORTER);
    expect(pull.comments[0].body).not.toContain("undefined symbol");
    expect(comment).toMatch(/^\*\*Likely caused by this change\*\*/);
    expect(comment).toContain(`${link}/steps/`);

    await app.idle();
    const everything = pull.comments.map(({ body }) => body).join() + app.output;
    expect(everything).not.toContain(WORKER_SECRET);
  });
});
