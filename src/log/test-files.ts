import type { Failure } from "./failure.js";
import { TOOLCHAINS } from "./toolchains/index.js";

/**
 * Whether a path of the repository is the file that defines one of a failure's tests. Null means
 * that the test's file is unknown, so that any path may be it.
 */
export function isFileOfTest(
  { testFiles = [] }: Pick<Failure, "testFiles">,
  test: string,
  path: string,
): boolean | null {
  const logged = testFiles.filter((entry) => entry.test === test);
  if (logged.length > 0) return logged.some(({ file }) => mayBeSameFile(file, path));
  for (const toolchain of TOOLCHAINS) {
    const answer = toolchain.isFileOfTest?.(test, path) ?? null;
    if (answer !== null) return answer;
  }
  return null;
}

/** A runner prints a path from its own directory, which may lie above or below the repository's. */
function mayBeSameFile(logged: string, path: string): boolean {
  const [a, b] = [`/${logged.toLowerCase()}`, `/${path.toLowerCase()}`];
  return a.endsWith(b) || b.endsWith(a);
}
