import { rmSync } from "node:fs";
import { join } from "node:path";
import { LocalHistory } from "../../src/git/local-history.js";
import { createRepository } from "../support/git-repository.js";
import { useTemporaryPaths } from "../support/temporary-paths.js";

const newPath = useTemporaryPaths();
const LONG_FILE = Array.from({ length: 20 }, (_, index) => `int line${index};\n`).join("");

function startRepository() {
  const repository = createRepository(newPath("repository"));
  return { ...repository, root: repository.commit("Start", { "lib/a.c": LONG_FILE }) };
}

test("a commit has its files, whatever the subfolder and the user's settings", async () => {
  const { folder, git, commit, root } = startRepository();
  const sha = commit("Move it (#12)\n\nWhy.", {
    "lib/a.c": null,
    "lib/ü b.c": LONG_FILE,
    "top.c": "int x;\n",
  });
  git("config", "color.ui", "always");
  git("config", "diff.noprefix", "true");
  git("remote", "add", "origin", "git@github.com:acme/geo.git");

  const history = await LocalHistory.open(join(folder, "lib"));
  expect(await history.readCommit("main")).toEqual({
    ...{ sha, parent: root, number: 12, author: "author", message: "Move it (#12)\n\nWhy." },
    committedAt: expect.any(Number),
    url: `https://github.com/acme/geo/commit/${sha}`,
    files: [
      { path: "lib/ü b.c" },
      { path: "lib/a.c", movedTo: "lib/ü b.c" },
      { path: "top.c", patch: "@@ -0,0 +1 @@\n+int x;" },
    ],
    filesComplete: true,
  });
  expect((await history.readCommit(root)).files).toMatchObject([{ path: "lib/a.c" }]);
  expect(await history.readCommit("nonesuch")).toBeNull();
});

test("a merge is one commit, with all that it brought in", async () => {
  const { folder, git, commit, root } = startRepository();
  git("switch", "--create", "side");
  const side = commit("Side", { "side.c": "int side;\n" });
  git("switch", "main");
  const direct = commit("Direct", { "direct.c": "int direct;\n" });
  git("merge", "side");
  const merge = git("rev-parse", "HEAD");

  const history = await LocalHistory.open(folder);
  const listed = await history.listCommits(root, merge);
  expect(listed.map(({ sha }) => sha)).toEqual([root, direct, merge]);
  expect(await history.listCommits(side, merge)).toBeNull();
  expect(await history.listCommits(merge, root)).toBeNull();
  expect(await history.readRange(direct, "main")).toMatchObject({
    commits: [{ sha: merge, files: [{ path: "side.c" }] }],
    isWhole: true,
  });
  expect((await history.readRange(side, direct)).isWhole).toBe(false);
});

test("a file counts by its path when its patch is too long, or its contents are absent", async () => {
  const { folder, git, commit } = startRepository();
  const long = commit("Long", { "a.c": "int a;\n", "big.txt": "x\n".repeat(2e6), "z.c": "z\n" });
  const lacking = commit("Lacking", { "lost.c": "int lost;\n" });
  const blob = git("rev-parse", "HEAD:lost.c");
  rmSync(join(folder, ".git/objects", blob.slice(0, 2), blob.slice(2)));

  const history = await LocalHistory.open(folder);
  expect((await history.readCommit(long)).files).toEqual([
    { path: "a.c", patch: "@@ -0,0 +1 @@\n+int a;" },
    { path: "big.txt" },
    { path: "z.c" },
  ]);
  expect(await history.readCommit(lacking)).toMatchObject({
    files: [{ path: "lost.c" }],
    filesComplete: true,
  });
});

test("a shallow clone does not make its oldest commit the author of every file", async () => {
  const { folder, git, commit, root } = startRepository();
  commit("Second", { "b.c": "int b;\n" });
  const clone = newPath("clone");
  git("clone", "--depth=1", `file://${folder}`, clone);

  const history = await LocalHistory.open(clone);
  expect(await history.readCommit("HEAD")).toMatchObject({ files: [], filesComplete: false });
  await expect(history.readRange(root, "HEAD")).rejects.toThrow("The clone is shallow");
});
