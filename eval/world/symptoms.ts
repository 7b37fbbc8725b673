import { basename, dirname } from "node:path/posix";
import type { Builder } from "./builders.js";
import type { Routine, SourceFile, Test } from "./project.js";
import type { Random } from "./random.js";

export type Stage = "checkout" | "configure" | "compile" | "test" | "bindings" | "docs";

/** How a fault shows in a log, in the words of the real tool. */
export interface Symptom {
  stage: Stage;
  /** The component that fails to build or to pass. Null when any may. */
  component: string | null;
  /** What the step writes, outside any test. */
  print(place: Place): string[];
  /** The lit tests that fail, and what one of them writes. */
  tests: Test[];
  printTest(place: Place, test: Test): string[];
  isTimeout?: boolean;
  /** The step is killed, so that nothing follows these lines. */
  isFatal?: boolean;
}

/** What differs between two sightings of one fault. */
export interface Place {
  /** The checkout's folder on the worker. */
  root: string;
  compiler: Builder["compiler"];
  random: Random;
  /** How far later commits have moved the lines of a file. */
  shiftOf(file: SourceFile): number;
}

export type Diagnostic = Record<Builder["compiler"], string> & { source: string };

export const DIAGNOSTICS = {
  unused: (name: string): Diagnostic => ({
    source: `  auto ${name} = Ops.size();`,
    clang: `error: unused variable '${name}' [-Werror,-Wunused-variable]`,
    gcc: `error: unused variable ‘${name}’ [-Werror=unused-variable]`,
    msvc: `error C2220: the following warning is treated as an error`,
  }),
  conversion: (type: string): Diagnostic => ({
    source: `  return Result;`,
    clang: `error: no viable conversion from returned value of type '${type}' to function return type 'Expected<${type}>'`,
    gcc: `error: could not convert ‘Result’ from ‘${type}’ to ‘llvm::Expected<${type}>’`,
    msvc: `error C2440: 'return': cannot convert from '${type}' to 'llvm::Expected<${type}>'`,
  }),
  noMember: (type: string, name: string): Diagnostic => ({
    source: `  if (Info.${name}(Op))`,
    clang: `error: no member named '${name}' in 'llvm::${type}'`,
    gcc: `error: ‘class llvm::${type}’ has no member named ‘${name}’`,
    msvc: `error C2039: '${name}': is not a member of 'llvm::${type}'`,
  }),
  undeclared: (name: string): Diagnostic => ({
    source: `  ${name}(Ops);`,
    clang: `error: use of undeclared identifier '${name}'`,
    gcc: `error: ‘${name}’ was not declared in this scope`,
    msvc: `error C3861: '${name}': identifier not found`,
  }),
};

export function objectOf({ path, area }: SourceFile): string {
  const folder = dirname(path).replace(/^llvm\/|^/, (llvm) => (llvm ? "" : "tools/"));
  return `${folder}/CMakeFiles/LLVM${area.name}.dir/${basename(path)}.o`;
}

function inStep(
  stage: Stage,
  component: string | null,
  print: (place: Place) => string[],
): Symptom {
  return { stage, component, print, tests: [], printTest: () => [] };
}

function inTests(tests: Test[], printTest: Symptom["printTest"]): Symptom {
  const component = tests[0]?.area.component.name ?? null;
  return { stage: "test", component, print: () => [], tests, printTest };
}

function failedCompile(file: SourceFile, { root, compiler }: Place): string[] {
  const program = { clang: "/usr/bin/clang++", gcc: "/usr/bin/c++", msvc: "cl.exe" }[compiler];
  const flags = `-D_GNU_SOURCE -I${root}/llvm/include -Wall -O3 -std=c++17`;
  return [
    `FAILED: ${objectOf(file)} `,
    `${program} ${flags} -o ${objectOf(file)} -c ${root}/${file.path}`,
  ];
}

export function compileError(file: SourceFile, line: number, diagnostic: Diagnostic): Symptom {
  return inStep("compile", file.area.component.name, (place) => {
    const { root, compiler } = place;
    const at = line + place.shiftOf(file);
    const path = `${root}/${file.path}`;
    const report =
      compiler === "msvc"
        ? [`${path.replaceAll("/", "\\")}(${at}): ${diagnostic.msvc}`]
        : [
            `${path}:${at}:8: ${diagnostic[compiler]}`,
            `${String(at).padStart(5)} | ${diagnostic.source}`,
            "      |        ^",
            ...(compiler === "clang" ? ["1 error generated."] : []),
          ];
    return [...failedCompile(file, place), ...report];
  });
}

export function linkError(caller: Routine, callee: Routine): Symptom {
  const { file } = caller;
  const library = `lib/libLLVM${file.area.name}.so.22.0git`;
  return inStep("compile", file.area.component.name, ({ compiler }) => [
    `FAILED: ${library} `,
    `: && /usr/bin/c++ -fPIC -Wl,-z,defs -shared -o ${library} ${objectOf(file)} && :`,
    ...(compiler === "gcc"
      ? [
          `/usr/bin/ld: ${objectOf(file)}: in function \`${signatureOf(caller)}':`,
          `${basename(file.path)}:(.text+0x1a4): undefined reference to \`${signatureOf(callee)}'`,
          "collect2: error: ld returned 1 exit status",
        ]
      : [
          `ld.lld: error: undefined symbol: ${signatureOf(callee)}`,
          `>>> referenced by ${basename(file.path)}`,
          `>>>               ${objectOf(file)}:(${signatureOf(caller)})`,
          "clang++: error: linker command failed with exit code 1 (use -v to see invocation)",
        ]),
  ]);
}

export function configureError(component: string, list: string, message: string[]): Symptom {
  return inStep("configure", component, ({ root }) => [
    `CMake Error at ${root}/${list}:24 (${message[0]}):`,
    ...message.slice(1).map((line) => `  ${line}`),
    "",
    "",
    "-- Configuring incomplete, errors occurred!",
  ]);
}

export function docsError(path: string, line: number, label: string): Symptom {
  return inStep("docs", null, ({ root }) => [
    "Warning, treated as error:",
    `${root}/${path}:${line}:undefined label: '${label}'`,
  ]);
}

function signatureOf({ file, name }: Routine): string {
  return `llvm::${file.className}::${name}(llvm::Value*)`;
}

function positionOf({ file, line }: Routine, place: Place): string {
  return `${place.root}/${file.path}:${line + 20 + place.shiftOf(file)}`;
}

/** Every test has a few checks, and any fault trips one of them. */
export function checkOf({ path }: Test, which: number) {
  const word = basename(path).split("-")[which % 2] ?? "";
  return { line: 12 + which * 9, text: `${word} r${which}, r${path.length % 16}` };
}

export function mismatch(tests: Test[], which: number): Symptom {
  return inTests(tests, ({ root, random }, test) => {
    const { line, text } = checkOf(test, which);
    return [
      `${root}/${test.path}:${line}:15: error: CHECK-NEXT: expected string not found in input`,
      `; CHECK-NEXT: ${text}`,
      "              ^",
      `<stdin>:${random.between(5, 90)}:2: note: scanning from here`,
      " .cfi_startproc",
      " ^",
      "",
      "Input file: <stdin>",
      `Check file: ${root}/${test.path}`,
      "",
      "-dump-input=help explains the following input dump.",
    ];
  });
}

/** Without an assertion it is a segmentation fault. */
export function crash(tests: Test[], stack: [Routine, ...Routine[]], assertion?: string): Symptom {
  return inTests(tests, (place, test) => {
    const { tool } = test.area.component;
    const address = () => `0x000055${place.random.hex(10)}`;
    const hasLines = place.compiler === "clang";
    const frames = [
      `llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (bin/${tool}+0x1b2427f)`,
      "SignalHandler(int) Signals.cpp:0:0",
      ...(assertion ? ["abort ./stdlib/abort.c:81:7"] : []),
      ...stack.map((routine) => {
        const where = hasLines ? `${positionOf(routine, place)}:3` : `(bin/${tool}+0xb10106)`;
        return `${signatureOf(routine)} ${where}`;
      }),
      `main (bin/${tool}+0x5ce38f)`,
    ];
    const [top] = stack;
    return [
      ...(assertion
        ? [
            `${tool}: ${positionOf(top, place)}: bool ${signatureOf(top)}: Assertion \`${assertion}' failed.`,
          ]
        : []),
      "PLEASE submit a bug report to https://github.com/llvm/llvm-project/issues/ and include the crash backtrace.",
      "Stack dump:",
      `0.\tProgram arguments: ${tool} ${place.root}/${test.path}`,
      ...frames.map((frame, depth) => ` #${depth} ${address()} ${frame}`),
    ];
  });
}

export function sanitizerReport(tests: Test[], stack: [Routine, ...Routine[]]): Symptom {
  return inTests(tests, (place) => {
    const { random } = place;
    const address = `0x5020${random.hex(8)}`;
    const [top] = stack;
    return [
      "=================================================================",
      `==${random.between(999, 99_999)}==ERROR: AddressSanitizer: heap-use-after-free on address ${address} at pc 0x5555${random.hex(8)} bp 0x7fffffffe4d0 sp 0x7fffffffe4c8`,
      `READ of size 8 at ${address} thread T0`,
      ...stack.map(
        (routine, depth) =>
          `    #${depth} 0x5555${random.hex(8)} in ${signatureOf(routine)} ${positionOf(routine, place)}:9`,
      ),
      "",
      `SUMMARY: AddressSanitizer: heap-use-after-free ${positionOf(top, place)}:9 in ${signatureOf(top)}`,
    ];
  });
}

export function timeout(tests: Test[]): Symptom {
  return { ...inTests(tests, () => []), isTimeout: true };
}

/** The test's program fails and says nothing. */
export function silentExit(tests: Test[]): Symptom {
  return inTests(tests, () => []);
}

export function gpuError(tests: Test[]): Symptom {
  return inTests(tests, () => [
    `AMDGPU fatal error 1: Error in hsa_queue_create: HSA_STATUS_ERROR_OUT_OF_RESOURCES: The runtime failed to allocate the necessary resources.`,
  ]);
}

/** A test of the language bindings fails, under a tool that LLVM's own tests do not use. */
export function bindingsFailure(random: Random, { name, file }: Routine): Symptom {
  const test = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  // prettier-ignore
  const lines = random.pick([
    [`--- FAIL: Test_${name} (0.02s)`, `    ir_test.go:41: got 3 operands, want 2`, "FAIL", "FAIL\tllvm.org/bindings/go/llvm\t0.412s"],
    [`E       assert 3 == 2`, "", `tests/test_ir.py:41: AssertionError`, `FAILED tests/test_ir.py::test_${test} - assert 3 == 2`, "========= 1 failed, 212 passed in 3.12s ========="],
    [`test ir::${test} ... FAILED`, "", `thread 'ir::${test}' panicked at src/ir.rs:41:9:`, "assertion `left == right` failed", "test result: FAILED. 88 passed; 1 failed; 0 ignored"],
    [`abi-diff: ${test}: layout drifted, 24 bytes became 32`, "abi-diff: 1 of 640 entries rejected"],
  ]);
  return inStep("bindings", file.area.component.name, () => lines);
}

export function fullDisk(files: SourceFile[]): Symptom {
  return inStep("compile", null, (place) => [
    ...failedCompile(place.random.pick(files), place),
    place.compiler === "gcc"
      ? `fatal error: error writing to /tmp/cc${place.random.hex(6)}.s: No space left on device`
      : "fatal error: error in backend: IO failure on output stream: No space left on device",
  ]);
}

export function outOfMemory(files: SourceFile[]): Symptom {
  return inStep("compile", null, (place) => [
    ...failedCompile(place.random.pick(files), place),
    "c++: fatal error: Killed signal terminated program cc1plus",
    "compilation terminated.",
  ]);
}

export function unreachableHost(stage: Stage, component: string | null, url: string): Symptom {
  return inStep(stage, component, () => [
    `fatal: unable to access '${url}': Could not resolve host: ${new URL(url).host}`,
  ]);
}

export function hungStep(component: string | null): Symptom {
  const lines = [
    "command timed out: 1200 seconds without output running [b'ninja', b'check-all'], attempting to kill",
  ];
  return { ...inStep("test", component, () => lines), isFatal: true };
}
