import { filesOfDiff, readDiff } from "../../src/verdict/change.js";
import { LLVM_COMPONENTS } from "../../src/projects/llvm.js";
import { isFileOfTest, isSameFile } from "../../src/verdict/match-path.js";

test.each([
  ["/b/src/llvm/lib/IR/Type.cpp", true],
  ["C:/b/LLVM/lib/ir/type.cpp", true],
  ["../lib/IR/Type.cpp", true],
  ["Type.cpp", false],
  ["/b/src/mlir/lib/IR/Type.cpp", false],
  ["/b/src/notllvm/lib/IR/Type.cpp", false],
  ["/usr/include/llvm/lib/IR/Type.cpp", false],
])("%s is llvm/lib/IR/Type.cpp: %s", (logged, expected) => {
  expect(isSameFile(logged, "llvm/lib/IR/Type.cpp")).toBe(expected);
});

test.each([
  ["Clang :: CodeGen/basic.c", "clang/test/CodeGen/basic.c", true],
  ["Clang :: CodeGen/basic.c", "llvm/test/CodeGen/basic.c", false],
  ["Clang :: basic.c", "clang/test/Sema/basic.c", false],
  ["test_socket", "Lib/test/test_socket.py", true],
  ["test_socket", "Lib/test/test_socketserver.py", false],
])("%s is defined by %s: %s", (name, path, expected) => {
  expect(isFileOfTest(name, path, LLVM_COMPONENTS)).toBe(expected);
});

test("a diff's renamed file counts under both names, also with CRLF", () => {
  const diff =
    "diff --git a/old.c b/new.c\nrename from old.c\nrename to new.c\n--- a/old.c\n+++ b/new.c\n@@ -1 +1 @@\n-a\n+b\n";
  expect(filesOfDiff(diff.replaceAll("\n", "\r\n"))).toEqual([
    { path: "new.c", patch: "@@ -1 +1 @@\n-a\n+b" },
    { path: "old.c", movedTo: "new.c" },
  ]);
});

describe("a diff", () => {
  const PLAIN = "--- a/NEWS\n+++ b/NEWS\n@@ -1 +1 @@\n-a\n+b";
  const OF_GIT = `diff --git a/NEWS b/NEWS\n${PLAIN}`;

  test.each([
    [OF_GIT, "Submodule third_party/lib 3f2a9c1..8be01d7:", false],
    [OF_GIT, "Submodule lib contains modified content", false],
    [OF_GIT, "\x1b[1mdiff --cc src/main.c\x1b[m", false],
    [PLAIN, "Only in a/src: config.h", false],
    [PLAIN, "Binary files a/table.bin and b/table.bin differ", false],
    [PLAIN, "File a/gen is a directory while file b/gen is a regular file", false],
    [PLAIN, "", true],
    [OF_GIT, "diff --git a/t.bin b/t.bin\nBinary files a/t.bin and b/t.bin differ", true],
    [OF_GIT, "Only in debug builds: this is a mail's prose.", true],
  ])("of %j and %j lists every file: %s", (docs, entry, isComplete) => {
    expect(readDiff(`${entry}\r\n${docs}\n`).filesComplete).toBe(isComplete);
  });
});
