// lit names a test `suite :: path`, and some suites put a configuration in between.
import type { Project } from "../../../projects/project.js";
import { repositoryPath } from "../../repository-path.js";
import { shellWord, type Draft } from "../../toolchain.js";

const SHARD = /\/\d+\/\d+$/;
/** lit marks a Google Test program by `/./` in its path, also in the names that it gives JUnit. */
const UNIT_TEST = /\/\.\/|^[^:]*(?:-[Uu]nit|Unit Tests)\b.* :: /;
const REGEX_SYNTAX = /[$()*+?[\\\]^{|}]/g;
const SCRIPT_LINES = 30;

export interface TestName {
  /** lit's suite. Null for other runners' tests. */
  suite: string | null;
  /** The name within the suite, without the configuration. */
  path: string;
}

export function splitTestName(test: string): TestName {
  const parts = test.split(" :: ");
  return { suite: parts.length > 1 ? (parts[0] ?? null) : null, path: parts.at(-1) ?? test };
}

export function isLitTest(test: string): boolean {
  return test.includes(" :: ") || test.includes("/./");
}

/** A shard holds other cases from run to run, so its name does not say which one failed. */
export function isShard(test: string): boolean {
  return isLitTest(test) && SHARD.test(test);
}

export function withoutShard(test: string): string {
  return test.replace(SHARD, "");
}

/** A unit test is named after its program, which does not tell its file. */
export function isFileOfLitTest(test: string, path: string): boolean | null {
  const { suite, path: name } = splitTestName(test);
  if (suite === null || isShard(test) || UNIT_TEST.test(test) || !/\.\w+$/.test(name)) return null;
  if (!`/${path}`.endsWith(`/${name}`)) return false;
  // A short name such as `basic.c` is that test only directly under a suite's root.
  const root = path.slice(0, -name.length);
  return name.includes("/") || root === "" || /test\w*\/$/i.test(root) ? true : null;
}

export function reproduceLitTest(
  { tests: [test = ""], section }: Draft,
  project: Project | null,
): string | null {
  const { suite, path: name } = splitTestName(test);
  if (suite === null) return null;
  const directory = project?.testDirectories.get(suite);
  if (directory) return `llvm-lit -v ${shellWord(`${directory}/${name}`)}`;

  const target = project?.checkTargets.find(([suites]) => suites.test(suite))?.[1];
  if (target)
    return `LIT_FILTER=${shellWord(withoutShard(name).replace(REGEX_SYNTAX, "\\$&"))} ninja ${target}`;

  const path = section?.log
    .texts(section.log.start + 2, section.log.start + SCRIPT_LINES)
    .flatMap((text) => text.split(/[\s'"]/))
    .find((word) => word.replaceAll("\\", "/").endsWith(`/${name}`));
  if (!path || path.startsWith("-")) return null;
  return `${project ? "llvm-lit" : "lit"} -v ${shellWord(repositoryPath(path, project))}`;
}
