import type { Change } from "./change.js";
import { componentOfPath, componentOfTest } from "./components.js";
import { LLVM_COMPONENTS } from "./llvm-components.js";
import type { ReportFacts } from "./scene.js";

const LLVM_REPOSITORY = /\/llvm(?:-project)?$/i;
/** Other projects have a `libc/` or an `offload/` too, but not these. */
const LLVM_TREE = /^(?:llvm|clang|clang-tools-extra|mlir|flang|lldb?|polly|compiler-rt|libcxx)\//;

/** Whether this is LLVM or a fork of it, which nobody should have to configure. */
export function isLlvm(repository: string | null, reports: ReportFacts[], change: Change): boolean {
  if (LLVM_REPOSITORY.test(repository ?? "")) return true;
  if (reports.some(({ owner }) => owner?.toUpperCase() === "LLVM")) return true;
  if (change.files.length > 0 && repository !== null) {
    return change.files.some(({ path }) => LLVM_TREE.test(path));
  }
  return reports
    .flatMap(({ failures }) => failures)
    .some(
      ({ tests, location, targets }) =>
        tests.some((test) => componentOfTest(LLVM_COMPONENTS, test) !== null) ||
        componentOfPath(LLVM_COMPONENTS, location?.file ?? "") !== null ||
        targets.some((target) => /LLVM|MLIR|clang|[Ff]lang|lldb/.test(target)),
    );
}
