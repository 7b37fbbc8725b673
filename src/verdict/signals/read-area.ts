import { basename, dirname, extname } from "node:path/posix";
import { isUtilityFile } from "../../history/generic.js";
import { splitTestName } from "../../history/subjects.js";
import { PROJECTS } from "../../projects/index.js";
import { isTestPath, stemOf } from "../match-path.js";
import { IDENTIFIER } from "./read-edits.js";
import { isDistinctive, wordsOf } from "./read-names.js";

/** Where a failure lies. */
export interface Area {
  /** The files of the error and of the top frames. */
  failing: string[];
  tests: TestArea[];
  /** The log's names outside its paths, by their words. Files are often named after their class. */
  modules: Map<string, string>;
}

export interface TestArea {
  test: string;
  directory: string;
  /** The telling names of its folders, outermost first, each as its words. */
  folders: string[];
  /** The folders of code that its project says it tests. */
  code: readonly string[];
  /** Its lit suite without the configuration: `ThreadSanitizer` for `ThreadSanitizer-x86_64`. */
  family: string;
  /** Of its file. */
  name: string;
  /** Its file's or class's name, without `test`: `area` for `area_test.cpp`. */
  subjects: string[];
}

/** Names of folders and files that say nothing of what is in them. */
const PLAIN_WORD =
  /^(?:(?:unit)?tests?|testing|testcases|specs?|it|src|source|lib|libs|include|main|java|pkg|internal|index|mod|init|tools|utils?|common|core|base|basic|generic|misc|inputs|output|build|unit|py|js|ts|go|rs|c|cc|cpp|h|ll|com|org)$/;
const PATH = /(?<!\S)\S*(?:[\\/]|\.\w{1,4}[:(]\d)\S*/g;

/** `places` are the files of the error and of the top frames. */
export function readArea(places: string[], tests: string[], text: string): Area {
  const failing = places.filter((file) => !isUtilityFile(file)).slice(0, 3);
  const names = text.replace(PATH, "").match(IDENTIFIER) ?? [];
  const modules = new Map(names.filter(isDistinctive).map((name) => [moduleKey(name), name]));
  return { failing, tests: testAreas(tests, failing), modules };
}

export function moduleKey(name: string): string {
  return wordsOf(name)
    .join("")
    .replace(/unittests?$|tests$/, "test");
}

function testAreas(tests: string[], failing: string[]): TestArea[] {
  // A lit test's name is its path already. Other runners may show the path only with the error.
  const lacksPath = tests.some((test) => splitTestName(test).suite === null);
  const testFiles = lacksPath ? failing.filter(isTestPath) : [];
  const areas = [...tests, ...testFiles].map((test): TestArea => {
    const { suite, path: name } = splitTestName(test);
    const [path = ""] = name.split(/::|:? /);
    const family = suite?.split("-")[0] ?? "";
    const [top, inner] = path.split("/");
    const parts = ["", `/${inner}`, `/*${extname(path)}`];
    const keys = [family, ...parts.map((part) => `${suite} :: ${top}${part}`)];
    const directory = dirname(path);
    // The folders above a test tree are the checkout's, and say nothing of the test.
    const inTree = directory.replace(/^.*(?:^|\/)(?:unit)?tests?(?:\/|$)/, "");
    return {
      test,
      directory,
      folders: /^(?:\/|\w:)/.test(inTree) ? [] : tellingNames(inTree.split("/")),
      code: PROJECTS.flatMap(({ testedCode }) => keys.flatMap((key) => testedCode?.get(key) ?? [])),
      family,
      name: basename(path),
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
export function tellingNames(names: string[]): string[] {
  return names
    .map((name) => wordsOf(name).filter((word) => !isPlainWord(word)))
    .filter((words) => words.join("").length > 1)
    .map((words) => ` ${words.join(" ")} `);
}

export function isPlainWord(word: string): boolean {
  return PLAIN_WORD.test(word);
}
