import { decide } from "../../src/decide/decide.js";
import { looseReport, NO_FACTS } from "../../src/decide/explain-text.js";
import { readReport } from "../../src/decide/read-report.js";
import { differInUse } from "../../src/verdict/signals/syntax.js";
import { LOGS } from "../support/sample-logs.js";

const commitOf = (path, line, ...edits) => ({
  files: [{ path, patch: [`@@ -${line},2 +${line},2 @@`, " first();", ...edits].join("\n") }],
});
const CALL = "  int width = box.outerWidth() + 2;";
const DECLARATION = "  int outerWidth() const;";
const WITH_UNIT = "  int outerWidth(Unit unit) const;";
const COMMITS = {
  calls: commitOf("lib/draw/border.cpp", 11, `+${CALL}`),
  retouches: commitOf("lib/draw/border.cpp", 11, `-${CALL.replace("2", "1")}`, `+${CALL}`),
  "edits the file": commitOf("lib/draw/border.cpp", 90, "+  paint();"),
  renames: commitOf("include/box.h", 5, `-${DECLARATION}`, "+  int getOuterWidth() const;"),
  "adds a parameter": commitOf("include/box.h", 5, `-${DECLARATION}`, `+${WITH_UNIT}`),
  "renames a namesake": commitOf(
    "tools/window.h",
    5,
    `-${DECLARATION}`,
    "+  int fullWidth() const;",
  ),
  "renames a parameter": commitOf(
    "include/box.h",
    5,
    `-${WITH_UNIT}`,
    `+${WITH_UNIT.replace("unit", "in")}`,
  ),
  "adds a default": commitOf(
    "include/box.h",
    5,
    `-${WITH_UNIT}`,
    `+${WITH_UNIT.replace("unit", "unit, int gap = 0")}`,
  ),
  "adds an overload": commitOf("include/box.h", 5, `+${WITH_UNIT}`),
  "changes a namesake": commitOf("tools/window.h", 5, `-${DECLARATION}`, `+${WITH_UNIT}`),
  "adds a parameter on the next line": commitOf(
    "include/box.h",
    5,
    "   int outerWidth(Unit unit,",
    "-                 int gap) const;",
    "+                 int gap, Side side) const;",
  ),
  "wraps it anew": commitOf(
    "include/box.h",
    5,
    "-  int outerWidth(Unit unit, int gap) const;",
    "+  int outerWidth(Unit in,",
    "+                 int gap) const;",
  ),
  "changes the result": commitOf(
    "include/box.h",
    5,
    `-${DECLARATION}`,
    "+  Length outerWidth() const;",
  ),
  "changes the result above it": commitOf(
    "include/box.h",
    5,
    "-int",
    "+Length",
    " outerWidth(void);",
  ),
  "makes it virtual": commitOf(
    "include/box.h",
    5,
    `-${DECLARATION}`,
    "+  [[nodiscard]] virtual int outerWidth() const final;",
  ),
  "removes an overload": commitOf("include/box.h", 5, `-${DECLARATION}`, ` ${WITH_UNIT}`),
  "edits its body": commitOf(
    "include/box.h",
    5,
    "   int outerWidth() const {",
    "-    return a;",
    "+    return b;",
  ),
  "removes a namesake": commitOf("tools/window.h", 5, `-${DECLARATION}`),
  "drops a call": commitOf(
    "lib/draw/frame.cpp",
    5,
    "-  if (isOpen) outerWidth();",
    " outerWidth();",
  ),
  "moves it": commitOf("include/box.h", 5, `-${WITH_UNIT}`, " second();", `+${WITH_UNIT}`),
};

const error = (words) => `lib/draw/border.cpp:12:13: error: ${words}\n   12 | ${CALL}`;
const MISSING = error("no member named 'outerWidth' in 'Box'");
const MISMATCH = error("too few arguments to function call, expected 1, have 0");
const WRONG_TYPE = error("no viable conversion from 'Length' to 'int'");
const NOTE = "include/box.h:6:7: note: declared here";
const NOTED = `${error("cannot use this here")}\n${NOTE}`;

function suspectsOf(log, names, more = {}) {
  const commits = names.map((sha) => ({
    sha,
    message: "Tidy",
    number: null,
    filesComplete: true,
    ...(more[sha] ?? COMMITS[sha]),
  }));
  const timeline = { commits, source: "given", builds: [] };
  const build = { revision: null, logsComplete: true, timeline };
  return decide({ ...NO_FACTS, reports: [{ ...looseReport(readReport(log)), build }] }).suspects;
}

test.each([
  [MISSING, ["calls", "renames"], "renames"],
  [MISSING, ["renames", "calls"], "calls"],
  [MISSING, ["retouches", "renames"], "renames"],
  [MISSING, ["renames", "retouches"], "renames"],
  [MISMATCH, ["calls", "adds a parameter"], "adds a parameter"],
  [MISMATCH, ["adds a parameter", "calls"], "calls"],
  [MISMATCH, ["adds a parameter", "retouches"], "adds a parameter"],
  [MISMATCH, ["adds a parameter", "edits the file"], "adds a parameter"],
  [MISMATCH, ["calls", "moves it"], "calls"],
  [MISMATCH, ["calls", "adds a parameter on the next line"], "adds a parameter on the next line"],
  [MISMATCH, ["calls", "removes an overload"], "removes an overload"],
  [MISMATCH, ["calls", "wraps it anew"], "calls"],
  [WRONG_TYPE, ["calls", "changes the result"], "changes the result"],
  [WRONG_TYPE, ["calls", "changes the result above it"], "changes the result above it"],
  [WRONG_TYPE, ["changes the result", "calls"], "calls"],
  [WRONG_TYPE, ["calls", "makes it virtual"], "calls"],
  [WRONG_TYPE, ["calls", "edits its body"], "calls"],
  [WRONG_TYPE, ["calls", "removes a namesake"], "calls"],
  [WRONG_TYPE, ["calls", "drops a call"], "calls"],
  [MISSING, ["calls", "renames a namesake"], "calls"],
  [MISMATCH, ["calls", "renames a parameter"], "calls"],
  [MISMATCH, ["calls", "adds a default"], "calls"],
  [`${MISMATCH}\n${NOTE}`, ["calls", "changes a namesake"], "calls"],
  [NOTED, ["calls", "renames a parameter"], "calls"],
  [NOTED, ["calls", "adds an overload"], "calls"],
  [NOTED, ["adds a parameter", "calls"], "calls"],
])("for %j, of commits that %j, the culprit %s", (log, order, culprit) => {
  expect(suspectsOf(log, order)).toMatchObject([
    { commit: { sha: culprit }, blame: "this-change" },
    { blame: "unclear" },
  ]);
});

test("the author of a call is not blamed once the declaration that a note names has changed", () => {
  const suspects = suspectsOf(NOTED, ["calls", "adds a parameter"]);
  expect(suspects.find(({ commit }) => commit.sha === "calls").blame).toBe("unclear");
});

test.each([
  [
    "fn pad(n: u32, flag: bool) -> u32 {",
    "pub(crate) const fn pad(n: u32, last: bool) -> u32 {",
    false,
  ],
  ["fn pad(n: u32) -> u32 {", "fn pad(n: u32) -> u64 {", true],
  ["function pad(n: number): string {", "function pad(n: number, fill?: string): string {", false],
  ["int pad(int n) throws Full {", "synchronized int pad(int n) {", false],
  ["func pad(n int) int {", "func pad(width int) int {", false],
  ["func pad(n int) int {", "func pad(n uint) int {", true],
  ["def pad(n: int):", "def pad(width: int):", true],
])("a use can tell %j from %j: %s", (before, after, expected) => {
  expect(differInUse(before, after)).toBe(expected);
});

test("the declaration under a note of rustc is not where the error is", () => {
  const log = [
    "error[E0308]: mismatched types",
    " --> src/client.rs:8:9",
    "note: function defined here",
    " --> src/wire.rs:1:8",
  ].join("\n");
  const edits = commitOf("src/wire.rs", 40, "+    flush();");
  const [{ evidence }] = suspectsOf(log, ["edits", "calls"], { edits });
  expect(evidence[0]).toMatchObject({ rule: "edits-related-file" });
});

describe("a commit and its revert", () => {
  const [path, USE] = ["lib/draw/border.cpp", "  int width = margin + 2;"];
  const log = `${path}:12:15: error: use of undeclared identifier 'margin'\n   12 | ${USE}`;
  const firstAfter = (...removed) => {
    const adds = { message: "Pad", ...commitOf(path, 11, "+  int margin = 1;", `+${USE}`) };
    const reverts = { message: 'Revert "Pad"', ...commitOf(path, 11, ...removed) };
    return suspectsOf(log, ["adds", "reverts", "edits the file"], { adds, reverts })[0].commit.sha;
  };

  test("cancel out", () => {
    expect(firstAfter("-  int margin = 1;", `-${USE}`)).toBe("edits the file");
  });

  test("cancel out although the revert also edits another file", () => {
    const adds = { message: "Pad", ...commitOf(path, 11, `-${USE}`, "+  int width = 2;") };
    const undoes = commitOf(path, 11, "-  int width = 2;", `+${USE}`);
    const bumps = commitOf("VERSION", 1, "-2", "+3");
    const reverts = { message: 'Revert "Pad"', files: [...undoes.files, ...bumps.files] };
    const [first] = suspectsOf(log, ["adds", "reverts", "edits the file"], { adds, reverts });
    expect(first.commit.sha).toBe("edits the file");
  });

  test("cancel out under any title", () => {
    const drops = commitOf(path, 11, `-${USE}`, "+  int width = 2;");
    const reverts = { message: "Back out", ...commitOf(path, 11, "-  int width = 2;", `+${USE}`) };
    const [first] = suspectsOf(log, ["drops", "reverts", "edits the file"], { drops, reverts });
    expect(first.commit.sha).toBe("edits the file");
  });

  test("do not if a commit in between has begun to use what the revert removes", () => {
    const declares = commitOf("include/box.h", 5, `+${DECLARATION}`);
    const reverts = commitOf("include/box.h", 5, `-${DECLARATION}`);
    const [first] = suspectsOf(MISSING, ["declares", "calls", "reverts"], { declares, reverts });
    expect(first.commit.sha).toBe("reverts");
  });

  test.each([
    ["an include", "include/box.h", "#include <outerwidth>", MISSING],
    [
      "a declaration",
      "include/box.h",
      DECLARATION,
      error("expression cannot be used as a function"),
    ],
    [
      "a library",
      "lib/draw/CMakeLists.txt",
      "  geometry",
      "border.cpp:12: undefined reference to `Box::outerWidth()'",
    ],
  ])(
    "the commit in between is not blamed once the revert takes %s from it",
    (_, file, line, log) => {
      const [adds, reverts] = [commitOf(file, 5, `+${line}`), commitOf(file, 5, `-${line}`)];
      const blameAmong = (...order) =>
        suspectsOf(log, order, { adds, reverts }).find(({ commit }) => commit.sha === "calls")
          .blame;

      expect(blameAmong("adds", "calls", "reverts")).toBe("unclear");
      expect(blameAmong("adds", "reverts", "calls")).toBe("this-change");
    },
  );

  test("still cancel out if the commit only used the namespace that is missing", () => {
    const line = "  gpu::flush();";
    const log = `${path}:12:3: error: use of undeclared identifier 'gpu'\n   12 | ${line}`;
    const [adds, reverts] = ["+", "-"].map((sign) =>
      commitOf("lib/io/a.cpp", 5, `${sign}  gpu::wait();`),
    );
    const writes = commitOf(path, 11, `+${line}`);
    const [first] = suspectsOf(log, ["adds", "writes", "reverts"], { adds, writes, reverts });
    expect(first).toMatchObject({ commit: { sha: "writes" }, blame: "this-change" });
  });

  test("still cancel out if the revert only drops some include", () => {
    const [adds, reverts] = ["+", "-"].map((sign) =>
      commitOf(path, 1, `${sign}#include <stdio.h>`),
    );
    const [first] = suspectsOf(MISSING, ["adds", "calls", "reverts"], { adds, reverts });
    expect(first).toMatchObject({ commit: { sha: "calls" }, blame: "this-change" });
  });

  test("do not if the revert brings back only some of what was removed", () => {
    const removes = commitOf("include/box.h", 5, `-${DECLARATION}`, "-  int depth() const;");
    const reverts = {
      message: 'Revert "Tidy"',
      ...commitOf("include/box.h", 5, "+  int depth() const;"),
    };
    const [first] = suspectsOf(MISSING, ["removes", "reverts", "edits the file"], {
      removes,
      reverts,
    });
    expect(first.commit.sha).toBe("removes");
  });

  test("are not two commits that each move the same line", () => {
    const moves = commitOf(path, 11, `+${USE}`, " second();", `-${USE}`);
    const [first] = suspectsOf(log, ["up", "again", "edits the file"], { up: moves, again: moves });
    expect(["up", "again"]).toContain(first.commit.sha);
  });

  test("do not if the revert leaves a line behind", () => {
    expect(firstAfter("-  int margin = 1;", ` ${USE}`)).toBe("reverts");
  });
});

describe("a file that is moved", () => {
  const move = (from, to) => ({ files: [{ path: to }, { path: from, movedTo: to }] });

  test.each(["lib/draw/border.cpp", "border.cpp"])("is followed back from %s", (logged) => {
    const more = {
      writes: commitOf("lib/old/edge.cpp", 11, `+${CALL}`),
      renames: move("lib/old/edge.cpp", "lib/old/border.cpp"),
      moves: move("lib/old/border.cpp", "lib/draw/border.cpp"),
    };
    const log = `${logged}:12:13: error: expected expression\n   12 | ${CALL}`;
    const [first] = suspectsOf(log, ["writes", "renames", "moves"], more);
    expect(first).toMatchObject({ commit: { sha: "writes" }, blame: "this-change" });
  });

  test("and moved back is not why it is missing", () => {
    const log = "lib/draw/border.cpp:1:10: fatal error: 'geo/box.h' file not found";
    const more = {
      moves: move("include/geo/box.h", "include/geo/shape.h"),
      back: move("include/geo/shape.h", "include/geo/box.h"),
    };
    const blameAfter = (last) => suspectsOf(log, ["moves", last], more).map(({ blame }) => blame);

    expect(blameAfter("back")).toEqual(["unclear", "unclear"]);
    expect(blameAfter("edits the file")).toEqual(["this-change", "unclear"]);
  });
});

test("a line is traced back through a later commit that rewrote it", () => {
  const log = "lib/draw/border.cpp:12:13: error: expected expression";
  const suspects = suspectsOf(log, ["calls", "retouches"]);
  expect(suspects.map(({ evidence }) => evidence[0].line)).toEqual([12, 12]);
});

describe("a commit that edits the failing test and its code", () => {
  const TEST = "llvm/test/CodeGen/X86/add.ll";
  const CODE = "llvm/lib/Target/X86/X86Lowering.cpp";
  const editing = (...paths) => ({
    files: paths.flatMap((path) => commitOf(path, 11, "+; CHECK: ret i32 7").files),
  });
  const more = {
    tests: editing(TEST, CODE),
    "goes on": editing(CODE),
    "edits other code": editing("llvm/lib/Target/X86/X86Frame.cpp"),
  };

  test.each([
    [["goes on", "tests"], "this-change"],
    [["tests", "edits other code"], "this-change"],
    [["tests", "goes on"], "unclear"],
  ])("among commits that %j comes first, as %s", (order, blame) => {
    const [first] = suspectsOf(LOGS.mismatch, order, more);
    expect(first).toMatchObject({ commit: { sha: "tests" }, blame });
  });
});
