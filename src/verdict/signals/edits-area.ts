import { basename, dirname, extname } from "node:path/posix";
import { componentOfPath } from "../components.js";
import {
  canReachTests,
  isBareName,
  isBuildFile,
  isInComponentOf,
  isObjectFile,
  isSameFile,
  isTestPath,
  stemOf,
} from "../match-path.js";
import { isPlainWord, moduleKey, tellingNames, type TestArea } from "./read-area.js";
import type { Clues } from "./read-clues.js";
import { alteredFiles, type Edits } from "./read-edits.js";
import { wordsOf } from "./read-names.js";
import type { Link, Observation, Signal } from "./signal.js";

const HEADER = /\.(?:h|hh|hpp|hxx|inc|inl|def|td|proto|in|y|l|pyi|d\.ts)$/;
const TEST_SUPPORT = /(?:^|\/)(?:lit\.[\w.]*cfg[\w.]*|conftest\.py|CMakeLists\.txt|[^/]+\.h)$/;

/** Weak links to files that the log does not name: those beside the failing code or under test. */
export function linkArea(edits: Edits, clues: Clues, observation: Observation): Link[] {
  const { failing, tests, modules } = clues.area;
  return alteredFiles(edits).flatMap(({ path }) => [
    ...linkModule(path, modules, observation),
    ...linkNeighbour(path, failing, observation),
    ...tests.flatMap((test) => linkTest(path, test, observation)),
  ]);
}

function areaLink(signal: Signal, value: number, fact: string): Link[] {
  return [{ signal, measure: "test" in signal ? "tested" : "area", value, fact }];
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

function linkNeighbour(path: string, failing: string[], observation: Observation): Link[] {
  const { failure, components } = observation;
  const directory = dirname(path);
  const stem = stemOf(basename(path));
  const failingFile = failing.find(
    (file) => stemOf(basename(file)) === stem && basename(file) !== basename(path),
  );
  if (failingFile && (HEADER.test(path) || HEADER.test(failingFile)) && !isPlainWord(stem))
    return areaLink({ rule: "edits-companion", path, failingFile }, 1, `companion ${stem}`);

  const code = failing.find((file) => !isBareName(file));
  const isBuildError = /^(?:compile|link|configure)-error$/.test(failure.kind);
  if (code === undefined) return [];
  // An object says too little of its source to link the build files of the whole repository.
  const isAtRoot = directory === "." && !isObjectFile(code);
  if (isBuildError && isBuildFile(path) && (isAtRoot || `/${code}`.includes(`/${directory}/`))) {
    const signal = { rule: "edits-build-file", path, failingFile: code } as const;
    return areaLink(signal, isAtRoot ? 0.6 : 1, `build ${path}`);
  }
  // To share a top-level folder says nothing, and neither does another test in the same folder.
  if (isBareName(directory) || (isTestPath(path) && !isBuildError)) return [];
  if (!isSameFile(code, `${directory}/${basename(code)}`)) return [];
  // The files of another build system may mirror the tree, as `llvm/utils/gn/secondary` does.
  const home = componentOfPath(components, code);
  if (home !== null && home !== componentOfPath(components, path)) return [];
  return areaLink({ rule: "edits-directory", path, directory }, 0.6, `directory ${directory}`);
}

/** `Sema` is tested in `SemaCXX`, `Parse` in `Parser`, and `SemaOpenMP.cpp` in `OpenMP`. */
function isAlike(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  if (long.includes(short) || long.replaceAll(" ", "") === short.replaceAll(" ", "")) return true;
  return short.length > 6 && long.length - short.length <= 2 && long.startsWith(short.trimEnd());
}

function linkTest(path: string, area: TestArea, { components }: Observation): Link[] {
  const { test, folders, subjects, family } = area;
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

  // `Sema/SemaInit.cpp` is no closer to `test/Sema` than the other files of its folder are.
  const isOwn = (folder: string) =>
    codeFolders.some((each) => each === folder || (folder !== name && isAlike(each, folder)));
  // An outermost folder such as `Transforms` holds too much to link anything below it.
  const inner = folders.length > 1 ? folders.slice(1) : folders;
  const namesakes = [...subjects, ...inner.filter((folder) => !isOwn(folder))];
  if (isAtHome && name && namesakes.some((each) => isAlike(each, name))) return link(1, path);
  // `clang/test/CodeGen` does not test `llvm/lib/CodeGen`, but its `X86` tests the X86 back end.
  if (innermost && (isAtHome || folders.length > 1)) {
    if (codeFolders.some((folder) => isAlike(folder, innermost))) return link(0.8, innermost);
  }
  // The compiler's half of a sanitizer is in a file that is named after its suite.
  if (wordsOf(family).length > 1 && stemOf(basename(path)) === family.toLowerCase())
    return link(0.8, path);
  if (!isAtHome) return [];
  const known = area.code.find((folder) => `/${path}`.includes(`/${folder}/`));
  if (known) return link(0.8, known);
  const shared = inner.find((folder) => codeFolders.slice(1).includes(folder));
  if (shared) return link(0.8, shared);
  const home = codeFolders.at(-1);
  if (home && subjects.some((subject) => subject.includes(home))) return link(0.6, home);
  return home && folders.some((folder) => isAlike(folder, home)) ? link(0.5, home) : [];
}

/** Its expected output, its inputs, or the configuration of its folder. */
function supportsTest(path: string, { directory, name }: TestArea): boolean {
  const folder = dirname(path).replace(
    /\/(?:Inputs|testdata|fixtures|__snapshots__)(?:\/.*)?$/,
    "",
  );
  const isShared = folder !== dirname(path) || TEST_SUPPORT.test(path);
  const inTree = folder.replace(/^.*(?:^|\/)(?:unit)?tests?(?:\/|$)/, "");
  const isBeside = `/${folder}`.endsWith(`/${directory}`) || directory.endsWith(`/${folder}`);
  const isAbove = inTree === "" || `/${directory}/`.includes(`/${inTree}/`);
  return isShared ? isBeside || isAbove : isBeside && isNamedAfter(basename(path), name);
}

/** `add.expected` and `add.ll.out` go with `add.ll`, but `add.wide.ll` is another test. */
function isNamedAfter(file: string, test: string): boolean {
  return stemOf(file) === stemOf(test) && extname(file) !== extname(test);
}
