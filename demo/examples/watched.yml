# What happens on the watched master after the story, oldest first. An entry is a made-up pull
# request that merges, or builds of the branch as it then is. A build is a builder, a worker and,
# if it fails, a log in this folder.
- builds:
    - [clang-x86_64-linux, x86-worker-1]
    - [clang-aarch64-linux, arm-worker-1]
    - [openmp-clang-x86_64-linux, omp-worker-2]
    - [clang-ppc64le-linux, ppc-worker-3]

# One test times out once.
- number: 141
  title: "[flang] Fix a typo in the driver's manual"
  files: [flang/docs/FlangDriver.md]
- builds:
    - [openmp-clang-x86_64-linux, omp-worker-2, timeout.log]
    - [clang-ppc64le-linux, ppc-worker-3, full-disk.log]
- number: 142
  title: "[libc++] Test the comparison of empty spans"
  files: [libcxx/test/std/containers/views/span/compare.pass.cpp]
- builds:
    - [openmp-clang-x86_64-linux, omp-worker-2]
    - [clang-x86_64-linux, x86-worker-1]
    - [clang-aarch64-linux, arm-worker-1]
    - [clang-ppc64le-linux, ppc-worker-3, full-disk.log]

# A batch of four, on which no bot comments.
- number: 143
  title: "[InstCombine] Fold a compare of two shifts"
  files: [llvm/lib/Transforms/InstCombine/InstCombineCompares.cpp]
- number: 144
  title: "[clang] Rename CallInfo::getArity to getNumArgs"
  files:
    - path: clang/include/clang/AST/CallInfo.h
      patch: |-
        @@ -51,3 +51,3 @@ class CallInfo {
         public:
        -  unsigned getArity() const { return Args.size(); }
        +  unsigned getNumArgs() const { return Args.size(); }
           bool isVariadic() const { return Variadic; }
- number: 145
  title: "[clang] Suggest a cast for a narrowing return"
  files:
    - path: clang/lib/Sema/SemaStmt.cpp
      patch: |-
        @@ -3900,2 +3900,3 @@ StmtResult Sema::BuildReturnStmt(SourceLocation Loc, Expr *Value) {
           CheckReturnValExpr(Value, RetType, Loc);
        +  suggestNarrowingCast(Value, RetType);
           return Result;
- number: 146
  title: "[mlir] Document the tiling interface"
  files: [mlir/docs/Interfaces.md]
- builds:
    - [clang-x86_64-linux, x86-worker-1, no-member.log]
    - [clang-aarch64-linux, arm-worker-1, no-member.log]
    - [openmp-clang-x86_64-linux, omp-worker-2]
    - [clang-ppc64le-linux, ppc-worker-3, full-disk.log]
