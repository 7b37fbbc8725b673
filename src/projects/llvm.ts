import { LLVM_TESTED_CODE } from "./llvm-tested-code.js";
import type { Component, ComponentMap, Project } from "./project.js";

const oneOf = (words: string) => `(?:${words.trim().split(/\s+/).join("|")})`;

const COMPONENT = oneOf(`
  bolt clang clang-tools-extra compiler-rt cross-project-tests flang flang-rt libc libclc
  libcxx libcxxabi libsycl libunwind lld lldb llvm mlir offload openmp orc-rt polly
  third-party
`);
const COMPONENT_FOLDER = oneOf(`
  lib include test tools unittests? utils src source docs cmake examples runtime benchmarks?
  bindings python packages hdr startup shared clangd clang-tidy clang-doc include-cleaner ELF
  COFF MachO wasm Common DeviceRTL libomptarget liboffload libompd plugins-nextgen
  CMakeLists.txt
`);

/** A project that only uses LLVM keeps its copies of other projects here. */
const VENDORED = oneOf("vendor third_party 3rdparty external extern deps");

/** Other projects have a `libc/` or an `offload/` too, but not these. */
const OWN_COMPONENT = oneOf(
  "llvm clang clang-tools-extra mlir flang lldb? polly compiler-rt libcxx",
);
const OWN_SUITE = oneOf(String.raw`
  LLVM Clang Clangd lld lldb MLIR Flang flang-rt BOLT Polly libomp\w* libarcher ompd llvm-lib\S+ libc\+\+\S*
  cross-project-tests \w+Sanitizer SanitizerCommon UBSan Builtins Profile libFuzzer XRay ORC Extra
`);

export const LLVM: Project = {
  id: "llvm",
  repository: /\/llvm(?:-project)?$/i,
  ownPaths: new RegExp(`^${OWN_COMPONENT}/`),
  logMarks: new RegExp(
    [
      String.raw`llvm-project|llvm[.-]src|\b(?:llvm|clang|mlir|lldb_private|Fortran)::|LLVM ERROR|UNREACHABLE executed`,
      String.raw`\b${OWN_COMPONENT}[/\\]${COMPONENT_FOLDER}\b|\bllvm[/\\](?:ADT|Support|IR|CodeGen)[/\\]`,
      String.raw`\b${OWN_SUITE}\b[\w .-]{0,40} :: |CMakeFiles[/\\](?:obj\.)?(?:LLVM|MLIR|clang|lldb)`,
      String.raw`\b(?:Casting|SmallVector|ArrayRef|StringRef|DenseMap|APInt|TypeSize|SelectionDAGNodes|Machine(?:Instr|Operand)|MCInst)\.(?:h|cpp)`,
    ].join("|"),
  ),
  roots: [
    new RegExp(
      `^(?:.*/)?(?:llvm-project[^/]*|llvm[.-]src)/(?=(?:${COMPONENT}|runtimes|cmake|utils)/)`,
    ),
    // A build tree has the same folders under `tools/` and `projects/`.
    new RegExp(
      `(?:^|/)(?<!(?:^|/)(?:tools|projects|include|lib|runtimes-bins|${VENDORED})/)(?=${COMPONENT}/${COMPONENT_FOLDER}(?:/|$))`,
    ),
  ],
  utilityFiles:
    /(?:^|\/)(?:ADT\/[^/]+|(?:Casting|Error|ErrorHandling|ErrorOr|TypeSize|Alignment|MathExtras|SmallVector|ArrayRef|StringRef|DenseMap|APInt|Optional|User|Value|Type|SelectionDAGNodes|MachineInstr|MachineOperand|MCInst)\.(?:h|cpp))$/,
  utilityFunctions:
    /^(?:llvm::|mlir::)?(?:(?:dyn_)?cast\w*|isa\w*|Cast(?:Info|IsPossible)|Small(?:Vector|PtrSet|Set)\w*|(?:Mutable)?ArrayRef|StringRef|Dense(?:Map|Set)\w*|APInt|TypeSize|Optional|Expected|Error|PointerUnion|ilist\w*|function_ref|detail|report_\w+_error|reportFatal\w+|llvm_unreachable_internal)(?:::|$)/,
  testDirectories: new Map(
    Object.entries({
      LLVM: "llvm/test",
      Clang: "clang/test",
      "Clang Tools": "clang-tools-extra/test",
      Clangd: "clang-tools-extra/clangd/test",
      lld: "lld/test",
      MLIR: "mlir/test",
      Flang: "flang/test",
      BOLT: "bolt/test",
      Polly: "polly/test",
      "lldb-api": "lldb/test/API",
      "lldb-shell": "lldb/test/Shell",
      "cross-project-tests": "cross-project-tests",
    }),
  ),
  testedCode: LLVM_TESTED_CODE,
  checkTargets: [
    [/^LLVM-Unit/, "check-llvm-unit"],
    [/^Clang-Unit/, "check-clang-unit"],
    [/^Clangd Unit/, "check-clangd"],
    [/^MLIR-Unit/, "check-mlir"],
    [/^lldb-unit/, "check-lldb-unit"],
    [/^libomptarget/, "check-offload"],
    [/^(?:libomp|libarcher|ompd)/, "check-openmp"],
    [/^llvm-libc\+\+abi/, "check-cxxabi"],
    [/^llvm-libc\+\+/, "check-cxx"],
    [/^llvm-libunwind/, "check-unwind"],
    [/Sanitizer|^UBSan|^(?:Builtins|Profile|libFuzzer|XRay|ORC)/, "check-compiler-rt"],
  ],
};

const FORTRAN_TESTS = { tests: /fortran|\.f(?:\d\d)?$/i, needs: ["flang", "flang-rt"] };
const CLANG_IR_TESTS = { tests: /\bCIR/, needs: ["mlir"] };
const TIDY_TESTS = { tests: /clang[_-]tidy|module_std/, needs: ["clang-tools-extra"] };
/** Any of libc's tests may run on a GPU, through offload's loader. */
const GPU_TESTS = { tests: /./, needs: ["offload"] };

/** flang's tests read clang's `Inputs`, and its tools link MLIR's `test/lib`. */
const testCases =
  /^(?!.*\/(?:Inputs|lib)\/)(?:\w+\/test\/.*\.(?:ll|mir|s|test|mlir|f90)|clang\/test\/.*\.c(?:pp)?)$/;

// When in doubt an edge is listed: one too many gives `unclear`, one too few clears the guilty.
const DIRECTORIES: Record<string, Partial<Component>> = {
  llvm: { bootstrap: true, suites: ["LLVM", "lit"], testCases },
  clang: { bootstrap: true, suites: ["Clang"], testCases, someTestsNeed: [CLANG_IR_TESTS] },
  lld: { bootstrap: true, suites: ["lld"], testCases },
  libc: { bootstrap: true, suites: ["libc"], someTestsNeed: [GPU_TESTS] },
  libcxx: { bootstrap: true, suites: ["libc++", "llvm-libc++"], someTestsNeed: [TIDY_TESTS] },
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
    testCases,
    // Where ClangIR is enabled, it is linked into `clang`.
    bootstrapsOn: /(?<![a-z])(?:cir|clangir)(?![a-z])/i,
    someTestsNeed: [{ tests: /Integration\/|openmp/i, needs: ["openmp"] }],
  },
  flang: { suites: ["Flang"], testCases, needs: ["mlir", "flang-rt", "openmp"] },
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
  // The files of two other build systems, which CMake never reads.
  "utils/bazel": { bootstrapsOn: /bazel/i },
  "llvm/utils/gn": { bootstrapsOn: /(?<![a-z])gn(?![a-z])/i },
};

/** Every test needs the `bootstrap` components, so `needs` lists only the others. */
export const LLVM_COMPONENTS: ComponentMap = Object.fromEntries(
  Object.entries(DIRECTORIES).map(([name, component]) => [
    name,
    { paths: [name], suites: [], needs: [], bootstrap: false, ...component },
  ]),
);
