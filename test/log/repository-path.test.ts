import { repositoryPath } from "../../src/log/repository-path.js";
import { findFailures } from "../../src/log/find-failures.js";
import { CPYTHON } from "../../src/projects/cpython.js";
import { LLVM } from "../../src/projects/llvm.js";

test.each([
  ["/b/llvm-project/llvm/lib/IR/Use.cpp", "llvm/lib/IR/Use.cpp"],
  ["/b/llvm.src/offload/test/a.c", "offload/test/a.c"],
  ["/b/llvm-project-19.1.0.src/clang/www/a.html", "clang/www/a.html"],
  ["/b/quick/llvm/llvm/include/llvm/ADT/APInt.h", "llvm/include/llvm/ADT/APInt.h"],
  ["/b/llvm-project/premerge/mlir/lib/IR/Types.cpp", "mlir/lib/IR/Types.cpp"],
  ["../llvm/clang/unittests/A.cpp", "clang/unittests/A.cpp"],
  [String.raw`C:\b\llvm-project\llvm\include\llvm/ADT/APInt.h`, "llvm/include/llvm/ADT/APInt.h"],
  ["vendor/offload/src/a.c", "vendor/offload/src/a.c"],
  ["/b/llvm-project/compiler-rt/lib/lsan/../asan/a.cpp", "compiler-rt/lib/asan/a.cpp"],
  ["/b/3.x.worker/build/Lib/test/test_gc.py", "Lib/test/test_gc.py"],
  ["/b/build/tools/clang/include/clang/Attrs.inc", "/b/build/tools/clang/include/clang/Attrs.inc"],
  ["/usr/include/c++/13/optional", "/usr/include/c++/13/optional"],
  ["../../src/./main.c", "src/main.c"],
])("%s is %s", (path, expected) => {
  expect(repositoryPath(path, path.includes("/Lib/") ? CPYTHON : LLVM)).toBe(expected);
});

test.each([
  ["vendor/offload/src/a.c", "vendor/offload/src/a.c", undefined],
  ["/w/build/Tools/gen.c", "/w/build/Tools/gen.c", undefined],
  ["/b/llvm-project/offload/src/a.c", "offload/src/a.c", "llvm"],
  ["/b/src/clang/lib/Sema/Sema.cpp", "clang/lib/Sema/Sema.cpp", "llvm"],
  ["/w/build/Objects/listobject.c", "Objects/listobject.c", "cpython"],
])("a log that shows only %s is about %s", (path, file, project) => {
  const [failure] = findFailures(`${path}:3:1: error: bad`).failures;
  expect([failure.location.file, failure.project]).toEqual([file, project]);
});
