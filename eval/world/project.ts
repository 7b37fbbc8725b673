import { repeat, type Random } from "./random.js";

/** A source tree in the shape of LLVM's, with made-up files, functions and tests. */
export interface Project {
  components: Component[];
}

export interface Component extends Omit<Outline, "areas"> {
  name: string;
  areas: Area[];
}

/** A folder of code, and the folder of its tests. */
export interface Area {
  component: Component;
  name: string;
  testFolder: string;
  files: SourceFile[];
  tests: Test[];
}

export interface SourceFile {
  area: Area;
  path: string;
  header: string;
  className: string;
  routines: Routine[];
}

export interface Routine {
  file: SourceFile;
  name: string;
  line: number;
}

export interface Test {
  area: Area;
  /** As lit prints it. */
  name: string;
  path: string;
}

interface Outline {
  /** Of all commits, and of all old flakes. */
  share: number;
  flakiness: number;
  /** The components whose faults can break this one on any builder. */
  needs: string[];
  suite: string;
  tool: string;
  extension: string;
  /** Each is `code folder:test folder`, below the component and below its `test`. */
  areas: string;
}

const TOOLCHAIN = ["llvm", "clang", "lld"];

// prettier-ignore
const OUTLINES: Record<string, Outline> = {
  llvm: { share: 42, flakiness: 2, needs: [], suite: "LLVM", tool: "llc", extension: "ll", areas:
    "lib/Target/AMDGPU:CodeGen/AMDGPU lib/Target/RISCV:CodeGen/RISCV lib/Target/X86:CodeGen/X86 " +
    "lib/Transforms/Vectorize:Transforms/LoopVectorize lib/Target/AArch64:CodeGen/AArch64 " +
    "lib/Transforms/InstCombine:Transforms/InstCombine lib/CodeGen/SelectionDAG:CodeGen/Generic " +
    "lib/Analysis:Analysis/ValueTracking lib/IR:Verifier lib/MC:MC/ELF lib/Support:Other " +
    "lib/ExecutionEngine/Orc:ExecutionEngine/JITLink lib/DebugInfo/DWARF:tools/llvm-dwarfdump" },
  clang: { share: 18, flakiness: 1, needs: ["llvm"], suite: "Clang", tool: "clang", extension: "cpp", areas:
    "lib/Sema:SemaCXX lib/CodeGen:CodeGenCXX lib/AST:AST lib/Driver:Driver lib/Serialization:Modules " +
    "lib/StaticAnalyzer/Checkers:Analysis" },
  mlir: { share: 11, flakiness: 1, needs: ["llvm"], suite: "MLIR", tool: "mlir-opt", extension: "mlir", areas:
    "lib/Dialect/Linalg:Dialect/Linalg lib/Dialect/Vector:Dialect/Vector lib/IR:IR lib/Pass:Pass" },
  flang: { share: 5, flakiness: 0.5, needs: ["llvm", "clang", "mlir"], suite: "Flang", tool: "flang", extension: "f90", areas:
    "lib/Lower:Lower lib/Semantics:Semantics" },
  lldb: { share: 5, flakiness: 8, needs: ["llvm", "clang", "libcxx"], suite: "lldb-shell", tool: "lldb", extension: "test", areas:
    "source/Target:Shell/Process source/Symbol:Shell/SymbolFile source/Commands:Shell/Commands" },
  libc: { share: 5, flakiness: 0.5, needs: TOOLCHAIN, suite: "libc", tool: "clang", extension: "cpp", areas:
    "src/math:src/math src/stdio:src/stdio" },
  libcxx: { share: 4, flakiness: 1, needs: [], suite: "llvm-libc++-shared.cfg.in", tool: "clang++", extension: "pass.cpp", areas:
    "src/filesystem:std/input.output src/support:std/thread" },
  "clang-tools-extra": { share: 3, flakiness: 1, needs: ["llvm", "clang"], suite: "Clang Tools", tool: "clang-tidy", extension: "cpp", areas:
    "clang-tidy/bugprone:clang-tidy/checkers/bugprone clang-doc:clang-doc" },
  "compiler-rt": { share: 2.5, flakiness: 5, needs: TOOLCHAIN, suite: "SanitizerCommon-asan-x86_64-Linux", tool: "clang", extension: "cpp", areas:
    "lib/sanitizer_common:sanitizer_common/TestCases/Linux lib/asan:sanitizer_common/TestCases/Posix" },
  lld: { share: 2, flakiness: 0.2, needs: ["llvm"], suite: "lld", tool: "ld.lld", extension: "s", areas:
    "ELF:ELF COFF:COFF" },
  offload: { share: 1.5, flakiness: 4, needs: [...TOOLCHAIN, "openmp", "libc"], suite: "libomptarget :: amdgcn-amd-amdhsa", tool: "clang-linker-wrapper", extension: "c", areas:
    "libomptarget:mapping plugins-nextgen/amdgpu/src:offloading" },
  bolt: { share: 1, flakiness: 0.5, needs: TOOLCHAIN, suite: "BOLT", tool: "llvm-bolt", extension: "s", areas:
    "lib/Rewrite:X86" },
  openmp: { share: 0.7, flakiness: 4, needs: TOOLCHAIN, suite: "libomp", tool: "clang", extension: "c", areas:
    "runtime/src:tasking" },
  polly: { share: 0.3, flakiness: 0, needs: ["llvm"], suite: "Polly", tool: "opt", extension: "ll", areas:
    "lib/Transform:ScheduleOptimizer" },
};

const words = (text: string) => text.split(" ");
export const VERBS = words("get lower fold emit visit select combine expand verify parse is build");
export const NOUNS = words(
  "Vector Loop Branch Store Load Call Frame Shuffle Range Alias Operand Register Section Symbol " +
    "Type Constant Pointer Block Region Scope Layout Offset Mask Index Stack Thread Module Cast " +
    "Atomic Buffer Label Phi Bundle Slot Value Entry Chain Lane Header Attribute",
);
const ROLES = words("Info Lowering Utils Builder Analysis Printer Parser Manager Combiner Writer");

export const ROUTINE_LENGTH = 80;

export function makeProject(random: Random): Project {
  const components = Object.entries(OUTLINES).map(([name, outline]) => {
    const component: Component = { ...outline, name, areas: [] };
    component.areas = words(outline.areas).map((folders) => makeArea(random, component, folders));
    return component;
  });
  return { components };
}

function makeArea(random: Random, component: Component, folders: string): Area {
  const [folder = "", testFolder = ""] = folders.split(":");
  const name = folder.replace(/\/src$/, "").replace(/.*\//, "");
  const area: Area = { component, name, testFolder, files: [], tests: [] };
  const prefix = folder.startsWith("lib/Target/") ? name : "";
  const classNames = new Set(repeat(40, () => prefix + random.pick(NOUNS) + random.pick(ROLES)));
  area.files = [...classNames].map((className) => {
    const path = `${component.name}/${folder}/${className}.cpp`;
    const isPublic = prefix === "" && folder.startsWith("lib/");
    const header = path
      .replace("/lib/", isPublic ? `/include/${component.name}/` : "/lib/")
      .replace(/cpp$/, "h");
    const file: SourceFile = { area, path, header, className, routines: [] };
    file.routines = repeat(12, (index) => ({
      file,
      name: makeFunctionName(random),
      line: 60 + index * ROUTINE_LENGTH,
    }));
    return file;
  });
  area.tests = repeat(150, () => makeTest(random, area));
  return area;
}

export function makeFunctionName(random: Random): string {
  return random.pick(VERBS) + random.favour(NOUNS) + (random.chance(0.8) ? random.pick(NOUNS) : "");
}

export function makeTest(random: Random, area: Area): Test {
  const { name, suite, extension } = area.component;
  const stem = [random.pick(NOUNS), random.pick(NOUNS), random.pick(VERBS)].join("-").toLowerCase();
  const path = `${area.testFolder}/${stem}.${extension}`;
  // These suites are rooted below the component's test folder.
  const inSuite = path.replace(/^(?:Shell|sanitizer_common\/TestCases)\//, "");
  const root = name === "openmp" ? "openmp/runtime" : name;
  return { area, name: `${suite} :: ${inSuite}`, path: `${root}/test/${path}` };
}

export function pickComponent(random: Random, { components }: Project): Component {
  return random.weighted(components, ({ share }) => share);
}

export function pickRoutine(random: Random, area: Area): Routine {
  return random.pick(random.favour(area.files).routines);
}
