import type { Failure } from "../log/failure.js";
import { testKey } from "./test-name.js";

/** What failed: the tests, or else the build targets, named alike on every platform. */
export function subjectsOf({ tests, targets }: Pick<Failure, "tests" | "targets">): string[] {
  const subjects = tests.length > 0 ? tests.map(testKey) : targets.map(targetKey);
  return [...new Set(subjects)];
}

function targetKey(target: string): string {
  return target.replaceAll("\\", "/").replace(/\.(?:o|obj|exe)$/, "");
}
