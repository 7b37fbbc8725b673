import { splitTestName } from "../history/test-name.js";
import type { Component, ComponentMap } from "../projects/project.js";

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
  const bootstrap = Object.keys(map).filter((name) => map[name]?.bootstrap);
  const reaching = new Set([home, ...special.flatMap(({ needs }) => needs), ...bootstrap]);
  // A Set's iterator also visits what is added on the way.
  for (const name of reaching) map[name]?.needs.forEach((need) => reaching.add(need));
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
