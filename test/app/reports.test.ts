import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";
import { GVN, markersOf, triageOf, untilItSays, useApp, verdictOf } from "./running-app.js";

const running = useApp();
const { newRepo, say, report, failedPull } = running;

test("one comment, an edit for a second builder, and nothing on redelivery", async () => {
  const pull = await failedPull(newRepo(), "assertion", { files: [GVN] });
  expect(markersOf(pull)).toEqual(["verdict this-change"]);

  await report(pull, "assertion on Windows", { builder: "windows" });
  await untilItSays(pull, "`windows`");
  const writes = () => running.github.requests.filter(({ method }) => method !== "GET").length;
  const before = writes();
  await running.github.redeliver();
  await running.app.idle();

  expect(markersOf(pull)).toEqual(["verdict this-change"]);
  expect(triageOf(pull).body).toContain("`builder-1`");
  expect(writes()).toBe(before);
});

test("a later pull request links the earlier one, but not from another repository", async () => {
  const repo = newRepo();
  const earlier = await failedPull(repo, "assertion");
  const later = await failedPull(repo, "assertion on Windows");
  const elsewhere = await failedPull(newRepo(), "assertion");

  expect(triageOf(later).body).toContain(
    `[PR 1](https://redirect.github.com/${repo.fullName}/pull/1)`,
  );
  expect(triageOf(earlier).body).not.toContain("Seen before");
  expect(triageOf(elsewhere).body).not.toContain("Seen before");
});

test("history follows a repository that is renamed", async () => {
  const repo = newRepo();
  await failedPull(repo, "assertion");
  await repo.rename("toolchain");

  expect(triageOf(await failedPull(repo, "assertion")).body).toContain("**Seen before:** [PR 1]");
});

test("a verdict that turns against the change is told once more, and only once", async () => {
  const pull = await failedPull(newRepo(), "full disk", { files: [GVN] });
  await report(pull, "assertion");
  await report(pull, "sanitizer");
  await untilItSays(pull, "AddressSanitizer");

  expect(markersOf(pull)).toEqual(["verdict this-change", "alert"]);
});

test("an edited report is read again, and a deleted one takes the comment with it", async () => {
  const pull = newRepo().addPull({ files: [GVN] });
  const comment = await report(pull, "mismatch");
  await pull.editComment(comment, llvmComment(LOGS["full disk"]));
  await running.app.idle();
  expect(verdictOf(pull)).toBe("not-this-change");
  expect(triageOf(pull).body).not.toContain("add.ll");

  await pull.deleteComment(comment);
  await running.app.idle();
  expect(pull.appComments).toEqual([]);
});

test.each([
  ["a person's copy of a report", "a-contributor", llvmComment(LOGS.assertion)],
  ["a reporter's other comment", "llvm-ci", "Build done."],
  ["a reporter's fence without a failure", "llvm-ci", "All is well:\n```\n12 tests passed\n```"],
  ["a report with nothing to offer", "llvm-ci", llvmComment(LOGS["only passes"])],
])("%s gets no answer", async (_, author, body) => {
  const pull = newRepo().addPull({ files: [GVN] });
  await say(pull, author, body);
  expect(pull.appComments).toEqual([]);
});

test("a person's copy of the marker is not the App's comment", async () => {
  const pull = newRepo().addPull({ files: [GVN] });
  const copy = await say(
    pull,
    "a-contributor",
    "Mine.\n\n<!-- buildbot-triage: verdict unclear -->",
  );
  await report(pull, "assertion");

  expect(markersOf(pull)).toEqual(["verdict this-change"]);
  expect(copy.body).toMatch(/^Mine/);
});

describe("the change's files", () => {
  const many = (count) =>
    Array.from({ length: count }, (_, index) => `llvm/lib/Many/File${index}.cpp`);

  test("are read past their first page", async () => {
    expect(
      verdictOf(await failedPull(newRepo(), "assertion", { files: [...many(150), GVN] })),
    ).toBe("this-change");
  });

  test.each([
    ["not-this-change", "whole", many(2)],
    ["not-this-change", "whole but for a patch", [{ path: "llvm/lib/Huge.cpp" }]],
    ["unclear", "cut short by GitHub", many(3001)],
  ])("give %s for a recurring failure when their list is %s", async (verdict, _, files) => {
    const repo = newRepo();
    await running.failedBefore(repo, "assertion", 2);
    expect(verdictOf(await failedPull(repo, "assertion", { files }))).toBe(verdict);
  });
});
