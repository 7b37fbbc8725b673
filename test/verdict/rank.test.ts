import { weighSuspects, WEIGHTS } from "../../src/verdict/rank.js";
import { measured } from "./measured.js";

test("a local variable's name links no other file, also when the error is wrapped", () => {
  const log = "app/cli.c:85:9: error: 'queue_depth' may be used\n  uninitialized in this function";
  expect(measured(log, "lib/ring.c", "+uint32_t queue_depth = 0;").signals).toEqual([]);
});

test("a dropped include counts as a removal if it is named like the missing function", () => {
  const log = "lib/hash.c:79:13: error: implicit declaration of function 'net_probe_link_speed'";
  const removalBy = (header) =>
    measured(log, "include/lock.h", `-#include <${header}>`).measures.removal;
  expect(removalBy("net_probe.h")).toBeGreaterThan(0);
  expect(removalBy("stdio.h")).toBe(0);
});

test("a header with no extension may have brought a name of the library", () => {
  const log = "lib/copy.cc:9:2: error: no member named 'back_inserter' in namespace 'std'";
  const { signals } = measured(log, "libcxx/include/vector", "-#include <iterator>");
  expect(signals).toMatchObject([{ rule: "removes-import" }]);
});

test.each([
  [
    "sys/sysctl.h:19:3: error: not on x32",
    "lib/timer.c",
    "+#include <sys/sysctl.h>",
    ["shares-identifier"],
  ],
  ["sys/sysctl.h:19:3: error: not on x32", "lib/timer.c", "+#include <sys/linux_sysctl.h>", []],
  [
    "a.c:7:1: error: signs differ [-Werror,-Wsign-compare]",
    "cmake/Flags.cmake",
    "+add_flag(-Wextra)",
    ["edits-flags"],
  ],
  [
    "a.c:7:1: error: signs differ [-Werror,-Wsign-compare]",
    "cmake/Flags.cmake",
    "+add_flag(-Wl,-z,defs)",
    [],
  ],
  ["a.c:7:1: error: expected ';'", "cmake/Flags.cmake", "+add_flag(-Wextra)", []],
  [
    "FAIL: Shop :: cart/add.wide.c (1 of 2)",
    "test/cart/add.expected",
    "+4",
    ["edits-test-support"],
  ],
  ["FAIL: Shop :: cart/add.wide.c (1 of 2)", "test/cart/add.narrow.c", "+int n;", []],
])("%j and %s with %j have the signals %j", (log, path, line, rules) => {
  expect(measured(log, path, line).signals.map(({ rule }) => rule)).toEqual(rules);
});

test("a frame's bare file name is the edited file if the edit is inside that function", () => {
  const log = "Stack dump:\n #0 0x000055e1b47d90aa Combiner::foldShuffle() Combine.cpp:0:0";
  const ruleIn = (name) =>
    measured(log, "lib/Combine.cpp", ` void Combiner::${name}() {\n+  again();`).signals[0].rule;
  expect(["foldShuffle", "foldSelect"].map(ruleIn)).toEqual(["edits-frame", "edits-namesake"]);
});

test.each([
  ["GCC's crash", "t.c:9:1: internal compiler error: in open_queue, at lower.c:6590"],
  ["a debugger", "Program received signal SIGSEGV.\n0x5555 in open_queue (p=0x0) at lib/a.c:211"],
  ["Coverity", "*** CID 17: Null pointer dereferences\n/lib/a.c: 211 in open_queue()"],
  ["Smatch", "lib/a.c:412 open_queue() error: uninitialized symbol 'ret'."],
  ["modpost", "WARNING: Section mismatch in reference from the function open_queue() to x"],
])("%s names the function that failed", (_, log) => {
  const nearnessIn = (name) =>
    measured(log, "lib/port.c", ` int ${name}(void) {\n+  again();`).measures.nearness;
  expect(nearnessIn("open_queue")).toBeGreaterThan(0);
  expect(nearnessIn("close_queue")).toBe(0);
});

test.each([
  ["Coverity's path", "*** CID 17: Leak\n/lib/port.c: 2 in f()", "edits-file"],
  ["a kernel module", 'ERROR: modpost: "f" [lib/port.ko] undefined!', "edits-related-file"],
])("%s stands for its source file", (_, log, rule) => {
  expect(measured(log, "lib/port.c", "+  again();").signals).toMatchObject([{ rule }]);
});

test("undefined behaviour does not say that a name is missing", () => {
  const log = "lib/a.c:91:17: runtime error: index 9 out of bounds for type 'port_table'";
  expect(measured(log, "lib/b.h", "-struct port_table {").measures.removal).toBe(0);
});

test("a plain name in another folder's file of a common name is no signal", () => {
  const log = "src/cart/index.ts(3,9): error TS2304: Cannot find name 'total'.";
  expect(measured(log, "src/user/index.ts", "+log(total);").signals).toEqual([]);
  expect(measured(log, "src/cart/index.ts", "+log(total);").signals).toHaveLength(2);
});

test("a second error about a local variable takes no signal from the first", () => {
  const log = [
    "lib/GVN.cpp:40:3: error: no matching function for call to 'computeLeaderTable'",
    "lib/GVN.cpp:41:7: error: unused variable 'tmp'",
  ].join("\n");
  const { signals } = measured(log, "include/Leaders.h", "+void computeLeaderTable(int Depth);");
  expect(signals).toMatchObject([{ rule: "edits-symbol" }]);
});

test("a name after a type's alias is still what the error is about", () => {
  const log =
    "a.cc:7:1: error: cannot turn 'Len' (aka 'long') into 'ShortCount' [-Werror,-Wlossy-cast]";
  expect(measured(log, "BUILD.gn", '-  "-Wno-lossy-cast",').signals).toMatchObject([
    { name: "lossy-cast" },
  ]);
  expect(measured(log, "count.h", "+using ShortCount = short;").signals).toMatchObject([
    { name: "ShortCount" },
  ]);
});

test.each([
  [
    'meson.build:2:0: ERROR: Unknown options: "with-tax"',
    "meson_options.txt",
    "-option('with-tax', value: true)",
  ],
  ["Error: board.dts:9.1-9 Label or path tax_port not found", "soc.dtsi", "-  tax_port: port@10 {"],
])("to remove what %j misses counts as a removal", (log, path, line) => {
  expect(measured(log, path, line).measures.removal).toBe(1);
  expect(measured(log, path, `${line}\n+${line.slice(1)} // and more`).measures.removal).toBe(0);
});

test.each([
  ["a.c:1:1: fatal error: 'zlib.h' file not found", "b.c", "-FILE *file = open();"],
  ["KeyError: 'content-type'", "b.py", "-print(headers.get('content-type'))"],
  ["ld: undefined reference to symbol\n'tax_of'", "b.c", "-int symbol;"],
])("%j misses nothing that %s loses with %j", (log, path, line) => {
  expect(measured(log, path, line).measures.removal).toBe(0);
});

describe("a failing test", () => {
  const log = [
    "[ RUN      ] CartTest.RefusesEmpty",
    "cart_test.cc:9: Failure",
    "Expected equality of these values:",
    '  "a cart needs one item"',
    "  cart.error()",
    "[  FAILED  ] CartTest.RefusesEmpty (0 ms)",
  ].join("\n");
  const rulesOf = (path, lines) => measured(log, path, lines).signals.map(({ rule }) => rule);

  test("is linked to the removal of the message that it expects, but not to a move", () => {
    const removal = '-fail("a cart needs one item");';
    expect(rulesOf("lib/shop.cc", `${removal}\n+fail("empty");`)).toEqual(["removes-message"]);
    expect(rulesOf("lib/shop.cc", `${removal}\n+stop("a cart needs one item");`)).toEqual([]);
    expect(rulesOf("test/shop_test.cc", removal)).toEqual([]);
  });

  test("is linked to a new message that it printed", () => {
    const printing = log.replace("cart_test.cc:9", "the cart was left open\n$&");
    const { signals } = measured(printing, "lib/shop.cc", '+warn("the cart was left open");');
    expect(signals).toMatchObject([{ rule: "adds-logged-message" }]);
  });

  test("is not linked to a pointer in code that looks like a pattern", () => {
    expect(rulesOf("lib/LowerExpect.cpp", "-CartTest* next = first();")).toEqual([]);
  });

  test.each([
    ["-MAC : CartTest.Refuses* = SKIP", ["edits-test-case"]],
    ["-MAC : CartTest.Accepts* = SKIP", []],
    ["-MAC : artTest.Refuses* = SKIP", []],
    ["+MAC : CartTest.Refuses* = SKIP", []],
    ["-MAC : CartTest.Refuses* = SKIP\n+ANY : CartTest.Refuses* = SKIP", []],
  ])("has for %j in a skip list the signals %j", (lines, rules) => {
    expect(rulesOf("ci/expectations.txt", lines)).toEqual(rules);
  });
});

describe("the suspect that is clearly first", () => {
  const { measures: none } = measured("a.c:1:1: error: bad", "b.py", "+pass");
  const leaderOf = (...all) => {
    const suspects = [...all, {}, {}, {}, {}].map((measures, commit) => {
      return { commit, signals: [], hasOwnLink: true, measures: { ...none, ...measures } };
    });
    return weighSuspects(suspects, WEIGHTS).leader?.commit ?? null;
  };

  test("may be the only one that edits the failing line, with nothing else against it", () => {
    expect(leaderOf({ file: 1, nearness: 1 }, { file: 0.7 })).toBe(0);
  });

  test("is not one that only edits near that line", () => {
    expect(leaderOf({ file: 1, nearness: 0.8 }, { file: 0.7 })).toBe(null);
  });

  test("needs less of the odds if it holds the error's name than if it only edits its file", () => {
    expect(leaderOf({ name: 1, patchText: 0.7 })).toBe(0);
    expect(leaderOf({ file: 1, patchText: 0.9 })).toBe(null);
  });

  test("is nobody if another suspect is nearly as likely", () => {
    expect(leaderOf({ file: 1, nearness: 1 }, { name: 1, patchText: 0.3 })).toBe(null);
  });
});

test.each([
  ["Clang :: CXX/class/p1.cpp", "clang/lib/Sema/SemaDecl.cpp", ["edits-tested-code"]],
  ["Clang :: PCH/enum.c", "clang/lib/Serialization/Writer.cpp", ["edits-tested-code"]],
  ["Clang :: CXX/class/p1.cpp", "clang/lib/Driver/Job.cpp", []],
  ["Flang :: CXX/class/p1.cpp", "flang/lib/Sema/Decl.cpp", []],
])("the folder of %s is not named after its code, and %s gives %j", (name, path, rules) => {
  const { signals } = measured(`Failed Tests (1):\n  ${name}`, path, "+  run();");
  expect(signals.map(({ rule }) => rule)).toEqual(rules);
});

test.each([
  [
    "a.c:7:1: error: comparison of 'Count' (aka 'unsigned int') with 'int' [-Werror,-Wsign-compare]",
    "cmake/Flags.cmake",
    "+add_flag(-Wextra)",
    "edits-flags",
  ],
  [
    "a.c:7:1: error: implicit declaration of function 'sleep_for_ticks'",
    "include/lock.h",
    "-#include <time.h>",
    "removes-import",
  ],
])("%j has its signal wherever it is wrapped", (log, path, line, rule) => {
  const breaks = [...log.matchAll(/(?<=error:.*) /g)].map(({ index }) => index);
  for (const at of breaks) {
    const wrapped = `${log.slice(0, at)}\n  ${log.slice(at + 1)}`;
    expect([wrapped, measured(wrapped, path, line).signals]).toMatchObject([wrapped, [{ rule }]]);
  }
});

test("the source that an error quotes is not more of its words", () => {
  const log = "a.c:7:1: error: expected ';'\n  return compute_leader_table(x)\n         ^";
  expect(measured(log, "lib/b.c", "+run(compute_leader_table);").signals).toEqual([]);
});

test("a file that is named after its own folder is no closer to that folder's tests", () => {
  const testedBy = (path) =>
    measured("FAIL: Clang :: Sema/loops.c (1 of 2)", path, "+  run();").measures.tested;
  expect(testedBy("clang/lib/Sema/SemaInit.cpp")).toBe(testedBy("clang/lib/Sema/Scope.cpp"));
  expect(testedBy("clang/lib/Sema/Loops.cpp")).toBeGreaterThan(
    testedBy("clang/lib/Sema/Scope.cpp"),
  );
});
