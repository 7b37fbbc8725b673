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
  const { verdict, suspects, rangePartial, comment } = JSON.parse(stdout);

  expect(code).toBe(0);
  expect(suspects).toHaveLength(5);
  expect(rangePartial).toBe(false);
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
  expect(JSON.parse((await explain("--json", "--range", "side..main")).stdout).rangePartial).toBe(
    true,
  );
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

describe("in a checkout of its own", () => {
  let own;
  beforeEach(() => {
    own = createRepository(newPath("own"));
  });
  const run = (log, cwd = own.folder) =>
    runCli(["explain", "-", "--json", "--range", "good..main"], {
      ...{ input: log, cwd },
      env: { PATH: process.env.PATH },
    });
  const suspectsOf = async (log) => JSON.parse((await run(log)).stdout).suspects;

  test.each([
    ["src/box.h", "src/main.c", "src/main.c:1:10: fatal error: box.h: No such file or directory"],
    [
      "pkg/sizes.py",
      "run.py",
      `Traceback (most recent call last):\n  File "/b/run.py", line 1, in <module>\nModuleNotFoundError: No module named 'pkg.sizes'`,
    ],
    [
      "lib/helper.js",
      "lib/app.js",
      "Error: Cannot find module './helper'\nRequire stack:\n- /b/lib/app.js\n    at Object.<anonymous> (/b/lib/app.js:1:11)",
    ],
  ])("whoever moves %s is blamed, and not an edit to %s", async (path, user, log) => {
    own.git("tag", "good", own.commit("Start", { [path]: "one\n", [user]: "a\nb\nc\n" }));
    const sha = own.commit("Tidy", { [path]: null, "moved/file": "one\n" });
    own.commit("Add a line", { [user]: "a\nb\nc\nd\n" });
    const [first] = await suspectsOf(log);

    expect(first).toMatchObject({ sha, blame: "this-change" });
    expect(first.evidence[0].text).toBe(
      `It moves \`${path}\`, which the error says is missing, to \`moved/file\`.`,
    );
  });

  test("to move a file does not make a symbol that it uses go missing", async () => {
    own.git("tag", "good", own.commit("Start", { "src/server.c": "one\n" }));
    own.commit("Tidy", { "src/server.c": null, "net/server.c": "one\n" });
    const [{ evidence }] = await suspectsOf("server.c:(.text+0xa): undefined reference to `crc'");
    expect(evidence.map(({ rule }) => rule)).not.toContain("removes-file");
  });

  test("a new revision of a submodule counts although .gitmodules says to ignore it", async () => {
    const pin = (digit) => {
      own.git("update-index", "--add", "--cacheinfo", `160000,${digit.repeat(40)},lib`);
      own.git("commit", "--amend", "--no-edit");
    };
    own.commit("Start", { ".gitmodules": '[submodule "lib"]\npath = lib\nignore = all\n' });
    pin("1");
    own.git("tag", "good");
    own.commit("Update the library", { "README.md": "It is newer.\n" });
    pin("2");

    expect(await suspectsOf(LOG)).toMatchObject([{ blame: "this-change" }]);
  });

  test("a commit whose patch is too long is named", async () => {
    own.git("tag", "good", own.commit("Start", { "a.c": "a\n" }));
    const sha = own.commit("Add a table", { "table.inc": "1,\n".repeat(2e6) });
    expect((await run(LOG)).stderr).toContain(`Some patches of ${sha} are too long or absent`);
  });

  test("a shallow clone is called so, and an edit near the error is not blamed there", async () => {
    const edit = (text) => own.commit("Edit", { "src/report.cpp": text });
    own.git("tag", "good", edit("a\nb\nc\n"));
    for (const end of ["", "d\n", "d\ne\n"]) edit(`a\nb\nC\n${end}`);
    const clone = newPath("clone");
    own.git("clone", "--depth=2", `file://${own.folder}`, clone);
    own.git("-C", clone, "fetch", "--depth=1", "origin", "tag", "good");
    const { stdout, stderr } = await run(LOG, clone);

    expect(stderr).toContain("The range is partial, as the clone is shallow");
    expect(JSON.parse(stdout).suspects).toMatchObject([
      { blame: "unclear", evidence: [{ rule: "edits-file" }] },
      { blame: "unclear" },
    ]);
  });
});
