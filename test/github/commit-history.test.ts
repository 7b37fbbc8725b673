import { GitHubHistory } from "../../src/github/commit-history.js";
import { tokenConnection } from "../../src/github/connection.js";
import { startGitHub } from "../support/github/index.js";

let github, repo, history;
let count = 0;
beforeAll(async () => (github = await startGitHub()));
afterAll(() => github.close());
beforeEach(() => {
  repo = github.addRepo(`acme/project-${++count}`);
  history = new GitHubHistory(tokenConnection(github.apiUrl, null).client, repo.fullName);
});

const commit = (message, more = {}, branch?) => repo.addCommit({ message, ...more }, branch).sha;
const titles = async (base, head) =>
  (await history.listCommits(base, head))?.map(({ message }) => message) ?? null;

test("lists first parents only, with both ends", async () => {
  const base = commit("base");
  const topic = commit("on the topic branch", {}, "topic");
  const direct = commit("direct");
  const merge = commit("merge", { parents: [direct, topic] });

  expect(await titles(base, merge)).toEqual(["base", "direct", "merge"]);
  expect(await titles(base.slice(0, 8), merge.slice(0, 8))).toEqual(["base", "direct", "merge"]);
  expect(await titles(merge, merge)).toEqual(["merge"]);
  expect(await titles(topic, merge)).toBeNull();
});

test("gives no list for commits in the wrong order, on two branches, or unknown", async () => {
  const base = commit("base");
  const [release, main] = [commit("backport", {}, "release"), commit("next")];

  expect(await titles(main, base)).toBeNull();
  expect(await titles(release, main)).toBeNull();
  expect(await titles("f".repeat(40), main)).toBeNull();
  expect(await history.readCommit("f".repeat(40))).toBeNull();
});

test("pages through a long range, and gives none past its limit", async () => {
  const shas = Array.from({ length: 502 }, (_, index) => commit(`commit ${index}`));
  expect(await titles(shas[0], shas[300])).toHaveLength(301);
  expect(await titles(shas[0], shas[501])).toBeNull();
});

test("takes a commit's pull request from GitHub, and not from its title", async () => {
  const squashed = repo.addPull({ title: "Squashed" });
  const rebased = commit("One of several", { pull: squashed.number });
  const cherryPick = commit(`Squashed (#${squashed.number})`);
  const numberOf = async (sha) => (await history.readCommit(sha)).number;

  expect(await numberOf(squashed.mergeCommit)).toBe(squashed.number);
  expect(await numberOf(rebased)).toBe(squashed.number);
  expect(await numberOf(cherryPick)).toBeNull();
});

test("a renamed file counts under both names", async () => {
  const files = [{ path: "new.c", previousPath: "old.c", patch: "@@ -1 +1 @@\n-a\n+b" }];
  expect(await history.readCommit(commit("Rename", { files }))).toMatchObject({
    files: [{ path: "new.c", patch: files[0].patch }, { path: "old.c" }],
    filesComplete: true,
  });
});

test.each([
  [300, 300, true],
  [650, 650, true],
  [3001, 3000, false],
])("of %d files it reads %d, and says whether that is all", async (length, read, isAll) => {
  const files = Array.from({ length }, (_, index) => `file-${index}.c`);
  const found = await history.readCommit(commit("Large", { files }));
  expect([found.files.length, found.filesComplete]).toEqual([read, isAll]);
});
