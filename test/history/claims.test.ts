import { claimsIn, pullRequestOf } from "../../src/history/claims.js";

const claims = (message) =>
  claimsIn(message, "org/tool", 50).map(
    ({ kind, number, commit }) => `${kind} ${number ?? commit}`,
  );

test.each([
  ['Revert "Cache leaders"\n\nReverts org/tool#12', ["reverted 12"]],
  ['Revert "Cache leaders (#12)" (#50)', ["reverted 12"]],
  ['Revert "Cache leaders"\r\n\r\nThis reverts commit 0a1b2c3d4e.', ["reverted 0a1b2c3d4e"]],
  ['[GVN] revert "Cache leaders"\n\nReverts #12 because of #13', ["reverted 12"]],
  ['Revert "Reland "Cache leaders (#12)" (#20)"', ["reverted 20"]],
  ['gh-123: Revert "Cache leaders (#12)" (#50)', ["reverted 12"]],
  ['[3.13] gh-123: Revert "gh-99: Cache leaders (GH-12)" (GH-50)', ["reverted 12"]],
  ['Revert "Cache leaders (#12)" and "Use it (#13)" (#50)', ["reverted 12", "reverted 13"]],
  ['Reland "Cache leaders" (#12)', ["relanded 12"]],
  ['Reapply "Cache leaders (#12)" (#14)\n\nThis reverts commit 0a1b2c3d4e.', ["relanded 12"]],
  ['Revert "Revert "Cache leaders (#12)" (#14)"', ["relanded 12"]],
  ["Cache leaders\n\nThis is a reland of #12, with a fix for #13.", ["relanded 12", "fixed 13"]],
  ["Reland #12 and #13 after #14", ["relanded 12", "relanded 13"]],
  ["Fix the build after #12", ["fixed 12"]],
  ["[clang] Update attributes.c after #12", ["fixed 12"]],
  ["Regenerate the checks following #12", ["fixed 12"]],
  ["Guard the cast\n\nFixes https://github.com/org/tool/issues/12.", ["fixed 12"]],
])("%j", (message, expected) => {
  expect(claims(message)).toEqual(expected);
});

test.each([
  ["a mention", "Follow-up to #12"],
  ["another repository", "Guard the cast\n\nFixes other/tool#12"],
  ["a follow-up that mends nothing", "Update the release notes after #12"],
  ["a plan", "Guard the cast\n\nWe can then reland #12."],
  ["a denial", "Guard the cast\n\nThis does not fix #12."],
  ["a template's comment", "Guard the cast\n\n<!-- Fixes #12 -->"],
  ["a quotation", "Guard the cast\n\n> Reverts org/tool#12"],
  ["a port that no Buildbot builds", "[bazel] Fix the build after #12"],
])("%s claims nothing", (_, message) => {
  expect(claims(message)).toEqual([]);
});

test.each([
  ["Cache leaders (#12)\n\nSee (#9)", 12],
  ["Merge pull request #12 from fork/branch", 12],
  ["gh-123: Cache leaders (GH-200)", 200],
  ["[3.13] gh-123: Cache leaders (GH-12) (#200)", 200],
  ["gh-123: Cache leaders", null],
  ["Cache leaders", null],
])("the pull request of commit %j", (message, expected) => {
  expect(pullRequestOf(message)).toBe(expected);
});
