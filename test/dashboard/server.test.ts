import { startGitHub } from "../support/github/index.js";
import { llvmComment } from "../support/llvm-comment.js";
import { startApp } from "../support/start-app.js";
import { pathsOf } from "./sample-history.js";
import { crashLog, DISK_FULL, REPO, TOKEN, WITH_TOKEN } from "./start-dashboard.js";

let github, app;
beforeAll(async () => {
  github = await startGitHub();
  app = await startApp({ github, env: { DASHBOARD_TOKEN: TOKEN, LOG_LEVEL: "trace" } });
});
afterAll(async () => {
  await app?.close();
  await github.close();
});

const json = async (path) => (await fetch(`${app.url}/api/v1${path}`)).json();

async function failingPull(repo) {
  const pull = repo.addPull({ files: ["llvm/lib/CodeGen/Widen.cpp"] });
  await pull.comment("llvm-ci", llvmComment(crashLog("The mask is too wide")));
  await app.idle();
  return pull;
}

test("the empty dashboard links to the App's installation", async () => {
  const page = await (await fetch(app.url)).text();
  expect(page).toMatch(
    /href="https:[^"]+\/apps\/[^"]+\/installations\/new"[^]*npx buildbot-triage/,
  );
});

test("a repository that turns private vanishes, and returns when it turns public", async () => {
  const repo = github.addRepo(REPO);
  const pull = await failingPull(repo);
  const [{ fingerprint }] = (await json(`/search?repo=${REPO}`)).items;
  const paths = pathsOf(REPO, fingerprint, pull.number).flatMap((path) => [path, `/api/v1${path}`]);
  const statuses = async (init?) =>
    new Set(
      await Promise.all(paths.map(async (path) => (await fetch(app.url + path, init)).status)),
    );
  expect(await statuses()).toEqual(new Set([200]));

  await repo.makePrivate();
  await app.idle();
  expect(await statuses()).toEqual(new Set([404]));
  expect(JSON.stringify([await json("/repos"), await json("/search")])).not.toContain(REPO);
  expect(await statuses(WITH_TOKEN)).toEqual(new Set([200]));

  await repo.makePublic();
  await app.idle();
  expect(await statuses()).toEqual(new Set([200]));
});

test("an old name leads to the renamed repository, unless that is hidden", async () => {
  const repo = github.addRepo("example/old-name");
  const { number } = await failingPull(repo);
  await repo.rename("new-name");
  await app.idle();
  const path = `/repos/Example/Old-Name/threads/${number}?perPage=3`;
  expect(await json(path)).toMatchObject({
    repository: { name: "example/new-name" },
    sightings: { perPage: 3 },
  });

  await repo.makePrivate();
  await app.idle();
  expect((await fetch(app.url + path, { redirect: "manual" })).status).toBe(404);
});

test("an edited title is shown", async () => {
  const pull = await failingPull(github.addRepo("example/titles"));
  await pull.edit({ title: "A better title" });
  await app.idle();
  expect((await json(`/repos/example/titles/threads/${pull.number}`)).title).toBe("A better title");
});

test("the overview says what is wrong with the config, until it is mended", async () => {
  const repo = github.addRepo("example/typo", { config: "mode: dry-run\nlables: {}" });
  await failingPull(repo);
  const page = async () => (await fetch(`${app.url}/repos/example/typo`)).text();
  expect(await page()).toMatch(/config is broken[^]*dry-run[^]*line 2, lables/);
  await repo.pushConfig("mode: dry-run");
  await app.idle();
  expect(await page()).not.toContain("config is broken");
});

test("the token stays out of the log", async () => {
  const body = new URLSearchParams({ token: TOKEN });
  const response = await fetch(`${app.url}/sign-in`, { method: "POST", body, redirect: "manual" });
  await fetch(app.url, WITH_TOKEN);
  expect(response.status).toBe(303);
  expect(app.output).not.toContain(TOKEN);
});

test("a thread shows the comment that was posted, and says when it was deleted", async () => {
  const pull = await failingPull(github.addRepo("example/posting"));
  const [posted] = pull.appComments;
  const comment = async () => (await json(`/repos/example/posting/threads/${pull.number}`)).comment;
  expect(await comment()).toEqual({
    state: "posted",
    body: posted.body,
    url: expect.stringContaining(String(posted.id)),
  });

  await pull.deleteComment(posted);
  await app.idle();
  expect(await comment()).toMatchObject({ state: "deleted", url: null });
});

describe("in dry-run, a thread's page", () => {
  const config = "mode: dry-run\nlabels: { this-change: broke-the-build }";
  const pathOf = (repo, { number }) => `/repos/${repo.fullName}/threads/${number}`;
  const pageOf = async (repo, thread) => (await fetch(app.url + pathOf(repo, thread))).text();

  test("shows all that the same events do on a live repository", async () => {
    const play = async (repo) => {
      const pull = repo.addPull({ files: ["llvm/lib/CodeGen/Widen.cpp"] });
      for (const log of [DISK_FULL, crashLog("The mask is too wide")]) {
        await pull.comment("llvm-ci", llvmComment(log));
        await app.idle();
      }
      await pull.comment(pull.author, "/triage nonsense");
      await app.idle();
      return pull;
    };
    const trial = github.addRepo("example/trial", { config });
    const live = await play(github.addRepo("example/live", { config: config.split("\n")[1] }));
    const dry = await play(trial);

    const { dryRun } = await json(pathOf(trial, dry));
    const firstLine = ({ body }) =>
      body
        .replace(/<!--.*?-->|\(https?:.*?\)/g, "")
        .trim()
        .split("\n")[0];
    expect(dry.appComments).toEqual([]);
    expect(dryRun.comments).toHaveLength(3);
    expect(dryRun.comments.map(firstLine)).toEqual(live.appComments.map(firstLine));
    expect(await pageOf(trial, dry)).toMatch(
      /Post this comment[^]*second comment[^]*Reply to a command[^]*broke-the-build[^]*React to/,
    );
  });

  test("says so when the App would stay silent", async () => {
    const repo = github.addRepo("example/quiet-trial", { config });
    const pull = repo.addPull({ files: ["llvm/lib/CodeGen/Widen.cpp"] });
    await pull.comment("llvm-ci", llvmComment("Nothing here names a cause"));
    await app.idle();
    expect((await json(pathOf(repo, pull))).comment.state).toBe("not-posted");
    expect(await pageOf(repo, pull)).toContain("It would stay silent");
  });
});
