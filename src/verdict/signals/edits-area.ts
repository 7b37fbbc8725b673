import { basename, dirname } from "node:path/posix";
import { isUtilityFile } from "../../history/generic.js";
import { splitTestName } from "../../history/subjects.js";
import {
  canReachTests,
  isBareName,
  isBuildFile,
  isInComponentOf,
  isSameFile,
  isTestPath,
  stemOf,
} from "../match-path.js";
import type { Clues } from "./read-clues.js";
import { IDENTIFIER, type Edits } from "./read-edits.js";
import { isDistinctive, wordsOf } from "./read-names.js";
import type { Link, Observation, Signal } from "./signal.js";

/** Names of folders and files that say nothing of what is in them. */
const PLAIN_WORD =
  /^(?:(?:unit)?tests?|testing|testcases|specs?|it|src|source|lib|libs|include|main|java|pkg|internal|index|mod|init|tools|utils?|common|core|base|basic|generic|misc|inputs|output|build|unit|py|js|ts|go|rs|c|cc|cpp|h|ll|com|org)$/;
const PATH = /(?<!\S)\S*(?:[\\/]|\.\w{1,4}[:(]\d)\S*/g;
const HEADER = /\.(?:h|hh|hpp|hxx|inc|inl|def|td|proto|in|y|l|pyi|d\.ts)$/;
const TEST_SUPPORT = /(?:^|\/)(?:lit\.[\w.]*cfg[\w.]*|conftest\.py|CMakeLists\.txt|[^/]+\.h)$/;

/** Weak links to files that the log does not name: those beside the failing code or under test. */
export function linkArea({ files }: Edits, clues: Clues, observation: Observation): Link[] {
  const { failing, tests, modules } = areaOf(clues);
  return files
    .filter(({ isAltered, isDocumentation }) => isAltered && !isDocumentation)
    .flatMap(({ path }) => [
      ...linkModule(path, modules, observation),
      ...linkNeighbour(path, failing, observation),
      ...tests.flatMap((test) => linkTest(path, test, observation)),
    ]);
}

function areaLink(signal: Signal, value: number, fact: string): Link[] {
  return [{ signal, measure: "test" in signal ? "tested" : "area", value, fact }];
}

/** Where a failure lies. */
interface Area {
  /** The files of the error and of the top frames. */
  failing: string[];
  tests: TestArea[];
  /** The log's names outside its paths, by their words. Files are often named after their class. */
  modules: Map<string, string>;
}

// Each suspect of a range asks for the same area.
const areasByClues = new WeakMap<Clues, Area>();

function areaOf(clues: Clues): Area {
  const area = areasByClues.get(clues) ?? findArea(clues);
  areasByClues.set(clues, area);
  return area;
}

function findArea({ mentions, tests, text }: Clues): Area {
  const failing = mentions
    .filter(({ role, file }) => (role === "error" || role === "frame") && !isUtilityFile(file))
    .slice(0, 3)
    .map(({ file }) => file);
  const names = text.replace(PATH, "").match(IDENTIFIER) ?? [];
  const modules = new Map(names.filter(isDistinctive).map((name) => [moduleKey(name), name]));
  return { failing, tests: testAreas(tests, failing), modules };
}

function moduleKey(name: string): string {
  return wordsOf(name)
    .join("")
    .replace(/unittests?$|tests$/, "test");
}

function linkModule(
  path: string,
  modules: Map<string, string>,
  { failure, components }: Observation,
): Link[] {
  const name = modules.get(moduleKey(basename(path).replace(/\..*/, "")));
  if (name === undefined || !canReachTests(path, failure.tests, components)) return [];
  const signal = { rule: "edits-named-module", path, name } as const;
  return [{ signal, measure: "file", value: isTestPath(path) ? 0.8 : 0.5, fact: `module ${name}` }];
}

function linkNeighbour(path: string, failing: string[], { failure }: Observation): Link[] {
  const directory = dirname(path);
  const stem = stemOf(basename(path));
  const failingFile = failing.find(
    (file) => stemOf(basename(file)) === stem && basename(file) !== basename(path),
  );
  if (failingFile && (HEADER.test(path) || HEADER.test(failingFile)) && !PLAIN_WORD.test(stem))
    return areaLink({ rule: "edits-companion", path, failingFile }, 1, `companion ${stem}`);

  const code = failing.find((file) => !isBareName(file));
  const isBuildError = /^(?:compile|link|configure)-error$/.test(failure.kind);
  if (code === undefined) return [];
  const isAtRoot = directory === ".";
  if (isBuildError && isBuildFile(path) && (isAtRoot || `/${code}`.includes(`/${directory}/`))) {
    const signal = { rule: "edits-build-file", path, failingFile: code } as const;
    return areaLink(signal, isAtRoot ? 0.6 : 1, `build ${path}`);
  }
  // To share a top-level folder says nothing, and neither does another test in the same folder.
  if (isBareName(directory) || (isTestPath(path) && !isBuildError)) return [];
  if (!isSameFile(code, `${directory}/${basename(code)}`)) return [];
  return areaLink({ rule: "edits-directory", path, directory }, 0.6, `directory ${directory}`);
}

interface TestArea {
  test: string;
  directory: string;
  /** The telling names of its folders, outermost first, each as its words. */
  folders: string[];
  stem: string;
  /** Its file's or class's name, without `test`: `area` for `area_test.cpp`. */
  subjects: string[];
}

function testAreas(tests: string[], failing: string[]): TestArea[] {
  // A lit test's name is its path already. Other runners may show the path only with the error.
  const lacksPath = tests.some((test) => splitTestName(test).suite === null);
  const testFiles = lacksPath ? failing.filter(isTestPath) : [];
  const areas = [...tests, ...testFiles].map((test): TestArea => {
    const [path = ""] = splitTestName(test).path.split(/::| /);
    const directory = dirname(path);
    // The folders above a test tree are the checkout's, and say nothing of the test.
    const inTree = directory.replace(/^.*(?:^|\/)(?:unit)?tests?(?:\/|$)/, "");
    return {
      test,
      directory,
      folders: /^(?:\/|\w:)/.test(inTree) ? [] : tellingNames(inTree.split("/")),
      stem: stemOf(basename(path)),
      subjects: tellingNames(
        basename(path)
          .split(".")
          .slice(0, -1)
          .concat(stemOf(basename(path))),
      ),
    };
  });
  const byDirectory = new Map(areas.map((area) => [area.directory, area]));
  return [...new Set([...areas.slice(0, 10), ...byDirectory.values()])];
}

/** Each name as its words between spaces, so that one can be looked for in another. */
function tellingNames(names: string[]): string[] {
  return names
    .map((name) => wordsOf(name).filter((word) => !PLAIN_WORD.test(word)))
    .filter((words) => words.join("").length > 1)
    .map((words) => ` ${words.join(" ")} `);
}

/** `Sema` is tested in `SemaCXX`, `Parse` in `Parser`, and `SemaOpenMP.cpp` in `OpenMP`. */
function isAlike(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  if (long.includes(short) || long.replaceAll(" ", "") === short.replaceAll(" ", "")) return true;
  return short.length > 6 && long.length - short.length <= 2 && long.startsWith(short.trimEnd());
}

function linkTest(path: string, area: TestArea, { components }: Observation): Link[] {
  const { test, folders, subjects } = area;
  if (!canReachTests(path, [test], components)) return [];
  const isAtHome = isInComponentOf(test, path, components);
  if (isTestPath(path)) {
    const signal = { rule: "edits-test-support", path, test } as const;
    return isAtHome && supportsTest(path, area) ? areaLink(signal, 0.8, `support ${path}`) : [];
  }
  const directory = dirname(path);
  const codeFolders = tellingNames(directory.split("/").slice(path.includes("/lib/") ? 1 : 0));
  const [name] = tellingNames([basename(path).replace(/\..*/, "")]);
  const innermost = folders.at(-1);
  const link = (value: number, fact: string) =>
    areaLink({ rule: "edits-tested-code", path, test }, value, `tested ${fact}`);

  // `clang/test/CodeGen` does not test `llvm/lib/CodeGen`, but its `X86` tests the X86 back end.
  if (innermost && (isAtHome || folders.length > 1)) {
    if (isAtHome && name && isAlike(name, innermost)) return link(1, path);
    if (codeFolders.some((folder) => isAlike(folder, innermost))) return link(0.8, innermost);
  }
  if (!isAtHome) return [];
  if (name && subjects.some((subject) => isAlike(subject, name))) return link(1, path);
  const home = codeFolders.at(-1);
  if (home && subjects.some((subject) => subject.includes(home))) return link(0.6, home);
  return home && folders.some((folder) => isAlike(folder, home)) ? link(0.5, home) : [];
}

/** Its expected output, its inputs, or the configuration of its folder. */
function supportsTest(path: string, { directory, stem }: TestArea): boolean {
  const folder = dirname(path).replace(
    /\/(?:Inputs|testdata|fixtures|__snapshots__)(?:\/.*)?$/,
    "",
  );
  const isShared = folder !== dirname(path) || TEST_SUPPORT.test(path);
  const inTree = folder.replace(/^.*(?:^|\/)(?:unit)?tests?(?:\/|$)/, "");
  const isBeside = `/${folder}`.endsWith(`/${directory}`) || directory.endsWith(`/${folder}`);
  const isAbove = inTree === "" || `/${directory}/`.includes(`/${inTree}/`);
  return isShared ? isBeside || isAbove : isBeside && stemOf(basename(path)) === stem;
}
