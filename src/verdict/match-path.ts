import { basename, normalize } from "node:path/posix";
import { splitTestName } from "../history/subjects.js";
import {
  componentOfPath,
  componentOfTest,
  componentsReaching,
  type ComponentMap,
} from "./components.js";

const ABSOLUTE = /^(?:\/|[a-z]:\/)/i;
/** A root that somebody left out: `...`, `[..]`, `<snip>` or `${ROOT}`. */
const ELIDED = /^.*(?:(?:\.{3}|…)\]?\/?|(?:\.\]|[>})])\/)|^\]\//;
const SYSTEM_FILE =
  /^\/(?:usr\/(?:local\/)?(?:include|lib|go)|Applications|Library|rustc)|\/Program Files|(?:^|\/)(?:node_modules|\.cargo\/registry|pkg\/mod)\/|^node:|^internal\/(?:modules|process)\//;
const TEST_PATH =
  /(?:^|\/)(?:(?:unit)?test(?:s|ing|suite|data)?|__tests__|spec)\/|(?:^|\/)test_[^/]+$|[._-](?:unit)?(?:tests?|spec)\.\w+$/i;
const BUILD_FILE =
  /(?:^|\/)(?:CMakeLists\.txt|(?:GNU)?[Mm]akefile[\w.]*|meson\.build|BUILD(?:\.\w+)?|Kbuild|Kconfig|Cargo\.toml|go\.mod|pom\.xml|package\.json|tsconfig\.json|pyproject\.toml|setup\.py|configure\.ac)$|\.(?:cmake|mk|gni|gypi?|bzl|gradle|csproj|vcxproj)$/;
const COMMON_NAME = /(?:^|\/)(?:index|__init__|mod|lib|main|utils?|config)\.\w+$/;

export function isBareName(file: string): boolean {
  return !file.includes("/");
}

export function isTestPath(path: string): boolean {
  return TEST_PATH.test(path);
}

export function isObjectFile(path: string): boolean {
  return /\.(?:o|obj|lo|ko|pyc|class)$/.test(path);
}

export function isBuildFile(path: string): boolean {
  return BUILD_FILE.test(path);
}

/** Many folders of one repository hold a file of this name. */
export function hasCommonName(path: string): boolean {
  return isBuildFile(path) || COMMON_NAME.test(path);
}

/** Whether a path from a log is in a compiler's or a package manager's folder. */
export function isSystemFile(logged: string): boolean {
  return SYSTEM_FILE.test(logged);
}

/** A file's name up to its first dot, in lower case: `foo.h`, `Foo.cpp` and `foo.cpp.o` share it. */
export function stemOf(name: string): string {
  return name.replace(/(?<=.)\..*/, "").toLowerCase();
}

/** With forward slashes, and without the dots of `../` or of a part that somebody left out. */
export function normalizePath(logged: string): string {
  const slashed = logged.replaceAll("\\", "/").replace(ELIDED, "");
  return normalize(slashed).replace(/^(?:\.\.?\/)+/, "");
}

/**
 * How a path from a log compares with a path of the repository.
 *
 * - `same`: one ends with the other, whatever root the builder used.
 * - `namesake`: the names agree, and the log shows too little of the directory to tell.
 * - `elsewhere`: the names agree, and the directories do not.
 */
export function comparePaths(
  logged: string,
  path: string,
): "same" | "namesake" | "elsewhere" | "different" {
  if (logged === path) return "same";
  // Windows tools print paths in any letter case.
  const [tail, whole] = [logged.toLowerCase().replace(/^(?:\.\.?\/)+/, ""), path.toLowerCase()];
  if (basename(tail) !== basename(whole) || isSystemFile(logged)) return "different";
  if (tail === whole) return "same";
  if (isBareName(tail)) return "namesake";
  if (!ABSOLUTE.test(tail) && whole.endsWith(`/${tail}`)) return "same";
  if (!tail.endsWith(`/${whole}`)) return "elsewhere";
  if (!isBareName(whole)) return "same";
  // Any deeper file of that name ends like the one at the repository's root.
  if (!ABSOLUTE.test(tail)) return "elsewhere";
  return hasCommonName(path) ? "namesake" : "same";
}

/** Whether a path from a log names a path of the repository. A bare name proves too little. */
export function isSameFile(logged: string, path: string): boolean {
  return comparePaths(logged, path) === "same";
}

/** Whether a path of the repository is the file that defines a test. */
export function isFileOfTest(test: string, path: string, map: ComponentMap): boolean {
  const { suite, path: name } = splitTestName(test);
  if (suite === null) {
    // Other runners name a test by its file, or by its module or class.
    const [file = ""] = name.split(/::|:? /);
    if (/\.\w+$/.test(file) && `/${path}`.endsWith(`/${file}`)) return true;
    const stem = basename(path).replace(/\.\w+$/, "");
    return /^test_|[a-z_]_?(?:Tests?|_tests?|Spec)$/.test(stem) && name.split(/\W+/).includes(stem);
  }
  if (!`/${path}`.endsWith(`/${name}`) || !isInComponentOf(test, path, map)) return false;
  // A short name such as `basic.c` is that test only directly under a suite's root.
  const root = path.slice(0, -name.length);
  return !isBareName(name) || root === "" || /test\w*\/$/i.test(root);
}

/** False only where the map shows no way from the path to any of the tests. */
export function canReachTests(path: string, tests: string[], map: ComponentMap): boolean {
  const component = componentOfPath(map, path);
  if (component === null || tests.length === 0) return true;
  return tests.some((test) => componentsReaching(map, test)?.has(component) ?? true);
}

/** False only where the map puts the two in different components. */
export function isInComponentOf(test: string, path: string, map: ComponentMap): boolean {
  const [home, owner] = [componentOfTest(map, test), componentOfPath(map, path)];
  return home === null || owner === null || home === owner;
}
