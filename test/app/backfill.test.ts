import { join } from "node:path";
import { DAY } from "../../src/history/incident.js";
import { faults, waitFor } from "../support/github/index.js";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";
import { runCli } from "../support/start-app.js";
import { GVN, triageOf, useApp } from "./running-app.js";

const running = useApp();
const daysAgo = (days) => new Date(Date.now() - days * DAY).toISOString();

/** A repository's life before the App: a break and its revert, an issue, and a report long ago. */
function repoWithPast({ reports = 0 } = {}) {
  const repo = running.newRepo({ installed: false });
  const addReport = (log, days, files = [GVN]) =>
    repo
      .addPull({ files, createdAt: daysAgo(days) })
      .addComment("llvm-ci", llvmComment(LOGS[log]), daysAgo(days));
  addReport("assertion", 200);
  addReport("assertion", 40);
  repo.addPull({ title: 'Revert "Thread 2 (#2)"', createdAt: daysAgo(39) });
  repo.addIssue({ body: `\`\`\`\n${LOGS.assertion}\n\`\`\``, createdAt: daysAgo(30) });
  for (let count = 0; count < reports; count++) addReport("mismatch", 20 - count / 100);
  return repo;
}

async function stored(repo, db = running.app.env.DATABASE_URL) {
  const { stdout } = await runCli(["export", "--db", db]);
  const lines = stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return lines.filter((line) => line.repo === repo.fullName);
}

const numbersOf = (lines) =>
  lines
    .filter(({ body }) => body)
    .map(({ number }) => number)
    .sort((a, b) => a - b);
const postedIn = (repo) => [...repo.threads.values()].flatMap((thread) => thread.appComments);

test("installing reads 90 days and posts nothing; uninstalling deletes that installation's data", async () => {
  const [repo, neighbour] = [repoWithPast(), running.newRepo()];
  await running.failedPull(neighbour, "assertion");
  await running.github.install(repo.owner);
  await waitFor(() => running.app.output.includes("The backfill is done"));
  expect(numbersOf(await stored(repo))).toEqual([2, 4]);
  expect(postedIn(repo)).toEqual([]);

  const pull = await running.failedPull(repo, "assertion");
  expect(triageOf(pull).body).toMatch(/\[PR 2\].*reverted in \[PR 3\][^]*\[issue 4\]/);

  await running.github.uninstall(repo.owner);
  await running.app.idle();
  expect(await stored(repo)).toEqual([]);
  expect(numbersOf(await stored(neighbour))).toEqual([1]);
});

test("a live report is answered while a backfill is stuck", async () => {
  const repo = repoWithPast();
  const stuck = running.github.inject(faults.hang, { on: "issues/list-for-repo" });
  await running.github.install(repo.owner);
  await waitFor(() => stuck.hits);
  const pull = repo.addPull({ files: [GVN] });
  await pull.comment("llvm-ci", llvmComment(LOGS.assertion));

  expect((await waitFor(() => triageOf(pull))).body).toMatch(/^\*\*Likely caused/);
  stuck.lift();
});

describe("the backfill command", () => {
  const backfill = (repo, since = daysAgo(300).slice(0, 10)) =>
    runCli(["backfill", repo.fullName, "--since", since, "--db", dbOf(repo)], {
      env: { ...running.github.env, GITHUB_TOKEN: running.github.userToken("operator") },
    });
  const dbOf = (repo) => join(running.app.folder, `${repo.owner}.db`);
  const requestsOf = (repo, operation) =>
    running.github.requestsTo(operation).filter(({ path }) => path.includes(`${repo.fullName}/`));

  test("resumes where it stopped, and reads no pull request twice", async () => {
    const repo = repoWithPast({ reports: 120 });
    const interrupted = backfill(repo);
    await waitFor(() => requestsOf(repo, "pulls/list-files").length > 30);
    const refusing = running.github.inject(faults.status(403), { on: "pulls/get" });
    expect(await interrupted).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("again to resume"),
    });
    refusing.lift();
    const listings = requestsOf(repo, "issues/list-for-repo").length;

    expect(await backfill(repo)).toMatchObject({
      code: 0,
      stdout: "",
      stderr: expect.stringContaining("100%"),
    });
    expect(numbersOf(await stored(repo, dbOf(repo)))).toHaveLength(123);
    expect(requestsOf(repo, "issues/list-for-repo")).toHaveLength(listings);
    expect(requestsOf(repo, "pulls/list-files")).toHaveLength(122);
    expect(postedIn(repo)).toEqual([]);
  });

  test("goes on past a pull request that GitHub keeps failing on, and reads it the next time", async () => {
    const repo = repoWithPast();
    const filesOf = async () => (await stored(repo, dbOf(repo))).filter(({ files }) => files);
    const failing = running.github.inject(faults.status(502), { repo, on: "pulls/get", times: 3 });

    expect(await backfill(repo)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("keeps failing on pull request 1,"),
    });
    expect(failing.hits).toBe(3);
    expect(numbersOf(await stored(repo, dbOf(repo)))).toEqual([1, 2, 4]);
    expect(numbersOf(await filesOf())).toEqual([2]);
    await backfill(repo);
    expect(numbersOf(await filesOf())).toEqual([1, 2]);
  });

  test("finds a merge commit without merge_commit_sha", async () => {
    const repo = repoWithPast();
    repo.thread(2).hidesMergeCommit = true;
    await backfill(repo);
    const record = (await stored(repo, dbOf(repo))).find(
      ({ number, body }) => body && number === 2,
    );
    expect(record.stored.mergeCommit).toBe(repo.thread(2).mergeCommit);
  });

  test("waits out a rate limit", async () => {
    const repo = repoWithPast();
    const limit = running.github.inject(faults.secondaryRateLimit(1), {
      on: "pulls/list-files",
      times: 1,
    });

    expect((await backfill(repo)).code).toBe(0);
    expect(limit.hits).toBe(1);
    expect(numbersOf(await stored(repo, dbOf(repo)))).toEqual([1, 2, 4]);
  });
});
