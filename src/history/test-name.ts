import { isLitTest, isShard, splitTestName, withoutShard } from "../log/toolchains/lit/names.js";

export { isShard, splitTestName };

/** One name for a test on every platform and configuration, and in every shard. */
export function testKey(test: string): string {
  const { suite, path } = splitTestName(test);
  const family = suite?.split("-")[0]?.toLowerCase() ?? "";
  const name = path.replaceAll("\\", "/");
  if (!isLitTest(test)) return `:${name}`;
  return `${family}:${withoutShard(name.replace(".exe", "").replaceAll("./", ""))}`;
}
