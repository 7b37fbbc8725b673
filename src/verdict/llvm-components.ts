import type { Component, ComponentMap } from "./components.js";

const FORTRAN_TESTS = { tests: /fortran|\.f(?:\d\d)?$/i, needs: ["flang", "flang-rt"] };
const CLANG_IR_TESTS = { tests: /\bCIR/, needs: ["mlir"] };
/** Any of libc's tests may run on a GPU, through offload's loader. */
const GPU_TESTS = { tests: /./, needs: ["offload"] };

// When in doubt an edge is listed: one too many gives `unclear`, one too few clears the guilty.
const DIRECTORIES: Record<string, Partial<Component>> = {
  llvm: { bootstrap: true, suites: ["LLVM", "lit"] },
  clang: { bootstrap: true, suites: ["Clang"], someTestsNeed: [CLANG_IR_TESTS] },
  lld: { bootstrap: true, suites: ["lld"] },
  libc: { bootstrap: true, suites: ["libc"], someTestsNeed: [GPU_TESTS] },
  libcxx: { bootstrap: true, suites: ["libc++", "llvm-libc++"] },
  libcxxabi: { bootstrap: true, suites: ["libc++abi", "llvm-libc++abi"] },
  libunwind: { bootstrap: true, suites: ["libunwind", "llvm-libunwind"] },
  "compiler-rt": {
    bootstrap: true,
    suites: [
      ...["Address", "HWAddress", "Leak", "Memory", "Thread", "DataFlow", "Realtime", "Type"].map(
        (name) => `${name}Sanitizer`,
      ),
      ...["SanitizerCommon", "UBSan", "Builtins", "Profile", "MemProfiler", "libFuzzer", "XRay"],
      ...["ScudoStandalone", "GwpAsan", "cfi", "SafeStack", "ORC"],
    ],
  },
  "clang-tools-extra": {
    suites: ["Clang Tools", "Extra Tools Unit Tests", "Clangd", "Clangd Unit Tests"],
  },
  lldb: { suites: ["lldb"] },
  libclc: { suites: ["libclc"] },
  bolt: { suites: ["BOLT"], bootstrapsOn: /bolt/i },
  // Where it is enabled, it is linked into `opt` and `clang`.
  polly: { bootstrap: true, suites: ["Polly"] },
  mlir: {
    suites: ["MLIR"],
    someTestsNeed: [{ tests: /Integration\/|openmp/i, needs: ["openmp"] }],
  },
  flang: { suites: ["Flang"], needs: ["mlir", "flang-rt", "openmp"] },
  "flang-rt": { suites: ["flang-rt"], needs: ["flang"] },
  openmp: {
    suites: ["libomp", "libarcher", "ompd-test", "OMPT multiplex"],
    someTestsNeed: [FORTRAN_TESTS],
  },
  offload: {
    suites: ["libomptarget", "Offload"],
    needs: ["openmp"],
    someTestsNeed: [FORTRAN_TESTS],
  },
  "cross-project-tests": {
    suites: ["cross-project-tests"],
    needs: ["lldb", "clang-tools-extra", "mlir"],
  },
};

/** Every test needs the `bootstrap` components, so `needs` lists only the others. */
export const LLVM_COMPONENTS: ComponentMap = Object.fromEntries(
  Object.entries(DIRECTORIES).map(([name, component]) => [
    name,
    { paths: [name], suites: [], needs: [], bootstrap: false, ...component },
  ]),
);
