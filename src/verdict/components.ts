import { splitTestName } from "../history/subjects.js";
import { LLVM, LLVM_COMPONENTS } from "../projects/llvm.js";
import type { Component, ComponentMap } from "../projects/project.js";
import type { Change } from "./change.js";
import type { ReportFacts } from "./scene.js";

export type { Component, ComponentMap };

export function componentOfPath(map: ComponentMap, path: string): string | null {
  const isUnder = (folder: string) =>
    path.startsWith(folder) && (folder.endsWith("/") || (path[folder.length] ?? "/") === "/");
  return longestMatch(map, "paths", isUnder);
}

export function componentOfTest(map: ComponentMap, test: string): string | null {
  const suite = splitTestName(test).suite?.toLowerCase();
  if (suite === undefined) return null;
  const isOfFamily = (name: string) =>
    (suite[name.length] ?? "-") === "-" && suite.startsWith(name.toLowerCase());
  return longestMatch(map, "suites", isOfFamily);
}

/** Every component whose change can alter the test's result. Null if it is not on the map. */
export function componentsReaching(map: ComponentMap, test: string): Set<string> | null {
  const home = componentOfTest(map, test);
  if (home === null) return null;
  const special = (map[home]?.someTestsNeed ?? []).filter(({ tests }) => tests.test(test));
  const reaching = new Set([home, ...special.flatMap(({ needs }) => needs)]);
  for (const name in map) if (map[name]?.bootstrap) reaching.add(name);
  // A Set's iterator also visits what is added on the way.
  for (const name of reaching) for (const need of map[name]?.needs ?? []) reaching.add(need);
  return reaching;
}

function longestMatch(
  map: ComponentMap,
  list: "paths" | "suites",
  matches: (entry: string) => boolean,
): string | null {
  let best = { name: null as string | null, length: -1 };
  for (const name in map) {
    for (const entry of map[name]?.[list] ?? [])
      if (entry.length > best.length && matches(entry)) best = { name, length: entry.length };
  }
  return best.name;
}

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
