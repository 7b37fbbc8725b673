import { readReport } from "../../src/decide/read-report.js";
import { litFailure, LOGS, stackDump } from "../support/sample-logs.js";

const failureOf = (log) => readReport(log).failures[0];
const crashIn = (line, pass, ...callers) =>
  `${line}\n${stackDump(
    pass,
    callers.map((name) => `${name}(llvm::Value*) (/b/bin/opt+0x10)`),
  )}`;
const CAST = LOGS["bare cast"].split("\n").find((line) => line.includes("Assertion"));
const NO_TAIL_CALL = "LLVM ERROR: cannot lower this call as the required tail call";
const shardFailure = (shard) =>
  litFailure(
    `LLVM-Unit :: IR/./IRTests/${shard}`,
    "/b/llvm-project/llvm/unittests/IR/TypeTest.cpp:31: Failure\nValue of: T->isSized()\n  Actual: false",
  );

test.each([
  ["operating system and line number", LOGS.assertion, LOGS["assertion on Windows"]],
  ["test", LOGS.assertion, LOGS["assertion elsewhere"]],
  ["build directory", LOGS.mismatch, LOGS.mismatch.replaceAll("/home/worker/build", "/b/1/x")],
  ["line of the check", LOGS.mismatch, LOGS.mismatch.replace(":12:10", ":40:10")],
  [
    "address and process",
    LOGS.sanitizer,
    LOGS.sanitizer.replaceAll("0x5020", "0x7f31").replace("4021", "77"),
  ],
  ["shard", shardFailure("3/20"), shardFailure("11/48")],
  [
    "temporary name",
    "LLVM ERROR: cannot map section of /tmp/lit-tmp-a81kz0/input-4c1f9e.o into memory",
    "LLVM ERROR: cannot map section of /tmp/lit-tmp-q07xx2/input-90ab12.o into memory",
  ],
  [
    "linker",
    LOGS["link error"],
    "/usr/bin/ld: nm.o: in function `main':\nllvm-nm.cpp:(.text+0x1d): undefined reference to `llvm::object::readSymbolIndex(llvm::StringRef)'",
  ],
])("a fingerprint survives another %s", (_, one, other) => {
  const { fingerprint, generic } = failureOf(one);
  expect(generic).toBe(false);
  expect(failureOf(other).fingerprint).toBe(fingerprint);
});

test.each([
  [
    "one generic assertion from two callers",
    crashIn(CAST, "GVN", "llvm::GVNPass::processLoad"),
    crashIn(CAST, "GVN", "llvm::GVNPass::performPRE"),
  ],
  [
    "two bare signals with other stacks",
    crashIn("", "GVN", "llvm::GVNPass::processLoad"),
    crashIn("", "GVN", "llvm::GVNPass::performPRE"),
  ],
  [
    "one fatal error from two backends",
    crashIn(NO_TAIL_CALL, "ARM Instruction Selection"),
    crashIn(NO_TAIL_CALL, "MIPS Instruction Selection"),
  ],
  ["two casts to other types", CAST, CAST.replace("PHINode", "LoadInst")],
  ["one check in two tests of one name", LOGS.mismatch, LOGS.mismatch.replaceAll("X86", "ARM")],
  [
    "two missing symbols",
    LOGS["link error"],
    LOGS["link error"].replace("readSymbol", "writeSymbol"),
  ],
  [
    "two tests that time out",
    LOGS["test timeout"],
    LOGS["test timeout"].replaceAll("stress", "depend"),
  ],
])("fingerprints differ for %s", (_, one, other) => {
  expect(failureOf(one).fingerprint).not.toBe(failureOf(other).fingerprint);
});

test("rustc's word that its linker failed is generic", () => {
  expect(failureOf("error: linking with `cc` failed: exit status: 1").generic).toBe(true);
});

test.each(["exit code", "step timeout", "bare cast"])("%s is generic", (name) => {
  expect(failureOf(LOGS[name]).generic).toBe(true);
});

describe("whole logs", () => {
  const fingerprintIn = (log) => readReport(log).failures[0].fingerprint;
  test("a test that could not be started says nothing of why", () => {
    const [failure] = readReport("1/1 Test #1: area .....***Not Run   0.00 sec").failures;
    expect(failure.generic).toBe(true);
  });

  const undefinedSymbol = (name) => `ld.lld: error: undefined symbol: ${name}`;

  test.each([
    [undefinedSymbol("vtable for geo::Shape"), undefinedSymbol("_ZTVN3geo5ShapeE")],
    [
      undefinedSymbol("compute_area"),
      "a.obj : error LNK2019: unresolved external symbol _compute_area referenced in function _main",
    ],
  ])("%s is also %s", (one, other) => {
    expect(fingerprintIn(one)).toBe(fingerprintIn(other));
  });

  test.each([
    (name) =>
      `FAIL a.test.js\n  ● ${name}\n\n    expect(jest.fn()).toHaveBeenCalled()\n\n      at x (a.test.js:4:5)`,
    (name) => `CartTest > ${name}() FAILED\n    java.lang.NullPointerException at CartTest.java:22`,
    (name) =>
      `error[E0308]: mismatched types\n --> src/lib.rs:3:5\n  |     ^ expected \`${name}\`, found \`u8\`\n\n`,
    (name) =>
      `npm error code EUSAGE\nnpm error The lock file is not in sync.\nnpm error Missing: ${name}@1.0.0 from lock file`,
  ])("failures that begin with the same words differ by their names (%#)", (logOf) => {
    expect(fingerprintIn(logOf("adds"))).not.toBe(fingerprintIn(logOf("sums")));
  });
});
