import { LRUCache } from "lru-cache";
import type { Failure } from "../log/failure.js";
import { isLitTest, isShard, splitTestName, withoutShard } from "../log/toolchains/lit/names.js";

/** What failed: the tests, or else the build targets, named alike on every platform. */
export function subjectsOf({ tests, targets }: Pick<Failure, "tests" | "targets">): string[] {
  const subjects = tests.length > 0 ? tests.map(testKey) : targets.map(targetKey);
  return [...new Set(subjects)];
}

/** lit runs all the tests of a suite, however many of them fail. */
export function areOfOneSuite(one: Pick<Failure, "tests">, other: Pick<Failure, "tests">): boolean {
  const suites = [...one.tests, ...other.tests].map((test) => splitTestName(test).suite);
  return one.tests.length * other.tests.length > 0 && suites.every((it) => it && it === suites[0]);
}

function targetKey(target: string): string {
  return target.replaceAll("\\", "/").replace(/\.(?:o|obj|exe)$/, "");
}

export { isShard, splitTestName };

// While many builders are red, each verdict compares the same few tests in hundreds of builds.
const testKeys = new LRUCache<string, string>({ max: 1000, memoMethod: makeTestKey });

/** One name for a test on every platform and configuration, and in every shard. */
export function testKey(test: string): string {
  // A name is a slice of its log and would keep all of it in memory, so the cache gets a copy.
  return testKeys.get(test) ?? testKeys.memo(structuredClone(test));
}

function makeTestKey(test: string): string {
  const { suite, path } = splitTestName(test);
  const family = suite?.split("-")[0]?.toLowerCase() ?? "";
  const name = path.replaceAll("\\", "/");
  if (!isLitTest(test)) return `:${name}`;
  return `${family}:${withoutShard(name.replace(".exe", "").replaceAll("./", ""))}`;
}
