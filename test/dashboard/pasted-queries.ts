import { litFailure, stackDump } from "../support/sample-logs.js";
import { REPO } from "./start-dashboard.js";

const ASSERTION =
  'llc: /b/llvm-project/llvm/lib/CodeGen/SpillPlacer.cpp:212: void llvm::SpillPlacer::finish(): Assertion `Bundles.empty() && "a bundle was left unplaced"\' failed.';
const CRASH = litFailure(
  "LLVM :: CodeGen/X86/spill-twice.ll",
  `${ASSERTION}\n${stackDump("Greedy Register Allocator", ["llvm::SpillPlacer::finish() (/b/bin/llc+0x10)"])}`,
);
const COMPILE_ERROR = `FAILED: lib/IR/CMakeFiles/LLVMCore.dir/Metadata.cpp.o
/b/llvm-project/llvm/lib/IR/Metadata.cpp:88:12: error: no member named 'dropTracking' in 'llvm::MDNode'
/b/llvm-project/llvm/include/llvm/IR/Metadata.h:40:7: note: the class was sealed by its last revision`;
const mismatch = (target, expected) =>
  litFailure(
    `LLVM :: CodeGen/${target}/widen.ll`,
    `/b/llvm-project/llvm/test/CodeGen/${target}/widen.ll:9:10: error: CHECK: expected string not found in input\n; CHECK: ${expected}\n         ^`,
  );
const MANY_TESTS = Array.from({ length: 300 }, (_, index) => `  Clang :: Sema/case${index}.c`);
const PROGRESS = Array.from({ length: 400 }, (_, index) => `PASS: LLVM :: Other/fine-${index}.ll`);

/** By thread, from 101 on. */
const LOGS = [
  CRASH,
  COMPILE_ERROR,
  mismatch("X86", "vpmovzxbw"),
  mismatch("ARM", "vmovl"),
  `Failed Tests (300):\n${MANY_TESTS.join("\n")}`,
  "größe.c:3:1: error: ΜΈΓΕΘΟΣ der Straße überschreitet 配列の上限",
  CRASH.replaceAll("/b/", "/home/bot/").replace(":212:", ":230:").replaceAll("twice", "thrice"),
  "FAIL: LLVM-Unit :: IR/./IRTests.exe/3/20 (4 of 9)",
  "fatal: reference is not a tree: 5d41402abc4b2a76b9719d911017c592",
];

export const LONG_LOG = [...PROGRESS, CRASH, ...PROGRESS].join("\n");

/** What people paste, with the threads that it finds, and whether those only come close. */
export const PASTED_QUERIES = [
  ["an error line", ASSERTION, [107, 101]],
  ["lit's gutter", `# | ${ASSERTION}`, [107, 101]],
  [
    "a runner's timestamp and colours",
    `2026-03-01T10:00:00.1234567Z \x1b[1m${ASSERTION}\x1b[0m`,
    [107, 101],
  ],
  [
    "another checkout and line",
    "C:\\src\\llvm\\lib\\IR\\Metadata.cpp:91:3: error: no member named 'dropTracking' in 'llvm::MDNode'",
    [102],
  ],
  [
    "another compiler's words",
    'Assertion failed: Bundles.empty() && "a bundle was left unplaced", file D:\\llvm\\lib\\CodeGen\\SpillPlacer.cpp, line 7',
    [107, 101],
  ],
  ["curly quotes", "no member named ‘dropTracking’ in “llvm::MDNode”", [102]],
  ["a line near the cause", "note: the class was sealed by its last revision", [102]],
  [
    "a check's line",
    "/x/test/CodeGen/ARM/widen.ll:1:1: error: CHECK: expected string not found in input\n; CHECK: vmovl",
    [104],
  ],
  ["a frame", "#9 0x0000561 llvm::SpillPlacer::finish() (/x/llc+0x77)", [107, 101]],
  [
    "a banner",
    "******************** TEST 'LLVM :: CodeGen/X86/spill-twice.ll' FAILED ********************",
    [101],
  ],
  ["a banner with curly quotes", "TEST ‘LLVM :: CodeGen/ARM/widen.ll’ FAILED", [104]],
  ["a quoted test", '"LLVM :: CodeGen/X86/widen.ll"', [103]],
  ["a test in backticks", "`CodeGen/X86/widen.ll`", [103]],
  ["a test's path", "llvm/test/CodeGen/X86/spill-twice.ll", [101]],
  ["its path in another checkout", "C:\\work\\llvm\\test\\CodeGen\\ARM\\widen.ll:9:10:", [104]],
  ["a directory of tests", "CodeGen/X86", [107, 103, 101]],
  ["the start of a test's name", "CodeGen/X86/spill-th", [107]],
  ["another shard", "LLVM-Unit :: IR/./IRTests/11/48", [108]],
  ["a report's last test", "Clang :: Sema/case299.c", [105]],
  ["a target", "lib/IR/CMakeFiles/LLVMCore.dir/Metadata.cpp.o", [102]],
  ["a target as on Windows", "lib\\IR\\CMakeFiles\\LLVMCore.dir\\Metadata.cpp.obj", [102]],
  ["a part of a name", "tracking", [102]],
  ["other letter case", "μεγεθος DER STRASSE ÜBERSCHREITET", [106]],
  ["Japanese", "の上限", [106]],
  ["a thread", "#103", [103]],
  ["a thread's bare number", "104", [104]],
  ["a thread's address", `https://github.com/${REPO}/pull/102#issuecomment-1`, [102]],
  ["another repository's thread", "example/other#103", []],
  ["a whole log", CRASH.replaceAll("\n", "\r\n"), [107, 101]],
  [
    "a log that lost its line breaks",
    COMPILE_ERROR.replaceAll("\n", " ").replace("FAILED", "So far: FAILED"),
    [102],
  ],
  ["words in another order", "unplaced bundle", [107, 101], true],
  ["a file under other directories", "vendor/Metadata.cpp", [102], true],
  ["the query language's own signs", `"a" OR b* NOT (c) & !d | 'e':* ^f`, []],
  ["a hash", "5d41402abc4b2a76b9719d911017c592", [109]],
  ["a hash that no log shows", "7d793037a0760186574b0282f2f435e7", []],
  ["what no log says", "the bundle was eaten by a grue", []],
];

/** Gives the first thread's fingerprint. The threads are stored out of the order of their times. */
export async function fillPasted({ report }) {
  const stored = [];
  for (const [index, log] of [...LOGS.entries()].reverse()) {
    stored[index] = await report(101 + index, `2019-04-0${index + 1}T10:00:00Z`, log);
  }
  return stored[0].fingerprint;
}
