import { filesOfDiff } from "../../src/verdict/change.js";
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

test.each([
  ["Submodule third_party/lib 3f2a9c1..8be01d7:", "third_party/lib"],
  ["Submodule lib contains modified content", "lib"],
  [
    "diff --cc src/main.c\n--- a/src/main.c\n+++ b/src/main.c\n@@@ -1 -1 +1 @@@\n++int k;",
    "src/main.c",
  ],
  ["Only in a/src: config.h", "src/config.h"],
  ["Only in b: config.h", "config.h"],
  ["Binary files a/table.bin and b/table.bin differ", "table.bin"],
  ["File a/gen is a directory while file b/gen is a regular file", "gen"],
  ["diff --git a/t.bin b/t.bin\nBinary files a/t.bin and b/t.bin differ", "t.bin"],
])("a diff lists the file of %j, although it has no hunks to read", (entry, path) => {
  const docs = "diff --git a/NEWS b/NEWS\n--- a/NEWS\n+++ b/NEWS\n@@ -1 +1 @@\n-a\n+b";
  expect(filesOfDiff(`${docs}\n${entry}\n`).map((file) => file.path)).toEqual(["NEWS", path]);
});
