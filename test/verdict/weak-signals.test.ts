import { join } from "node:path/posix";
import { LLVM_COMPONENTS } from "../../src/projects/llvm.js";
import { measured } from "./measured.js";

const rulesOf = (...args) => measured(...args).signals.map(({ rule }) => rule);

describe("the pass that was running", () => {
  const crashIn = (pass) =>
    [
      "opt: llvm/include/llvm/Support/Casting.h:578: To llvm::cast(From*): Assertion `isa<To>(Val)' failed.",
      "Stack dump:",
      "0.\tProgram arguments: opt in.ll",
      `1.\tRunning pass "${pass}" on function "f"`,
    ].join("\n");
  const testedBy = (pass, path) =>
    measured(crashIn(pass), join("llvm", path), "+  run();").measures.tested;

  test.each([
    ["Jump Threading", "lib/Scalar/JumpThreading.cpp"],
    ["loop-unroll<O3>", "lib/Scalar/LoopUnrollPass.cpp"],
    ["loop-rotate", "lib/Scalar/LoopRotation.cpp"],
    ["function(loop(licm))", "lib/Scalar/LICM.cpp"],
    ["inline", "lib/IPO/Inliner.cpp"],
    ["instcombine<max-iterations=1>", "lib/Combine/InstCombineAddSub.cpp"],
    ["dse", "lib/Scalar/DeadStoreElimination.cpp"],
    ["Live DEBUG_VALUE analysis", "lib/CodeGen/LiveDebugValues.cpp"],
  ])("%s is in %s", (pass, path) => {
    expect(testedBy(pass, path)).toBe(1);
    expect(rulesOf(crashIn(pass), `llvm/${path}`, "+  run();")).toHaveLength(1);
  });

  test.each([
    ["loop-vectorize", "lib/Vectorize/VPlan.cpp"],
    ["X86 DAG->DAG Instruction Selection", "lib/Target/X86/X86ISelLowering.cpp"],
  ])("%s is beside %s", (pass, path) => {
    expect(testedBy(pass, path)).toBe(0.6);
  });

  test.each([
    ["X86 DAG->DAG Instruction Selection", "lib/Target/ARM/ARMISelLowering.cpp"],
    ["Function Pass Manager", "lib/IR/FunctionManager.cpp"],
    ["function-attrs", "lib/IR/Function.cpp"],
    ["inline", "lib/IR/InlineAsm.cpp"],
    ["AArch64 Instruction Selection", "../bolt/lib/Target/AArch64/Builder.cpp"],
    ["X86 DAG->DAG Instruction Selection", "lib/Target/X86/AsmParser/Parser.cpp"],
    ["gvn", "lib/Scalar/GVNSink.cpp"],
    ["licm", "test/Transforms/licm.ll"],
  ])("%s has nothing to do with %s", (pass, path) => {
    expect(testedBy(pass, path)).toBe(0);
  });
});

describe("a type that the error names", () => {
  const SHORT = "a.c:9:1: error: missing initializer for field 'x' of 'struct port'";
  const LARGE = "a.c:9:1: error: static assertion failed: sizeof(Node) <= 48";

  test.each([
    [SHORT, " struct port {\n+  long stamp;"],
    [SHORT, " typedef struct port\n {\n+  long stamp;"],
    [LARGE, " class GEO_EXPORT Node final : public Base {\n+  long Stamp;"],
  ])("%j is linked to %j", (log, lines) => {
    expect(rulesOf(log, "include/b.h", lines)).toEqual(["edits-named-type"]);
  });

  test.each([
    " struct port_table {\n+  long stamp;",
    " struct port {\n };\n+long stamp;",
    " struct port;\n+long stamp;",
    " struct port *open(void) {\n+  run();",
    " struct port spare = {\n+  1,",
    " struct port {\n+  // Stamps go last.",
    " struct port {\n+#define PORTS 4",
  ])("is not edited by %j", (lines) => {
    expect(rulesOf(SHORT, "include/b.h", lines)).toEqual([]);
  });

  test("is not one of that name in another source file", () => {
    expect(rulesOf(SHORT, "tools/b.c", " struct port {\n+  long stamp;")).toEqual([]);
  });
});

test("a table of functions no longer fits once the type of its member has changed", () => {
  const log = [
    "a.c:9:1: error: initialization from incompatible pointer type",
    "    9 |   .start_xmit = send_frame,",
    "   10 |   .remove = close_port,",
  ].join("\n");
  const removalBy = (name) =>
    measured(log, "bus.h", `-void (*${name})(int);\n+int (*${name})(int);`).measures.removal;
  expect(removalBy("start_xmit")).toBeGreaterThan(0);
  expect(removalBy("remove")).toBe(0);
});

test.each([
  ["ThreadSanitizer-x86_64 :: race.cpp", "compiler-rt/lib/tsan/rtl/clock.cpp", 0.8],
  ["ThreadSanitizer-x86_64 :: race.cpp", "llvm/lib/Instrumentation/ThreadSanitizer.cpp", 0.8],
  ["ThreadSanitizer-x86_64 :: race.cpp", "compiler-rt/lib/asan/clock.cpp", 0],
  ["LLVM :: CodeGen/RISCV/rvv/add.ll", "llvm/lib/Target/RISCV/Frame.cpp", 0.8],
  ["LLVM :: CodeGen/Thumb2/add.ll", "llvm/lib/Target/ARM/Frame.cpp", 0.8],
  ["LLVM :: CodeGen/X86/add.ll", "llvm/lib/CodeGen/SelectionDAG/Combiner.cpp", 0.8],
  ["LLVM :: CodeGen/X86/add.mir", "llvm/lib/CodeGen/SelectionDAG/Combiner.cpp", 0],
  ["MLIR :: Integration/GPU/CUDA/a.mlir", "mlir/lib/Dialect/GPU/Pipelines/Lower.cpp", 0.8],
  ["LLVM :: Transforms/GVN/a.ll", "llvm/lib/Transforms/Scalar/Sink.cpp", 0],
  ["LLVM :: CodeGen/X86/add.ll", "llvm/lib/Target/AMDGPU/AMDGPUCodeGenPrepare.cpp", 0],
  ["Clang :: race.cpp", "clang/lib/Driver/Clang.cpp", 0],
  ["LLVM :: Transforms/LoopVectorize/X86/a.ll", "llvm/lib/Vectorize/LoopVectorize.cpp", 1],
  ["LLVM :: Transforms/LoopVectorize/a.ll", "llvm/lib/Vectorize/VPlan.cpp", 0.8],
])("%s tests %s by %d", (name, path, value) => {
  expect(measured(`Failed Tests (1):\n  ${name}`, path, "+  run();").measures.tested).toBe(value);
});

test.each([
  ["Clang :: CodeGen/X86/a.c", "llvm/lib/Target/X86/Frame.cpp", ["edits-tested-code"]],
  [
    "lldb-shell :: SymbolFile/DWARF/a.s",
    "llvm/lib/DebugInfo/DWARF/Unit.cpp",
    ["edits-tested-code"],
  ],
  ["Clang :: CodeGen/a.c", "llvm/lib/CodeGen/Frame.cpp", []],
])("in another component, %s and %s give %j", (name, path, rules) => {
  expect(rulesOf(`Failed Tests (1):\n  ${name}`, path, "+  run();", LLVM_COMPONENTS)).toEqual(
    rules,
  );
});

test("code that only some of the failing tests cover counts for less", () => {
  const testedBy = (...tests) =>
    measured(`Failed Tests (2):\n${tests.join("\n")}`, "lib/Driver/Job.cpp", "+  run();").measures
      .tested;
  const [first, second] = ["  Clang :: Driver/a.c", "  Clang :: Driver/b.c"];
  expect(testedBy(first, "  Clang :: Sema/b.c")).toBeLessThan(testedBy(first, second));
});

test("a link error that names only an object is linked to the build file beside it", () => {
  const log = [
    "ld: drivers/net/port.o: in function `open_port':",
    "port.c:(.text+0x1c4): undefined reference to `clock_register'",
  ].join("\n");
  expect(rulesOf(log, "drivers/net/Kconfig", "-  select CLOCK")).toEqual(["edits-build-file"]);
  expect(rulesOf(log, "drivers/usb/Kconfig", "-  select CLOCK")).toEqual([]);
  expect(rulesOf(log, "package.json", '+  "prettier": "3.1",')).toEqual([]);
});

test.each([
  ["net/util.o", "net/Makefile", "+OBJS += util.o", true],
  ["net/util.o", "Makefile", "+OBJS += net/util.o", true],
  ["net/util.o", "usb/Makefile", "+OBJS += util.o", false],
  ["net/util.o", "net/Makefile", "-OBJS = util.o\n+OBJS = util.o port.o", false],
  ["net/util.o", "net/Makefile", "-OBJS = myutil.o\n+OBJS = myutil.o util.o", true],
  ["install", "tools/CMakeLists.txt", "+install(TARGETS fmt)", false],
])("make misses %s, which %s asks for with %j: %j", (input, path, line, isAsked) => {
  const log = `make: *** No rule to make target '${input}'.  Stop.`;
  expect(rulesOf(log, path, line).includes("edits-symbol")).toBe(isAsked);
});

test("a warning that Python prints is not where the test fails", () => {
  const log = [
    "/b/store.py:2: ResourceWarning: unclosed file",
    "FAIL: test_it (test_all.T.test_it)",
    "Traceback (most recent call last):",
    '  File "/b/test_all.py", line 5, in test_it',
    "AssertionError: 6 != 4",
  ].join("\n");
  expect(rulesOf(log, "store.py", "+VERSION = 2")).toEqual([]);
});

test("a build file of the same name is not the failing one for an edit some lines away", () => {
  const rulesAt = (line) =>
    rulesOf(
      `CMake Error at CMakeLists.txt:${line} (foo):\n  Bad.`,
      "util/CMakeLists.txt",
      "+bar()",
    );
  expect(rulesAt(5)).toEqual(["edits-namesake"]);
  expect(rulesAt(2)).toEqual(["edits-file"]);
});

test("a line's number may follow a space", () => {
  const log = "vm/object.cc: 2: error: expected: !IsNull()";
  expect(measured(log, "vm/object.cc", "+  run();").measures.nearness).toBe(1);
});

test("a name that is not declared as mutable is not missing", () => {
  const rulesFor = (words) =>
    rulesOf(`error[E0596]: ${words}\n --> src/buf.rs:90:5`, "src/buf.rs", "-use core::ptr;");
  expect(rulesFor("cannot find value `vec` in this scope")).toContain("removes-import");
  expect(rulesFor("cannot borrow `vec`, as it is not declared as mutable")).toEqual(["edits-file"]);
});

test.each([
  ["freed by thread T0 here:", ["edits-frame"]],
  ["previously allocated by thread T0 here:", []],
])("an edit in a sanitizer's stack under %j gives %j", (heading, rules) => {
  const log = [
    "==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x602 at pc 0x55 bp 0x7f sp 0x7f",
    "READ of size 4 at 0x602 thread T0",
    "    #0 0x55a in serve /b/src/run.c:6",
    "    #1 0x55c in loop /b/src/run.c:9",
    "    #2 0x55d in main /b/src/run.c:20",
    "",
    heading,
    "    #0 0x7f1 in free ../libsanitizer/asan/asan_malloc_linux.cpp:52",
    "    #1 0x55b in release /b/src/pool.c:2",
  ].join("\n");
  expect(rulesOf(log, "src/pool.c", "+  drop(p);")).toEqual(rules);
});
