import { findFailures } from "../../src/log/find-failures.js";

const lines = (...all) => all.flat().join("\n");
const banner = (test) => `${"*".repeat(20)} TEST '${test}' FAILED ${"*".repeat(20)}`;
const command = (text, output, status = 0) => [
  `# executed command: ${text}`,
  ...output.map((line) => `# | ${line}`),
  ...(status ? [`# error: command failed with exit status: ${status}`] : []),
];
const block = (test, ...commands) =>
  lines(`FAIL: ${test} (1 of 9)`, banner(test), "Exit Code: 1", ...commands, "*".repeat(20));
const mismatch = (...input) => [
  "a.ll:2:10: error: CHECK: expected string not found in input",
  "; CHECK: done",
  "         ^",
  "Input was:",
  ...input.map((line, index) => `            ${index + 1}: ${line}`),
];
const outline = (log) => findFailures(log).failures.map(({ kind, tests }) => [kind, ...tests]);
const faults = (log) => findFailures(log).failures.map(({ workerFault }) => workerFault);

const ASSERTION = "opt: A.cpp:3: void f(): Assertion `ok' failed.";
const FULL_DISK = "LLVM ERROR: IO failure on output stream: No space left on device";

test.each([
  "",
  "Thanks! I think the error was a timeout, and the assertion no longer fails after the rebase.",
  "Build finished: 0 errors, 2 warnings",
  "A.cpp:3:7: warning: unused variable 'error' [-Wunused-variable]\n1 warning generated.",
  "PASS: LLVM :: Other/fatal-error.ll (1 of 2)\nXFAIL: LLVM :: Other/crash.ll (2 of 2)",
  "Slowest Tests:\n-----\n9.10s: LLVM :: Other/error.ll",
  "Unsupported Tests (1):\n  LLVM :: a.ll\n\nExpectedly Failed Tests (1):\n  LLVM :: b.ll\n  Expectedly Failed: 1",
  "  LLVM :: cut-off/unsupported.ll\n\nTotal Discovered Tests: 2\n  Unsupported: 1\n  Passed: 1",
  "-- Performing Test HAS_FLAG - Failed\n-- Could NOT find LibXml2 (missing: LIBXML2_LIBRARY)",
  "A.rst:4: WARNING: undefined label: 'b'\nbuild succeeded, 1 warning.",
  "warning: Could not resolve host: example.org, retrying",
  "  integer :: count\n  real :: x.y",
  "program finished with exit code 0",
])("finds nothing in %j", (log) => {
  expect(findFailures(log)).toEqual({ failures: [], hasUnread: false });
});

test.each([
  "  ✓ reports @ (1 ms)",
  "  ○ skipped reports @",
  "ok 3 - reports @",
  "# Subtest: reports @",
  "(pass) reports @ [0.10ms]",
  "    --- PASS: TestReport/@ (0.00s)",
  "test_report.py::test_words[@] PASSED [ 10%]",
  "PASSED test_report.py::test_words[@]",
  "test_words (t.Report) reports @ ... ok",
  "ReportTest > reports @ PASSED",
])("an error's words in the title %j are no failure", (title) => {
  for (const words of [ASSERTION, "LLVM ERROR: out of registers", "undefined reference to `f'"]) {
    expect(outline(words)).toHaveLength(1);
    expect(outline(title.replace("@", words))).toEqual([]);
  }
});

test("counts lines from where the log starts in its input", () => {
  expect(findFailures(`one\n${ASSERTION}`, 10).failures[0].cause).toEqual({
    line: 11,
    text: ASSERTION,
  });
});

describe("a test's cause", () => {
  test("is not an error that an earlier command printed on purpose", () => {
    const log = block(
      "LLVM :: a.ll",
      command("not --crash opt", [ASSERTION]),
      command("FileCheck a.ll", mismatch(), 1),
    );
    expect(outline(log)).toEqual([["test-mismatch", "LLVM :: a.ll"]]);
  });

  test("is a crash in FileCheck's input", () => {
    const log = block(
      "LLVM :: a.ll",
      command("opt", [], -6),
      command("FileCheck a.ll", mismatch(ASSERTION), 1),
    );
    expect(findFailures(log).failures).toMatchObject([
      { cause: { text: ASSERTION }, command: "opt" },
    ]);
  });

  test("is not the report that a sanitizer's own test provokes", () => {
    const report = mismatch("==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x1");
    const log = block(
      "AddressSanitizer-x86_64 :: a.c",
      command("not a.tmp", []),
      command("FileCheck a.c", report, 1),
    );
    expect(findFailures(log).failures).toMatchObject([{ kind: "test-mismatch" }]);
  });

  test("is the mismatch when only FileCheck failed, however Windows spells it", () => {
    const input = mismatch("a.c:1:1: error: expected ';'");
    const log = block(
      "Clang :: a.c",
      command("not.exe clang", []),
      command("filecheck.exe a.c", input, 1),
    );
    expect(outline(log)).toEqual([["test-mismatch", "Clang :: a.c"]]);
  });

  test("is the signal, when FileCheck only misses its input", () => {
    const empty = ["FileCheck error: '<stdin>' is empty."];
    const log = block("LLVM :: a.ll", command("llc", [], -11), command("FileCheck a.ll", empty, 2));
    expect(findFailures(log).failures).toMatchObject([{ message: "Segmentation fault" }]);
  });

  test("is a guess, when the program has words of its own", () => {
    const log = block("LLVM :: a.ll", command("toy", ["loading", "cannot open the schedule"], 1));
    expect(findFailures(log).failures).toMatchObject([
      { kind: "runtime-error", certain: false, cause: { text: "cannot open the schedule" } },
    ]);
  });

  test("is the compiler's error, when lldb could not build its subject", () => {
    const traceback = [
      "Traceback (most recent call last):",
      '  File "TestA.py", line 3, in test',
      "lldbsuite.test.BuildError: make failed",
      "main.c:1:1: error: unknown type name 'in'",
    ];
    expect(outline(block("lldb-api :: TestA.py", traceback))).toEqual([
      ["compile-error", "lldb-api :: TestA.py"],
    ]);
  });
});

describe("merging", () => {
  test("makes one failure of hundreds of tests that crash alike", () => {
    const tests = Array.from({ length: 300 }, (_, index) => `LLVM :: t${index}.ll`);
    const log = lines(tests.map((test) => block(test, command("opt", [ASSERTION], -6))));
    expect(outline(log)).toEqual([["crash", ...tests]]);
  });

  test("keeps one assertion apart when its callers differ", () => {
    const crash = (test, caller) =>
      block(
        test,
        command("opt", [ASSERTION, "Stack dump:", ` #0 0x0000aaaa ${caller}() A.cpp:0:0`], -6),
      );
    expect(
      outline(lines(crash("LLVM :: a.ll", "fold"), crash("LLVM :: b.ll", "sink"))),
    ).toHaveLength(2);
  });

  test("gives a shard the case that the summary names", () => {
    const log = lines(
      banner("LLVM-Unit :: IR/./IRTests/3/8"),
      "IRTests --gtest_filter=Use.Sorts",
      "UseTest.cpp:4: Failure",
      "Failed",
      "",
      "*".repeat(20),
      "Failed Tests (1):",
      "  LLVM-Unit :: IR/./IRTests/Use/Sorts",
      "  Failed: 1",
    );
    expect(outline(log)).toEqual([
      ["test-mismatch", "LLVM-Unit :: IR/./IRTests/3/8", "LLVM-Unit :: IR/./IRTests/Use/Sorts"],
    ]);
    expect(findFailures(log).hasUnread).toBe(false);
  });

  test("gives CPython's traceback the tests that it shows, and no others", () => {
    const log = lines(
      "Failed tests:",
      "",
      "- test_gc",
      "- test_ssl",
      "",
      "Failed subtests:",
      "",
      "- test_cycle - test.test_gc.GCTests.test_cycle",
      "",
      "Test leaking resources:",
      "",
      "- test_io: references",
      "",
      "```python-traceback",
      "Traceback (most recent call last):",
      '  File "/w/build/Lib/test/test_gc.py", line 9, in test_cycle',
      "    self.assertEqual(1, 2)",
      "AssertionError: 1 != 2",
      "```",
    );
    expect(outline(log)).toEqual([
      ["test-mismatch", "test_cycle", "test_gc"],
      ["unknown", "test_ssl", "test_io"],
    ]);
  });

  test("drops the targets that only run tests or nested builds", () => {
    const log = lines(
      "FAILED: lib/A.cpp.o",
      "A.cpp:1:1: error: bad",
      "ninja: build stopped: subcommand failed.",
      "FAILED: runtimes/runtimes-stamps/runtimes-build",
      "FAILED: CMakeFiles/check-all",
    );
    expect(findFailures(log).failures).toMatchObject([{ targets: ["lib/A.cpp.o"] }]);
  });
});

describe("nothing vanishes", () => {
  const shown = block("LLVM :: a.ll", command("opt", [ASSERTION], -6));

  test.each([
    ["a summary", "Failed Tests (2):\n  LLVM :: a.ll\n  LLVM :: b.ll"],
    ["a block that was cut", `FAIL: LLVM :: b.ll (2 of 9)`],
  ])("a test that only %s names", (_, rest) => {
    expect(outline(lines(shown, rest))).toEqual([
      ["crash", "LLVM :: a.ll"],
      ["unknown", "LLVM :: b.ll"],
    ]);
  });

  test("a block that lost its first lines and follows a test that passed", () => {
    const log = lines("PASS: LLVM :: b.ll (1 of 9)", command("opt", [ASSERTION], -6));
    expect(outline(log)).toEqual([["crash"]]);
  });

  test("a step that shows nothing", () => {
    expect(findFailures("Step 5 (build) failure: build (failure)\n...")).toMatchObject({
      failures: [{ kind: "unknown", cause: null }],
      hasUnread: false,
    });
  });

  test.each([
    ["lit's total", lines(shown, "  Failed: 2 (0.01%)"), true],
    ["lit's total, met", lines(shown, "  Failed: 1 (0.01%)"), false],
    ["a cut list", lines(shown, "Failed Tests (3):", "  LLVM :: a.ll"), true],
    [
      "a step's total",
      lines("Step 6 (test) failure: 9 expected passes 2 unexpected failures (failure)", shown),
      true,
    ],
    ["Google Test's total", "[  FAILED  ] 2 tests, listed below:\n[  FAILED  ] Map.Grows", true],
    ["regrtest's total", "3 tests failed:\n    test_gc test_io", true],
    [
      "a silent step",
      lines("Step 6 (test) failure: x", shown, "Step 7 (install) failure: x", "..."),
      true,
    ],
    [
      "a silent wrapping step",
      lines("Step 2 (annotate) failure: x", "...", "Step 6 (test) failure: x", shown),
      false,
    ],
    [
      "more than fifty failures",
      lines(
        Array.from({ length: 51 }, (_, index) => `FAILED: ${index}.o\nf${index}.c:1:1: error: bad`),
      ),
      true,
    ],
  ])("hasUnread with %s", (_, log, expected) => {
    expect(findFailures(log).hasUnread).toBe(expected);
  });
});

describe("a worker's fault", () => {
  test("is a tool's failed write inside a test", () => {
    expect(faults(block("LLVM :: a.ll", command("llc a.ll", [FULL_DISK], 1)))).toEqual(["disk"]);
  });

  test.each([
    ["a write to /dev/full", block("LLVM :: a.ll", command("llc -o /dev/full", [FULL_DISK], 1))],
    [
      "what a test prints",
      block("LLVM :: a.c", command("a.tmp", ["errno 28: No space left on device"], 1)),
    ],
    [
      "what a test checks",
      block("LLVM :: a.ll", command("FileCheck a.ll", mismatch(FULL_DISK), 1)),
    ],
    [
      "a test's connection",
      block("lldb-api :: TestA.py", command("a", ["error: Could not resolve host: a"], 1)),
    ],
    [
      "a test's expectation",
      'ATest.cpp:3: Failure\nExpected equality of these values:\n  "error: No space left on device"',
    ],
    [
      "a mock's exception",
      lines(
        "Traceback (most recent call last):",
        '  File "a.py", line 3, in test_save',
        '  File "unittest/mock.py", line 9, in call',
        "OSError: [Errno 28] No space left on device",
      ),
    ],
    [
      "quoted source",
      'A.cpp:3:5: error: no matching function\n    3 | fail("No space left on device");',
    ],
    [
      "quoted source without numbers",
      'A.cpp:3:5: error: no matching function\n  fail("No space left on device", 1\n  ^',
    ],
    ["a diagnostic's words", "A.cpp:3:5: error: call to deleted function: No space left on device"],
    ["a denied permission", "/bin/sh: 1: tools/gen.py: Permission denied"],
    [
      "a missing page",
      "fatal: unable to access 'https://example.org/a/': The requested URL returned error: 404",
    ],
    [
      "a connection that was retried",
      "curl: (6) Could not resolve host: a\nRetrying in 5 seconds\nA.cpp:1:1: error: bad",
    ],
    [
      "a connection that the step outlived",
      lines("curl: (6) Could not resolve host: a", Array(99).fill("[1/9] Linking a")),
    ],
    ["a download that FileCheck quotes", lines(mismatch("fatal: early EOF"))],
  ])("is not %s", (_, log) => {
    expect(faults(log).filter(Boolean)).toEqual([]);
  });

  test.each([
    ["a compile error", "FAILED: A.o\nA.cpp:1:1: error: bad"],
    ["a target with no output", "FAILED: A.o"],
    ["a listed test", "Failed Tests (1):\n  LLVM :: a.ll"],
    [
      "an error that no parser knows",
      lines(Array(20).fill("[1/9] Linking a"), "gen.py: error: no such table"),
    ],
  ])("does not hide %s", (_, rest) => {
    expect(faults(lines("FAILED: B.o", FULL_DISK, "[2/9] Linking b", rest))).toEqual([
      "disk",
      null,
    ]);
  });
});

test("masks secrets and drops control characters in every field", () => {
  const token = `ghp_${"a1".repeat(18)}`;
  const log = block(
    `LLVM :: ${token}.ll`,
    command(`opt --token=${token}`, [`LLVM ERROR: bad\u0007 ${token}`], 1),
  );
  const json = JSON.stringify(findFailures(log));
  expect(json).toContain("LLVM ERROR: bad ***");
  expect(json).not.toMatch(/a1a1|\\u0007/);
});

test.each([
  ["Clang :: Sema/a b.c", "llvm-lit -v 'clang/test/Sema/a b.c'"],
  ["LLVM :: a';rm x.ll", String.raw`llvm-lit -v 'llvm/test/a'\'';rm x.ll'`],
  ["LLVM-Unit :: IR/./IRTests/3/8", "LIT_FILTER=IR/./IRTests ninja check-llvm-unit"],
  ["Unheard-Of :: a.c", null],
])("reproduces %s", (name, line) => {
  expect(findFailures(banner(name)).failures[0].reproduce).toBe(line);
});

test("each case that fails its own way in a shard is a failure", () => {
  const shard = "LLVM-Unit :: ADT/./ADTTests/3/8";
  const failed = (name, line, what) => [
    "Script:",
    `/b/ADTTests --gtest_filter=${name}`,
    "--",
    `/s/llvm/unittests/ADT/A.cpp:${line}: Failure`,
    `Value of: ${what}`,
    "",
  ];
  const listed = ["Set/Grows", "Each/Map/Finds/2"].map((name) => shard.replace("3/8", name));
  const log = lines(
    banner(shard),
    failed("Set.Grows", 3, "set.empty()"),
    failed("Each/Map.Finds/2", 9, "map.has(1)"),
    ["*".repeat(20), "Failed Tests (2):"],
    listed,
  );
  expect(findFailures(log)).toMatchObject({
    failures: [
      { message: "Value of: set.empty()", tests: [shard, listed[0]] },
      { message: "Value of: map.has(1)", tests: [shard, listed[1]] },
    ],
    hasUnread: false,
  });
});

test.each(["", "\n"])("bare carriage returns end lines, but do not count as any (%j)", (end) => {
  const log = block("LLVM :: a.ll", command("opt a.ll", [ASSERTION], 1));
  expect(findFailures(log.replaceAll("\n", "\r") + end).failures).toMatchObject([
    { kind: "crash", tests: ["LLVM :: a.ll"], cause: { line: 1, text: ASSERTION } },
  ]);
});

describe("a line of progress", () => {
  const PROGRESS = "[3/9] Building CXX object lib/Error.cpp.o";
  const ERROR = "lib/a.cpp:3:7: error: use of undeclared identifier 'Width'";

  test.each([
    ["before it", `${PROGRESS}\n${ERROR}\n${PROGRESS}\n`],
    ["before it, with CRLF", `${PROGRESS}\r\n${ERROR}\r\n${PROGRESS}\r\n`],
    ["of a passed test, overwritten", `PASS: LLVM :: a.ll (1 of 9)\r${ERROR}\n${PROGRESS}\n`],
    ["that it overwrote on a terminal", `${PROGRESS}\r${ERROR}\n${PROGRESS}\n`],
  ])("%s does not hide an error", (_, log) => {
    expect(findFailures(log).failures).toMatchObject([{ cause: { text: ERROR } }]);
  });
});

test("what Automake shows of an expected failure is no failure", () => {
  const report = (result, name) =>
    `${result}: ${name}\n=========\n\n${name}: ${name}.c:4: main: Assertion \`${name}_ok' failed.\n${result} ${name} (exit status: 134)\n`;
  const { failures } = findFailures(`${report("XFAIL", "t1")}\n${report("FAIL", "t2")}`);
  expect(failures).toMatchObject([{ tests: ["t2"] }]);
});

test.each([
  [
    "Jest's syntax error below its advice",
    "FAIL a.test.js\n  ● Test suite failed to run\n\n    Jest encountered an unexpected token\n\n    Details:\n\n    SyntaxError: /b/src/tax.js: Missing semicolon. (4:8)",
    { kind: "compile-error", location: { file: "/b/src/tax.js", line: 4 } },
  ],
  [
    "a test that CTest cannot start",
    "1/1 Test #1: area .....***Not Run   0.00 sec",
    { kind: "runtime-error", tests: ["area"] },
  ],
  [
    "the output of a test in which CTest misses a pattern",
    "1/1 Test #1: area .....***Failed  Required regular expression not found. Regex=[ok\n]  0.01 sec\nerror: cannot open shapes.txt",
    { cause: { line: 3 }, tests: ["area"] },
  ],
  [
    "a crash in the middle of pytest's progress",
    'tests/test_io.py ..Fatal Python error: Segmentation fault\n\nCurrent thread 0x1 (most recent call first):\n  File "/b/tests/test_io.py", line 2 in test_read',
    { kind: "crash", frames: [{ function: "test_read", line: 2 }] },
  ],
  [
    "a conftest that does not load",
    "tests/conftest.py:1: in <module>\n    import tax\nE   ModuleNotFoundError: No module named 'tax'",
    { location: { file: "tests/conftest.py", line: 1 } },
  ],
  [
    "JUnit 5's console",
    "    MethodSource [className = 'shop.TaxTest', methodName = 'rounds', methodParameterTypes = '']\n    => java.lang.AssertionError: no\n       shop.TaxTest.rounds(TaxTest.java:7)",
    { tests: ["shop.TaxTest.rounds"], location: { file: "shop/TaxTest.java", line: 7 } },
  ],
  ["Automake's hard error", "XPASS: a.sh\nERROR: b.sh", { tests: ["b.sh"] }],
  [
    "a doctest that panics in its bundle",
    "---- src/lib.rs - add (line 3) stdout ----\nthread 'main' panicked at /tmp/x/doctest_bundle_2024.rs:6:1:\nassertion failed: ok",
    { location: { file: "src/lib.rs", line: 3 } },
  ],
  [
    "a hook of Mocha",
    '  1) cart\n       "before each" hook for "adds":\n     Error: no database\n      at Context.<anonymous> (test/cart.js:4:8)',
    { reproduce: "npx mocha --grep 'cart adds'" },
  ],
  [
    "a test of CPython's own",
    'FAIL: test_mode (test.test_os.DirTests.test_mode)\n-----\nTraceback (most recent call last):\n  File "/b/Lib/test/test_os.py", line 9, in test_mode\nAssertionError: 1 != 2',
    { reproduce: "./python -m test test_os -m test_mode" },
  ],
])("it reads %s", (_, log, failure) => {
  expect(findFailures(log).failures.at(-1)).toMatchObject(failure);
});
