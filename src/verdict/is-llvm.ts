import type { Change } from "./change.js";
import { componentOfPath, componentOfTest } from "./components.js";
import { LLVM, LLVM_COMPONENTS } from "../projects/llvm.js";
import type { ReportFacts } from "./scene.js";

/** Whether this is LLVM or a fork of it, which nobody should have to configure. */
export function isLlvm(repository: string | null, reports: ReportFacts[], change: Change): boolean {
  if (LLVM.repository.test(repository ?? "")) return true;
  if (reports.some(({ owner }) => owner?.toUpperCase() === "LLVM")) return true;
  if (change.files.length > 0 && repository !== null) {
    return change.files.some(({ path }) => LLVM.ownPaths.test(path));
  }
  return reports
    .flatMap(({ failures }) => failures)
    .some(
      ({ tests, location, targets, project }) =>
        tests.some((test) => componentOfTest(LLVM_COMPONENTS, test) !== null) ||
        (project === "llvm" && componentOfPath(LLVM_COMPONENTS, location?.file ?? "") !== null) ||
        targets.some((target) => /LLVM|MLIR|clang|[Ff]lang|lldb/.test(target)),
    );
}
