import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";
import { GVN, triageOf, untilItSays, useApp, verdictOf } from "./running-app.js";

const MINUTE = 60_000;

const running = useApp();
const { newRepo, say, failedPull } = running;
const issueText = (log) => `It crashes for me:\n\n\`\`\`\n${LOGS[log]}\n\`\`\``;

async function merge(repo, title, body = "") {
  await repo.addPull({ title, body, merged: false }).merge();
  await running.app.idle();
}

test("a revert updates its pull request's comment, and later ones tell of it", async () => {
  const repo = newRepo();
  const guilty = await failedPull(repo, "assertion", { title: "Cache leaders" });
  await merge(repo, 'Revert "Cache leaders"', `Reverts ${repo.fullName}#1`);

  expect(verdictOf(guilty)).toBe("this-change");
  expect(triageOf(guilty).body).toContain("This change was reverted in [PR 2]");
  expect(triageOf(await failedPull(repo, "assertion")).body).toContain("; reverted in [PR 2]");
});

test("so does a revert that is pushed directly, but only to the default branch", async () => {
  const repo = newRepo();
  const guilty = await failedPull(repo, "assertion", { files: [GVN] });
  const message = `Revert it\n\nThis reverts commit ${guilty.mergeCommit}.`;
  await repo.push([{ message, sha: "b".repeat(40) }], "release");
  await repo.push([{ message, sha: "a".repeat(40) }]);

  await untilItSays(guilty, "reverted in [`aaaaaaaaaa`]");
});

test.each(['Revert "Cache leaders (#90)"', "Revert the cache"])(
  "a change that brings back the files of %s is not cleared by what failed before that",
  async (title) => {
    const repo = newRepo();
    const files = ["llvm/lib/Support/Table.cpp"];
    await running.failedBefore(repo, "assertion", 2);
    await repo.addPull({ title, files, merged: false }).merge();
    const reland = await failedPull(repo, "assertion", { files });
    const other = await failedPull(repo, "assertion", { files: ["llvm/lib/Support/Timer.cpp"] });

    expect([verdictOf(reland), verdictOf(other)]).toEqual(["unclear", "not-this-change"]);
  },
);

test("a reland that fails alike is blamed", async () => {
  const repo = newRepo();
  await failedPull(repo, "assertion", { title: "Cache leaders" });
  await merge(repo, 'Revert "Cache leaders (#1)"');
  const reland = await failedPull(repo, "assertion", { title: "Cache leaders again", body: "" });
  const named = await failedPull(repo, "assertion", { title: 'Reland "Cache leaders" (#1)' });

  expect([verdictOf(reland), verdictOf(named)]).toEqual(["unclear", "this-change"]);
});

test("a merged fix that names the pull request resolves its incident", async () => {
  const repo = newRepo();
  await failedPull(repo, "link error");
  await merge(repo, "Fix the build after #1");

  expect(triageOf(await failedPull(repo, "link error")).body).toContain("; fixed by [PR 2]");
});

test("an issue with a log is remembered silently, with the pull request that closed it", async () => {
  const repo = newRepo();
  await repo.openIssue({ body: issueText("assertion") });
  const issue = repo.thread(1);
  await say(issue, "llvmbot", `<details>\n${issueText("assertion")}\n</details>`);
  await merge(repo, "Keep the leader", "Fixes #1");
  await issue.close();
  await running.app.idle();

  expect(issue.appComments).toEqual([]);
  expect(triageOf(await failedPull(repo, "assertion")).body).toMatch(
    /\[issue 1\].*: the same failure; fixed by \[PR 2\]/,
  );
});

test("an issue that is deleted is forgotten", async () => {
  const repo = newRepo();
  await repo.openIssue({ body: issueText("assertion") });
  await running.app.idle();
  await repo.thread(1).delete();
  await running.app.idle();

  expect(triageOf(await failedPull(repo, "assertion")).body).not.toContain("Seen before");
});

describe("an incident's page", () => {
  const START = Date.now() - 3 * 24 * 60 * MINUTE;
  const atMinute = (minute) => new Date(START + minute * MINUTE).toISOString();
  const BYSTANDER = "llvm/lib/Support/Path.cpp";

  async function failAt(repo, log, { merged, reported, file = BYSTANDER }) {
    const pull = repo.addPull({ files: [file], createdAt: atMinute(merged) });
    await reportAt(pull, log, reported);
    return pull;
  }
  function reportAt(pull, log, minute) {
    const url = `https://buildbot.example.org/#/builders/${pull.number}/builds/${minute}`;
    return say(pull, "llvm-ci", llvmComment(LOGS[log], { url }), atMinute(minute));
  }
  async function revertAt(repo, pull, minute) {
    const body = `Reverts ${repo.fullName}#${pull.number}`;
    const revert = repo.addPull({ title: "Revert it", body, merged: false });
    await revert.merge(atMinute(minute));
    await running.app.idle();
    return revert;
  }
  /** The page's tag, and the threads whose revert it tells of. */
  async function statusOf(repo) {
    const get = (path) => fetch(running.app.url + path);
    const { items } = await (await get(`/api/v1/repos/${repo.fullName}/incidents`)).json();
    const path = `/repos/${repo.fullName}/incidents/${items[0].fingerprint}`;
    const { resolutions } = await (await get(`/api/v1${path}`)).json();
    const tag = />(resolved|seen again)[^<]*<\/span>/.exec(await (await get(path)).text());
    return [tag?.[1] ?? "open", ...resolutions.map(({ thread }) => thread)];
  }

  test.each([
    ["is blamed", GVN],
    ["has no signal", "llvm/lib/Analysis/Loads.cpp"],
  ])("has the fix when a bystander was reported before a culprit that %s", async (_, file) => {
    const repo = newRepo();
    await failAt(repo, "assertion", { merged: 5, reported: 20 });
    const culprit = await failAt(repo, "assertion", { merged: 0, reported: 60, file });
    const revert = await revertAt(repo, culprit, 90);

    expect(await statusOf(repo)).toEqual(["resolved", culprit.number]);
    const later = await failAt(repo, "assertion", { merged: 200, reported: 230 });
    expect(triageOf(later).body).toContain(`; reverted in [PR ${revert.number}]`);
  });

  test("is not resolved by the revert of a change that landed after it began", async () => {
    const repo = newRepo();
    await failAt(repo, "assertion", { merged: 0, reported: 20 });
    await revertAt(repo, await failAt(repo, "assertion", { merged: 30, reported: 50 }), 90);

    expect(await statusOf(repo)).toEqual(["open"]);
  });

  test("keeps the fix behind more than fifty later sightings", async () => {
    const repo = newRepo();
    await failAt(repo, "assertion", { merged: 5, reported: 20 });
    const culprit = await failAt(repo, "assertion", { merged: 0, reported: 30, file: GVN });
    const bystander = repo.addPull({ files: [BYSTANDER], createdAt: atMinute(10) });
    for (let build = 0; build < 55; build++) {
      const url = `https://buildbot.example.org/#/builders/9/builds/${build}`;
      await bystander.comment(
        "llvm-ci",
        llvmComment(LOGS.assertion, { url }),
        atMinute(40 + build),
      );
    }
    await revertAt(repo, culprit, 120);

    expect(await statusOf(repo)).toEqual(["resolved", culprit.number]);
  });

  test("does not say that a revert freed a full disk", async () => {
    const repo = newRepo();
    await revertAt(repo, await failAt(repo, "full disk", { merged: 0, reported: 20 }), 60);

    expect(await statusOf(repo)).toEqual(["open"]);
  });

  test("is seen again only in a build that held the revert", async () => {
    const repo = newRepo();
    const culprit = await failAt(repo, "assertion", { merged: 0, reported: 20, file: GVN });
    await revertAt(repo, culprit, 60);
    await reportAt(culprit, "assertion", 65);
    await failAt(repo, "assertion", { merged: 30, reported: 69 });
    expect(await statusOf(repo)).toEqual(["resolved", culprit.number]);

    await failAt(repo, "assertion", { merged: 70, reported: 90 });
    expect(await statusOf(repo)).toEqual(["seen again", culprit.number]);
  });
});
