import { splitTestName } from "../history/test-name.js";
import { componentOfPath, componentOfTest, type ComponentMap } from "./components.js";

const ABSOLUTE = /^(?:\/|[a-z]:\/)/i;
const SYSTEM_FILE = /^\/(?:usr\/(?:local\/)?(?:include|lib)|Applications|Library)|\/Program Files/;
const TEST_DIRECTORY = /(?:^|\/)(?:unit)?test(?:s|ing|suite)?\//i;
const PYTHON_MODULE = /\btest_\w+/g;

export function isBareName(file: string): boolean {
  return !file.includes("/");
}

export function isTestPath(path: string): boolean {
  return TEST_DIRECTORY.test(path);
}

/** Whether a path from a log names a path of the repository. A bare name proves too little. */
export function isSameFile(logged: string, path: string): boolean {
  if (logged === path) return true;
  if (isBareName(logged) || SYSTEM_FILE.test(logged)) return false;
  // Windows tools print paths in any letter case.
  const [tail, whole] = [logged.toLowerCase().replace(/^(?:\.\.?\/)+/, ""), path.toLowerCase()];
  if (!ABSOLUTE.test(logged))
    return whole === tail || (!isBareName(tail) && whole.endsWith(`/${tail}`));
  return tail.endsWith(`/${whole}`);
}

/** Whether a path of the repository is the file that defines a test. */
export function isFileOfTest(test: string, path: string, map: ComponentMap): boolean {
  const { suite, path: name } = splitTestName(test);
  if (suite === null) {
    const modules = name.match(PYTHON_MODULE) ?? [];
    return modules.some((module) => `/${path}`.endsWith(`/${module}.py`));
  }
  if (!`/${path}`.endsWith(`/${name}`) || !isInComponentOf(test, path, map)) return false;
  // A short name such as `basic.c` is that test only directly under a suite's root.
  const root = path.slice(0, -name.length);
  return !isBareName(name) || root === "" || /test\w*\/$/i.test(root);
}

/** False only where the map puts the two in different components. */
export function isInComponentOf(test: string, path: string, map: ComponentMap): boolean {
  const [home, owner] = [componentOfTest(map, test), componentOfPath(map, path)];
  return home === null || owner === null || home === owner;
}
