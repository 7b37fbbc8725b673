# Made-up pull requests, in the order in which they merged. Each report is a builder, a worker and
# a log in this folder.
- number: 101
  daysAgo: 21
  title: "[RISCV] Fold a shift into the indexed load"
  files:
    - path: llvm/lib/Target/RISCV/RISCVFoldIndexedLoad.cpp
      patch: |-
        @@ -86,2 +86,4 @@ bool RISCVFoldIndexedLoad::foldShift(MachineInstr &Load) {
           Register Index = Load.getOperand(2).getReg();
        +  MachineInstr *Shift = MRI->getUniqueVRegDef(Index);
        +  assert(Shift && "index register has no single definition");
           if (!isScaled(Load))
  reports:
    - [clang-riscv-rva23-2stage, riscv-worker-1, assertion.log]
    - [llvm-clang-x86_64-expensive-checks, x86-worker-4, assertion.log]

- number: 102
  daysAgo: 20.9
  title: 'Revert "[RISCV] Fold a shift into the indexed load"'
  body: Reverts llvm/llvm-project#101
  files: [llvm/lib/Target/RISCV/RISCVFoldIndexedLoad.cpp]

- number: 117
  daysAgo: 12
  title: "[mlir][vector] Document the mask operand"
  files: [mlir/include/mlir/Dialect/Vector/IR/VectorOps.td]
  reports:
    - [openmp-clang-x86_64-linux, omp-worker-2, timeout.log]

- number: 128
  daysAgo: 6
  title: "[lldb] Move the symbol demangler into Utility"
  files:
    - path: lldb/source/Utility/MangledName.cpp
      patch: |-
        @@ -40,2 +40,3 @@ std::string MangledName::Demangle() const {
           std::string Result;
        +  llvm::nonMicrosoftDemangle(m_name, Result);
           return Result;
  reports:
    - [lldb-x86_64-shared-libs, x86-worker-2, undefined-symbol.log]

- number: 140
  daysAgo: 0
  title: 'Reland "[RISCV] Fold a shift into the indexed load" (#101)'
  files: [llvm/lib/Target/RISCV/RISCVFoldIndexedLoad.cpp]
  reports:
    - [clang-riscv-rva23-2stage, riscv-worker-2, assertion.log]
