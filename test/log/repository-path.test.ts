import { repositoryPath } from "../../src/log/repository-path.js";

test.each([
  ["/b/llvm-project/llvm/lib/IR/Use.cpp", "llvm/lib/IR/Use.cpp"],
  ["/b/llvm.src/offload/test/a.c", "offload/test/a.c"],
  ["/b/llvm-project-19.1.0.src/clang/www/a.html", "clang/www/a.html"],
  ["/b/quick/llvm/llvm/include/llvm/ADT/APInt.h", "llvm/include/llvm/ADT/APInt.h"],
  ["/b/llvm-project/premerge/mlir/lib/IR/Types.cpp", "mlir/lib/IR/Types.cpp"],
  ["../llvm/clang/unittests/A.cpp", "clang/unittests/A.cpp"],
  [String.raw`C:\b\llvm-project\llvm\include\llvm/ADT/APInt.h`, "llvm/include/llvm/ADT/APInt.h"],
  ["/b/llvm-project/compiler-rt/lib/lsan/../asan/a.cpp", "compiler-rt/lib/asan/a.cpp"],
  ["/b/3.x.worker/build/Lib/test/test_gc.py", "Lib/test/test_gc.py"],
  ["/b/build/tools/clang/include/clang/Attrs.inc", "/b/build/tools/clang/include/clang/Attrs.inc"],
  ["/usr/include/c++/13/optional", "/usr/include/c++/13/optional"],
  ["../../src/./main.c", "src/main.c"],
])("%s is %s", (path, expected) => {
  expect(repositoryPath(path)).toBe(expected);
});
