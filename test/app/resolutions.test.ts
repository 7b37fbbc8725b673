import { LOGS } from "../support/sample-logs.js";
import { GVN, triageOf, untilItSays, useApp, verdictOf } from "./running-app.js";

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
