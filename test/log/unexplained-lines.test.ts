import { condenseLog } from "../../src/log/condense-log.js";
import { findFailures } from "../../src/log/find-failures.js";
import { FIXTURES } from "./fixtures.js";

const lines = (...all) => all.flat().join("\n");
const blamesOnlyTheMachine = (log) => {
  const { failures, hasUnread } = findFailures(log);
  return !hasUnread && failures.length > 0 && failures.every(({ workerFault }) => workerFault);
};

const FAULTS = [
  "cp: error writing '/cache/a.tar': No space left on device",
  "curl: (6) Could not resolve host: mirror.example.org",
  "fatal: unable to access 'https://example.org/a/': Could not resolve host: example.org",
  "error: cannot lock ref 'refs/heads/main': is at 1a2b but expected 3c4d\nfatal: early EOF",
  "FAILED: lib/B.o\nLLVM ERROR: IO failure on output stream: No space left on device",
];

/** Failures that say so plainly, mostly of tools that have no module. */
const PLAIN_FAILURES = {
  Go: "--- FAIL: TestParse (0.00s)\n    parse_test.go:9: got 1, want 2\nFAIL",
  Cargo: "test parses ... FAILED\n\ntest result: FAILED. 0 passed; 1 failed; 0 ignored",
  Jest: "  ● cart › adds up\n\n    expect(received).toBe(expected)",
  pytest: "FAILED tests/test_a.py::test_sum - assert 1 == 2",
  TAP: "not ok 3 - adds up",
  RSpec: "  1) Cart adds up\n     Failure/Error: expect(sum).to eq(3)",
  ExUnit: "  1) test adds up (CartTest)\n     left:  1\n     right: 2\n\n3 tests, 1 failure",
  Hspec: "  adds up [✘]\n\n3 examples, 1 failure",
  dotnet: "Failed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3",
  ScalaTest: "[info] - adds up *** FAILED ***",
  Dart: "00:01 +2 -1: adds up [E]\n00:01 +2 -1: Some tests failed.",
  Julia: "adds up: Test Failed at /w/test/runtests.jl:4\nERROR: LoadError: Some tests did not pass",
  Zig: "error: 'cart.test.adds up' failed: expected 3, found 2",
  busted: "2 successes / 1 failure / 0 errors / 0 pending : 0.01 seconds",
  AVA: "  ✘ [fail]: adds up",
  ESLint: "/w/a.js\n  3:1  error  'x' is not defined  no-undef",
  Terraform: "│ Error: Unsupported argument",
  LaTeX: "! LaTeX Error: File `a.sty' not found.",
  "a script's check": "Checking the schema... failed",
  "an error under a folder named debug": "out/debug/gen: error: the table is empty",
  "a missing program": "./ci.sh: line 4: protoc: command not found",
};
/** Failures that only a closer look tells from ordinary output. */
const QUIET_FAILURES = {
  flake8: "geo/a.py:3:1: F401 'os' imported but unused",
  "a diff under make": "-255\n+127\nmake: *** [Makefile:7: check] Error 1",
  gofmt: "diff -u a.go.orig a.go\n-x:=1\n+x := 1",
  "a script's own words": "the schema does not match its snapshot",
  "a bare status": "check-links exited with code 3",
};
const WORK = Array.from({ length: 30 }, (_, index) => `copied page ${index}`);

describe.each(Object.entries({ ...PLAIN_FAILURES, ...QUIET_FAILURES }))("%s", (_, failure) => {
  test("does not vanish beside a worker's fault", () => {
    const logs = FAULTS.flatMap((fault) => [
      lines(failure, fault),
      lines(fault, failure),
      lines(failure, WORK, fault, "program finished with exit code 1"),
      lines(fault, WORK, failure, "program finished with exit code 1"),
      lines(fault, failure, fault),
      lines("Step 4 (test) failure: test (failure)", failure, fault),
    ]);
    expect(logs.filter(blamesOnlyTheMachine)).toEqual([]);
  });
});

describe.each(Object.entries(PLAIN_FAILURES))("%s", (_, failure) => {
  test.each(["clang-errors", "lit-filecheck-internal", "gtest"])("is noticed beside %s", (name) => {
    const { log, expected } = FIXTURES.find((fixture) => fixture.name === name);
    for (const both of [lines(failure, WORK, log), lines(log, WORK, failure)]) {
      const { failures, hasUnread } = findFailures(both);
      expect(hasUnread || failures.length > expected.length).toBe(true);
    }
  });
});

test("no real log's failure vanishes beside a worker's fault", () => {
  const logs = FIXTURES.filter(
    ({ log, expected }) => expected.length && !blamesOnlyTheMachine(log),
  );
  const hidden = logs.filter(({ log }) =>
    FAULTS.some((fault) => [lines(log, fault), lines(fault, log)].some(blamesOnlyTheMachine)),
  );
  expect(hidden.map(({ name }) => name)).toEqual([]);
});

test("a second failure of an unknown tool is noticed beside the first", () => {
  expect(findFailures("✗ adds up\n  got 2").hasUnread).toBe(false);
  expect(findFailures("✗ adds up\n  got 2\n✗ rounds\n  got 3").hasUnread).toBe(true);
});

test("condensing a long log keeps the failure beside the fault", () => {
  const work = Array(4000).fill("copied a page of the manual to its place");
  const logs = [lines("not ok 3 - adds up", work, FAULTS[0]), lines(FAULTS[0], work)];
  expect(logs.map(condenseLog).filter(blamesOnlyTheMachine)).toEqual([]);
});

test.each([
  [
    "the script went on",
    lines(FAULTS[1], "using the cached copy", "./check", "Exited with code 1"),
  ],
  [
    "the script went on after ninja",
    lines(FAULTS[4], "ninja: build stopped: subcommand failed.", WORK),
  ],
  ["a command of ninja's went on", lines("FAILED: gen/a.txt", FAULTS[1], "-255", "+127")],
  ["a TAP test is named after it", "not ok 1 - write error: No space left on device"],
  ["a test that passed is named after it", "  ✓ reports the error No space left on device"],
  ["pytest's test raised it", "FAILED a.py::test_a - OSError: [Errno 28] No space left on device"],
  [
    "a Go test printed it",
    "=== RUN   TestSave\n    a_test.go:9: write failed: no space left on device\n--- FAIL: TestSave (0.00s)",
  ],
])("a fault proves nothing when %s", (_, log) => {
  expect(blamesOnlyTheMachine(log)).toBe(false);
});

test.each([
  ...FAULTS.map((fault) => [fault, lines(WORK, fault, "program finished with exit code 1")]),
  [
    "ninja's other jobs finish",
    lines(
      "[1/9] Building CXX object lib/Error.cpp.o",
      "A.cpp:3:7: warning: unused variable 'error' [-Wunused-variable]",
      "FAILED: lib/B.o",
      "/usr/bin/c++ -Werror -o lib/B.o -c B.cpp",
      "B.cpp:9:1: fatal error: error writing to /tmp/cc1.s: No space left on device",
      "compilation terminated.",
      "[3/9] Building CXX object lib/C.cpp.o",
      "ninja: build stopped: subcommand failed.",
    ),
  ],
  [
    "make's other jobs finish",
    lines(
      "/usr/bin/ld: final link failed: No space left on device",
      "collect2: error: ld returned 1 exit status",
      "make[2]: *** [CMakeFiles/a.dir/build.make:97: a] Error 1",
      "make[1]: *** Waiting for unfinished jobs....",
      "[ 80%] Built target b",
      "make: *** [Makefile:91: all] Error 2",
    ),
  ],
  [
    "git gives up",
    lines(
      "error: RPC failed; curl 56 GnuTLS recv error (-9)",
      "error: 4096 bytes of body are still expected",
      "fatal: early EOF",
      "##[error]Process completed with exit code 128.",
      "Post job cleanup.",
      "[command]/usr/bin/git version",
    ),
  ],
  [
    "the tests before it passed",
    lines("ok 1 - reports an error", "5 tests, 0 failures", FAULTS[0]),
  ],
])("a fault that ended the step stands alone: %s", (_, log) => {
  expect(blamesOnlyTheMachine(log)).toBe(true);
});

describe("a program that died of a signal", () => {
  const CHECK = "--- FAIL: TestParse (0.00s)\n    parse_test.go:9: got 1, want 2\nFAIL";
  const PANIC =
    "---- renews stdout ----\nthread 'renews' panicked at tests/lease.rs:3:5:\nit expired\n\nfailures:";
  const SEGFAULT = "./ci.sh: line 9: 77 Segmentation fault (core dumped) ./render";
  const OF_CARGO =
    "  process didn't exit successfully: `target/debug/deps/memory-61` (signal: 11, SIGSEGV: invalid memory reference)";

  test.each([
    [CHECK, SEGFAULT],
    [PANIC, OF_CARGO],
  ])("does not vanish beside %j", (known, death) => {
    expect(findFailures(lines(known, WORK)).hasUnread).toBe(false);
    expect(findFailures(lines(known, WORK, death)).hasUnread).toBe(true);
  });

  test("is no second failure after the assertion that ended it", () => {
    const assertion = "render: page.c:9: draw: Assertion `rows > 0' failed.";
    expect(findFailures(lines(assertion, "Aborted (core dumped)")).hasUnread).toBe(false);
  });
});
