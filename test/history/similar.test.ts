import { decide } from "../../src/decide/decide.js";
import { readReport } from "../../src/decide/read-report.js";
import { toResult } from "../../src/decide/result.js";
import { featuresOf } from "../../src/history/features.js";
import { rankRelated } from "../../src/history/rank-related.js";
import { litFailure, LOGS } from "../support/sample-logs.js";
import { replay } from "../verdict/replay.js";

async function similarToLast(...story) {
  const { similar } = toResult(decide((await replay(story)).at(-1)));
  return similar.map(({ number, match, reason }) => `${match} ${number}, ${reason.slice(12)}`);
}

test("an entry says what matched, how often, where, and how it ended", async () => {
  expect(
    await similarToLast({ log: ["assertion", "assertion"], reverted: 1.5 }, { log: "assertion" }),
  ).toEqual([
    "same 1, the same failure, 2 times, on `builder-0` (`worker-1`) and `builder-1` (`worker-1`); reverted in PR 101.",
  ]);
});

test("a revert resolves only the incident that began on its pull request", async () => {
  const similar = await similarToLast(
    { log: "assertion" },
    { log: "assertion", reverted: 2.5 },
    { log: "assertion" },
  );
  expect(similar).toHaveLength(2);
  expect(similar.join()).not.toContain("reverted");
});

test("the same failure comes before a related one, and an unrelated one not at all", async () => {
  const story = ["assertion", "sanitizer", "link error", "assertion"].map((log) => ({ log }));
  expect(await similarToLast(...story)).toEqual([
    expect.stringMatching(/^same 1/),
    expect.stringMatching(/^related 2, the same test `Transforms\/GVN\/leader.ll`/),
  ]);
});

test("a thread is not said to share a test that its incident hit elsewhere", async () => {
  const story = ["assertion", "assertion elsewhere", "exit code"].map((log) => ({ log }));
  expect(await similarToLast(...story)).toEqual([
    expect.stringMatching(/^related 1, the same test/),
  ]);
});

test("generic text is at most related", async () => {
  expect(await similarToLast({ log: "step timeout" }, { log: "step timeout" })).toEqual([]);
  expect(await similarToLast({ log: "bare cast" }, { log: "bare cast" })).toEqual([
    expect.stringMatching(/^related 1/),
  ]);
});

test("two full disks are one incident only on one worker", async () => {
  const story = ["one", "other", "one"].map((worker) => ({ log: "full disk", worker }));
  expect(await similarToLast(...story)).toEqual([
    expect.stringMatching(/^same 1/),
    expect.stringMatching(/^related 2/),
  ]);
});

test("a later sighting is no history, and five threads are the most", async () => {
  expect(await similarToLast({ log: "assertion", day: 9 }, { log: "assertion", day: 2 })).toEqual(
    [],
  );
  expect(await similarToLast(...Array(8).fill({ log: "assertion" }))).toHaveLength(5);
});

describe("features", () => {
  const keysOf = (log) => featuresOf(readReport(log).failures[0]).map(({ key }) => key);

  test("an excerpt that names its test only in a command shares that test", () => {
    const excerpt = `# executed command: /b/bin/lli /b/llvm-project/llvm/test/JIT/weak.ll
# .---command stderr------------
# | LLVM ERROR: a weak reference was resolved twice
# \`-----------------------------
# error: command failed with exit status: -6`;
    expect(keysOf(excerpt)).toContain("test JIT/weak.ll");
    expect(keysOf(litFailure("LLVM :: JIT/weak.ll", ""))).toContain("test JIT/weak.ll");
  });

  test("an object that does not build stands for its source file", () => {
    const withoutPlace = LOGS["compile error"].replace(/\S+:88:12: /, "");
    expect(keysOf(withoutPlace)).toContain("file Verifier.cpp");
  });

  test("a rare feature counts, and a common one does not", () => {
    const feature = (key) => ({ aspect: "symbol", key, label: key, weight: 1.2 });
    const common = { key: feature("common"), holders: [...Array(20).keys()] };
    const ranked = rankRelated([common, { key: feature("rare"), holders: [99] }], []);
    expect(ranked.map(({ incident }) => incident)).toEqual([99]);
  });
});
