const SHARD = /\/\d+\/\d+$/;

export interface TestName {
  /** Lit's suite. Null for other runners' tests. */
  suite: string | null;
  /** The name within the suite, without the configuration that lit may put in between. */
  path: string;
}

export function splitTestName(test: string): TestName {
  const parts = test.split(" :: ");
  return { suite: parts.length > 1 ? (parts[0] ?? null) : null, path: parts.at(-1) ?? test };
}

/** One name for a test on every platform and configuration, and in every shard. */
export function testKey(test: string): string {
  const { suite, path } = splitTestName(test);
  const family = suite?.split("-")[0]?.toLowerCase() ?? "";
  const name = path.replaceAll("\\", "/").replace(".exe", "").replaceAll("./", "");
  return `${family}:${name.replace(SHARD, "")}`;
}

/** A shard holds other tests from run to run, so its name does not say which one failed. */
export function isShard(test: string): boolean {
  return SHARD.test(test);
}
