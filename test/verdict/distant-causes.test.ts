// Errors in old code, which an edit elsewhere has caused. Each culprit meets a rival that edits the
// failing file.
import { triage } from "../../eval/culprits/measure.js";
import { readReport } from "../../src/decide/read-report.js";
import { measureSuspects } from "../../src/verdict/rank.js";
import { measured } from "./measured.js";

const FILE = "lib/draw/border.cpp";
const edit = (path, line, ...lines) => ({
  path,
  patch: [`@@ -${line},2 +${line},2 @@`, " first();", ...lines].join("\n"),
});
const error = (words, code) => `${FILE}:12:9: error: ${words}\n   12 | ${code}`;

function judge(log, ...files) {
  const commits = files.map((file, at) => ({
    ...{ sha: `c${at}`, message: "Tidy", number: null },
    ...{ files: [file], filesComplete: true },
  }));
  return triage(log, commits);
}
const signalsOf = (log, path, lines) => measured(log, path, lines).signals.map(({ rule }) => rule);

const UNUSED = error("unused variable 'gap' [-Werror,-Wunused-variable]", "  int gap = pad(2);");
const UNUSED_FUNCTION = error("'int pad(int)' defined but not used", "static int pad(int n) {");
const SWITCH = (name) => error(`enumeration value '${name}' not handled in switch`, "switch (s) {");
const UNDECLARED = (name) => error(`use of undeclared identifier '${name}'`, `  n = ${name}(s);`);
const UNDEFINED = "border.cpp:(.text+0x1c): undefined reference to `paint_edge()'";
const CAST = error("use of old-style cast [-Werror=old-style-cast]", "  return (int)gap;");
const SIGN = error("comparison of integers of different signs", "  return box.maxDepth < limit;");
const DISCARDED = error("ignoring return value [-Werror,-Wunused-result]", "  box.resizeTo(n);");

const CAUSES = [
  ["drops a variable's last use", UNUSED, edit(FILE, 25, "-  return n + gap;", "+  return n;")],
  [
    "hides a function's last call",
    UNUSED_FUNCTION,
    edit(FILE, 300, "+#ifdef TRACE", " n = pad(n);"),
  ],
  ["drops the default label", SWITCH("Left"), edit(FILE, 60, "-  default:", "-    break;")],
  [
    "adds a pure virtual function",
    error("variable type 'Border' is an abstract class", "  Border b;"),
    edit("include/shape.h", 4, "+  virtual void flush() = 0;"),
  ],
  ["leaves only an assertion", UNUSED, edit(FILE, 25, "-  check(gap);", "+  assert(gap > 0);")],
  ["drops a function's last call", UNUSED_FUNCTION, edit(FILE, 300, "-  n = pad(n);")],
  ["adds a value", SWITCH("Left"), edit("include/side.h", 4, "+  Left,")],
  ["adds a record", SWITCH("SIDE_TOP_LEFT"), edit("include/Side.td", 4, "+def TopLeft : Side;")],
  ["adds a type's record", SWITCH("Oval"), edit("include/Types.td", 4, "+def OvalType : Node;")],
  ["drops a record", UNDECLARED("OPT_margin"), edit("include/Opts.td", 4, "-def margin : Flag;")],
  ["drops the header", UNDECLARED("strlen"), edit("include/box.h", 2, "-#include <cstring>")],
  [
    "drops the header that GCC suggests",
    `${UNDECLARED("iota")}\n${FILE}:2:1: note: 'iota' is defined in header '<numeric>'`,
    edit("include/box.h", 2, "-#include <numeric>"),
  ],
  [
    "hides a declaration",
    UNDECLARED("verifyBox"),
    edit("include/box.h", 4, "+#ifndef NDEBUG", " bool verifyBox(Box &box);", "+#endif"),
  ],
  ["drops a library", UNDEFINED, edit("lib/draw/CMakeLists.txt", 4, "-  paint")],
  ["turns the warning on", CAST, edit("CMakeLists.txt", 4, "+  -Wold-style-cast")],
  [
    "changes a member's type",
    SIGN,
    edit("include/box.h", 4, "-  int maxDepth;", "+  size_t maxDepth;"),
  ],
  [
    "adds an attribute",
    DISCARDED,
    edit("include/box.h", 4, "-  bool resizeTo(int n);", "+  [[nodiscard]] bool resizeTo(int n);"),
  ],
  [
    "grows a type",
    error("static assertion failed due to requirement 'sizeof(geo::Box) <= 24'", ""),
    edit("include/shapes.h", 4, " struct Box {", "+  long stamp;"),
  ],
];

describe.each(CAUSES)("a commit that %s", (_, log, cause) => {
  test("comes before one that edits the failing file", () => {
    expect(judge(log, edit(FILE, 90, "+  paint();"), cause)[0].sha).toBe("c1");
  });

  test("keeps one that edits the line above from being blamed", () => {
    const beside = judge(log, edit(FILE, 10, "+  paint();"), cause).find(({ sha }) => sha === "c0");
    expect(beside.blame).toBe("unclear");
  });
});

test.each([
  ["rewords an assertion", UNUSED, edit(FILE, 25, "-  assert(gap);", "+  assert(gap > 0);")],
  ["rewrites a use", UNUSED, edit(FILE, 25, "-  n = gap;", "+  n = gap + 1;")],
  ["drops a use in another function", UNUSED, edit(FILE, 300, "-  n = gap;")],
  ["drops a use above the declaration", UNUSED, edit(FILE, 3, "-  n = gap;")],
  ["moves a value", SWITCH("Left"), edit("include/side.h", 4, "-  Left,", " Top,", "+  Left,")],
  ["uses a value", SWITCH("Left"), edit("lib/draw/frame.cpp", 4, "+  turn(Left);")],
  ["adds another record", SWITCH("SIDE_TOP_LEFT"), edit("include/Side.td", 4, "+def Left : Side;")],
  ["drops a warning's flag", UNDEFINED, edit("lib/draw/meson.build", 4, "-  '-Wno-shadow',")],
  [
    "adds another pure virtual function than the one in the note",
    `${error("variable type 'Border' is an abstract class", "  Border b;")}\ninclude/shape.h:9:16: note: unimplemented pure virtual method 'paint' in 'Border'`,
    edit("include/pen.h", 4, "+  virtual void flush() = 0;"),
  ],
  ["adds a library", UNDEFINED, edit("lib/draw/CMakeLists.txt", 4, "-  link(a)", "+  link(a b)")],
  ["turns another warning on", CAST, edit("CMakeLists.txt", 4, "+  -Wold-style-cast-more")],
  ["turns it on elsewhere", CAST, edit("lib/text/CMakeLists.txt", 4, "+  -Wold-style-cast")],
  [
    "initialises a member",
    SIGN,
    edit("include/box.h", 4, "-  int maxDepth;", "+  int maxDepth = 0;"),
  ],
  [
    "renames a parameter",
    DISCARDED,
    edit("include/box.h", 4, "-bool resizeTo(int n);", "+bool resizeTo(int size);"),
  ],
  [
    "drops a record of a shorter name",
    UNDECLARED("computeMargin"),
    edit("include/Opts.td", 4, "-def Margin;"),
  ],
  [
    "drops a CMake module",
    error("'ring.h' file not found", ""),
    edit("CMakeLists.txt", 4, "-include(CheckTypeSize)"),
  ],
])("a commit that %s is no such cause", (_, log, { path, patch }) => {
  const report = readReport(log);
  const commit = { sha: "c1", message: "Tidy", files: [{ path, patch }], filesComplete: true };
  const observation = { failure: report.failures[0], report, components: {} };
  expect(measureSuspects([commit], observation)[0].measures.removal).toBe(0);
});

test.each([
  ["leftGap", "this-change"],
  ["gap", "unclear"],
])("for dropping the last use of a new variable %s, a commit is %s", (name, blame) => {
  const declares = edit(FILE, 11, `+  int ${name} = pad(2);`, `+  n += ${name};`);
  const suspects = judge(
    UNUSED.replaceAll("gap", name),
    declares,
    edit(FILE, 12, `-  n += ${name};`),
  );
  const blames = Object.fromEntries(suspects.map((each) => [each.sha, each.blame]));
  expect(blames).toEqual({ c0: "unclear", c1: blame });
});

test("an edit to a macro does not take the blame from a commit that misuses it", () => {
  const [USE, MACRO] = ["  REQUIRE(box, limit);", "#define REQUIRE(x, y) if (!(x)) trap(y)"];
  const note = `include/check.h:5:9: note: expanded from macro 'REQUIRE'\n    5 | ${MACRO}`;
  const log = `${error("invalid argument type 'Box' to unary expression", USE)}\n${note}`;
  const retouches = edit("include/check.h", 4, `-${MACRO.replace("trap", "abort")}`, `+${MACRO}`);
  expect(judge(log, edit(FILE, 11, `+${USE}`), retouches)[0].sha).toBe("c0");
});

test("to add another test to the failing test's file counts for less than to edit one", () => {
  const [TEST, log] = ["test/box_test.cpp", "test/box_test.cpp:9: Failure\nValue of: outerWidth()"];
  expect(measured(log, TEST, "+TEST(Box, Grows) {\n+  grow();\n+}").measures.file).toBe(0.5);
  expect(measured(log, TEST, "+  grow();").measures.file).toBe(1);
});

test("a check is linked to the function that it calls, although the test is not named", () => {
  const log = "test/box_test.cpp:9: Failure\nValue of: outerWidth(box)\n  Actual: 3";
  const lines = " int outerWidth(Box box) {\n+  box.grow();";
  expect(signalsOf(log, "lib/size.cpp", lines)).toEqual(["edits-called-function"]);
});

test("a warning's flag is read from an error that is wrapped before a colon", () => {
  const log = `${FILE}:12:9: error: implicit conversion loses integer\nprecision: 'long' to\n'int' [-Werror,-Wshorten-64-to-32]`;
  expect(signalsOf(log, "cmake/flags.cmake", "+-Wshorten-64-to-32")).toContain("enables-warning");
});

test("of two definitions that clash, the later one is blamed", () => {
  const CODE = "static int clampGap(int n) {";
  const note = `lib/draw/frame.cpp:12:9: note: previous definition is here\n   12 | ${CODE}`;
  const log = `${error("redefinition of 'clampGap'", CODE)}\n${note}`;
  const [own, other] = [FILE, "lib/draw/frame.cpp"].map((path) => edit(path, 11, `+${CODE}`));

  expect(judge(log, own, other)[0]).toMatchObject({ sha: "c1", blame: "this-change" });
  expect(judge(log, other, own)[0]).toMatchObject({ sha: "c1", blame: "this-change" });
});

test("an edit beside the use of a missing symbol counts for less than one that holds it", () => {
  const log = "lib/draw/border.cpp:2: undefined reference to `paint_edge'";
  expect(measured(log, FILE, "+  paint_edge();").measures.file).toBe(1);
  expect(measured(log, FILE, "+  other();").measures.file).toBe(0.5);
});

test("a build file that drops a folder of headers is linked to a missing header only", () => {
  const missing = error("'ring.h' file not found", '#include "ring.h"');
  const drops = "-include_directories(util)";
  expect(signalsOf(missing, "tools/CMakeLists.txt", drops)).toEqual(["removes-build-input"]);
  expect(signalsOf(SIGN, "tools/CMakeLists.txt", drops)).toEqual([]);
});

test("an edit to the line of a note is not said to be where it fails", () => {
  const log = `${error("cannot use this here", "")}\ninclude/box.h:2:7: note: declared here`;
  expect(measured(log, "include/box.h", "+  int x;").signals).toMatchObject([{ isNoted: true }]);
});
