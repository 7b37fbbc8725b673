import { posix } from "node:path";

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

/** Each matches up to the repository's root. The first is the surest. */
const ROOTS = [
  new RegExp(
    `^(?:.*/)?(?:llvm-project[^/]*|llvm[.-]src)/(?=(?:${COMPONENT}|runtimes|cmake|utils)/)`,
  ),
  // A build tree has the same folders under `tools/` and `projects/`.
  new RegExp(
    `(?:^|/)(?<!(?:^|/)(?:tools|projects|include|lib|runtimes-bins)/)(?=${COMPONENT}/${COMPONENT_FOLDER}(?:/|$))`,
  ),
  /(?:^|\/)(?:build|cpython[^/]*)\/(?=(?:Lib|Modules|Objects|Python|Parser|Include|Programs|Tools|PC|Doc)\/)/,
];
const LEADING_DOTS = /^(?:\.\.?\/)+/;

/** Relative to the repository where its root can be recognised, else the normalised path whole. */
export function repositoryPath(path: string): string {
  const normal = posix.normalize(path.replaceAll("\\", "/")).replace(LEADING_DOTS, "");
  for (const root of ROOTS) {
    const match = root.exec(normal);
    if (match) return normal.slice(match.index + match[0].length);
  }
  return normal;
}
