import { splitTestName } from "../history/test-name.js";
import type { Component, ComponentMap } from "../projects/project.js";

export type { Component, ComponentMap };

export function componentOfPath(map: ComponentMap, path: string): string | null {
  return longestMatch(map, ({ paths }) =>
    paths.filter((prefix) => `${path}/`.startsWith(prefix.replace(/\/?$/, "/"))),
  );
}

export function componentOfTest(map: ComponentMap, test: string): string | null {
  const suite = splitTestName(test).suite?.toLowerCase();
  if (suite === undefined) return null;
  return longestMatch(map, ({ suites }) =>
    suites.filter((name) => `${suite}-`.startsWith(`${name.toLowerCase()}-`)),
  );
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

function longestMatch(map: ComponentMap, matches: (component: Component) => string[]) {
  const found = Object.entries(map).flatMap(([name, component]) =>
    matches(component).map(({ length }) => ({ name, length })),
  );
  return found.sort((a, b) => b.length - a.length)[0]?.name ?? null;
}
