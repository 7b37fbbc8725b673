import { existsSync } from "node:fs";
import { join } from "node:path";
import { createRepository } from "../support/git-repository.js";
import { runCli } from "../support/start-app.js";
import { useTemporaryPaths } from "../support/temporary-paths.js";

const newPath = useTemporaryPaths();
const LOG = `/b/geo/src/report.cpp:3:19: error: 'struct Rect' has no member named 'width'
    3 | int n() { return r.width; }
`;
const shas = {};
let repository;

beforeAll(() => {
  repository = createRepository(newPath("geo"));
  const { commit, git, fillBranch } = repository;
  const report = '#include "shape.h"\nRect r;\nint n() { return r.width; }\n';
  shas.good = commit("Start", {
    "src/shape.h": "struct Rect {\n  int width;\n};\n",
    "src/report.cpp": report,
  });
  shas.comment = commit("Explain the report (#11)", { "src/report.cpp": `${report}// Why.\n` });
  shas.rename = commit("Shorten names (#12)", { "src/shape.h": "struct Rect {\n  int w;\n};\n" });
  shas.docs = commit("Describe the width (#13)", { "README.md": "A Rect has a width.\n" });
  shas.other = commit("Add units (#14)", { "tools/units.cpp": "int metre = 100;\n" });
  git("remote", "add", "origin", "https://github.com/acme/geo");
  fillBranch("long", 1001);
  fillBranch("side", 1);
  shas.last = commit("Add more units", { "tools/units.cpp": "int metre = 100, km = 1000;\n" });
});

const explain = (...args) =>
  runCli(["explain", "-", ...args], {
    input: LOG,
    cwd: repository.folder,
    env: { PATH: process.env.PATH },
  });

test("the renamer is blamed, and not the author of a comment in the failing file", async () => {
  const { code, stdout } = await explain("--json", "--git", ".", "--range", `${shas.good}..main`);
  const { verdict, suspects, comment } = JSON.parse(stdout);

  expect(code).toBe(0);
  expect(suspects).toHaveLength(5);
  expect(suspects[0]).toMatchObject({ sha: shas.rename, number: 12, blame: "this-change" });
  expect(suspects[0].evidence[0].url).toMatch(
    new RegExp(`github.com/acme/geo/commit/${shas.rename}#diff-\\w{64}L2$`),
  );
  expect(verdict.blame).toBe("this-change");
  expect(suspects.find(({ number }) => number === 11).blame).toBe("unclear");
  expect(suspects.at(-1)).toMatchObject({ number: 13, blame: "not-this-change" });
  expect(comment).toContain("5 commits");
});

test("nobody is blamed when the culprit is not in the range", async () => {
  const { stdout } = await explain("--range", `${shas.rename}..`);
  expect(stdout).toMatch(/^Unclear which commit is to blame/);
});

test("a range that does not start at the good revision is called partial", async () => {
  const { code, stdout, stderr } = await explain("--range", "side..main");
  expect(code).toBe(0);
  expect(stderr).toContain("side is not in the history of main");
  expect(stdout).toMatch(/^Unclear which commit[^]*The range is partial/);
});

test.each([
  [["--range", "nonesuch..main"], 1, "has no commit named nonesuch"],
  [["--range", "main..main~2"], 1, "holds no commits. Give the good revision first"],
  [["--range", "side~1..long"], 1, "over the limit of 1000 commits"],
  [["--range", "a..b", "--git", "nonesuch"], 1, "nonesuch is not a git checkout"],
  [["--range", "a..b", "--git", ".."], 1, ".. is not a git checkout"],
  [["--range", "main"], 2, "Give GOOD..BAD"],
  [["--range", "a...b"], 2, "with two dots"],
  [["--range", "a..b", "--diff", "x"], 2, "cannot be used with"],
])("%j is refused", async (args, expected, message) => {
  const { code, stdout, stderr } = await explain(...args);
  expect({ code, stdout }).toEqual({ code: expected, stdout: "" });
  expect(stderr).toContain(message);
});

test.each(["--output=made", "$(touch made)"])("%s is only a revision's name", async (revision) => {
  const { stderr } = await explain(`--range=${revision}..main`);
  expect(stderr).toContain(`has no commit named ${revision}`);
  expect([".", ".git"].some((at) => existsSync(join(repository.folder, at, "made")))).toBe(false);
});
