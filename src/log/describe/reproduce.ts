import { repositoryPath } from "../repository-path.js";
import type { Draft } from "../select/draft.js";

const TEST_DIRECTORIES: Record<string, string> = {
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
};
/** Suites that lit can only find through the build tree. */
const CHECK_TARGETS: readonly (readonly [RegExp, string])[] = [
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
];
const SHELL_SAFE = /^[\w@%+=:,./-]+$/;
const SHARD = /\/\d+\/\d+$/;
const REGEX_SYNTAX = /[$()*+?[\\\]^{|}]/g;

export function reproduce({ tests: [test], targets: [target], section }: Draft): string | null {
  if (!test?.includes(" :: "))
    return target && !target.startsWith("-") ? `ninja ${quote(target)}` : null;
  const suite = test.slice(0, test.indexOf(" :: "));
  const name = test.slice(test.lastIndexOf(" :: ") + 4);
  const directory = Object.hasOwn(TEST_DIRECTORIES, suite) ? TEST_DIRECTORIES[suite] : undefined;
  if (directory) return `llvm-lit -v ${quote(`${directory}/${name}`)}`;

  const check = CHECK_TARGETS.find(([suites]) => suites.test(suite))?.[1];
  if (check)
    return `LIT_FILTER=${quote(name.replace(SHARD, "").replace(REGEX_SYNTAX, "\\$&"))} ninja ${check}`;

  const words = section?.log
    .texts(section.log.start + 2, section.log.start + 30)
    .flatMap((text) => text.split(/[\s'"]/));
  const path = words?.find((word) => word.replaceAll("\\", "/").endsWith(`/${name}`));
  return path && !path.startsWith("-") ? `llvm-lit -v ${quote(repositoryPath(path))}` : null;
}

function quote(word: string): string {
  return SHELL_SAFE.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
