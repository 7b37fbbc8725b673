import { anchorTo } from "../../../src/history/mark.js";
import { findBuild, saveBuild } from "../../../src/store/builds.js";
import * as commands from "../../../src/store/commands.js";
import { marksOnIncidents, marksOnThread, saveMark, undoMark } from "../../../src/store/marks.js";
import { outcomesOf, saveMergeCommit, saveOutcome } from "../../../src/store/outcomes.js";
import { findMendedSuspects, saveSuspects } from "../../../src/store/suspects.js";
import { compileError, NOW } from "../sample-store.js";

const SHA = "9f2c4e6a8b0d1f3e5a7c9b1d3f5e7a9c1b3d5f7e";

export const mark = (rest) => ({
  key: "comment 50",
  kind: "flaky",
  number: 1,
  author: "a-maintainer",
  note: null,
  at: NOW,
  url: "",
  anchor: null,
  worker: null,
  other: null,
  ...rest,
});
export const outcome = (rest) => ({
  kind: "reverted",
  number: null,
  commit: null,
  at: NOW,
  byNumber: 2,
  byCommit: null,
  url: "",
  ...rest,
});
export const build = (url, logs = []) => ({
  url,
  round: 1,
  header: { builder: "builder-1", worker: null, step: 7, stepName: "test" },
  logs,
  facts: { revision: SHA, logsComplete: true, before: [], after: [] },
});

export function factsContract(store) {
  let db, id, thread, failure;
  beforeEach(async () => {
    const recorded = await store.report(1, compileError("Width"));
    [db, id, thread] = [store.db, store.repository.id, recorded.thread];
    [failure] = recorded.reading.failures;
  });

  test("a mark is stored once, and found by its incident until it is undone", async () => {
    const flaky = mark({ anchor: anchorTo("comment 1", failure) });
    expect([await saveMark(db, id, flaky), await saveMark(db, id, flaky)]).toEqual([true, false]);
    expect(await marksOnIncidents(db, id, [failure.fingerprint])).toMatchObject([flaky]);
    await undoMark(db, id, flaky.key, "comment 51");
    expect(await marksOnIncidents(db, id, [failure.fingerprint])).toEqual([]);
  });

  test("a mark on a worker is found from any thread", async () => {
    await saveMark(db, id, mark({ kind: "worker", worker: "rack-1" }));
    expect(await marksOnThread(db, id, 9, ["rack-1"])).toHaveLength(1);
    expect(await marksOnThread(db, id, 9, ["rack-2"])).toEqual([]);
  });

  test("an outcome that names a short commit finds its thread, heard of before or after", async () => {
    expect(await saveOutcome(db, id, outcome({ commit: SHA.slice(0, 9) }))).toBeNull();
    await saveMergeCommit(db, thread, SHA);
    expect(await saveOutcome(db, id, outcome({ kind: "fixed", commit: SHA.slice(0, 7) }))).toBe(1);
    const kinds = (await outcomesOf(db, id, [1])).get(1).map(({ kind }) => kind);
    expect(kinds.sort()).toEqual(["fixed", "reverted"]);
  });

  test("commands wait in the order said, and a redelivered one does not return", async () => {
    const say = (id) => {
      const comment = { id, author: "A-Maintainer", url: "", body: "/triage", at: NOW };
      return commands.saveCommand(db, thread, comment, NOW);
    };
    for (const id of [2 ** 40 + 2, 2 ** 40 + 1, 2 ** 40]) await say(id);
    await commands.finishCommand(db, thread.id, 2 ** 40);
    expect(await say(2 ** 40)).toBe(false);

    const pending = await commands.pendingCommands(db, thread.id);
    expect(pending.map(({ id }) => id)).toEqual([2 ** 40 + 1, 2 ** 40 + 2]);
    expect(await commands.countCommands(db, id, pending[0], 1000)).toBe(2);
  });

  test("a build's log may hold any character", async () => {
    const stored = build("https://ci.example.org/#/1", [
      { stepName: "test", url: "", text: "nul \0, half \ud83d, é" },
    ]);
    await saveBuild(db, id, build(stored.url));
    await saveBuild(db, id, stored);
    expect(await findBuild(db, id, stored.url)).toEqual(stored);
  });

  test("a suspect's revert or fix is found by its pull request or by any spelling of its SHA", async () => {
    const { thread } = await store.report(1, compileError("a"));
    const commits = [
      { sha: "aaaaaaa", number: 5 },
      { sha: SHA, number: null },
      { sha: "bbbbbbb", number: null },
      { sha: "ccccccc", number: null },
      { sha: "ddddddd", number: 7 },
    ];
    await saveSuspects(
      db,
      thread,
      commits.map((commit) => ({ commit })),
    );
    const by = { at: NOW, url: "", byNumber: null, byCommit: null };
    for (const [kind, number, commit] of [
      ["reverted", 5, null],
      ["fixed", null, SHA.slice(0, 8)],
      ["reverted", null, "b".repeat(40)],
      ["reverted", 6, "c".repeat(40)],
      ["relanded", 7, null],
    ])
      await saveOutcome(db, id, { ...by, kind, number, commit });
    const shasOf = async (areRecords) => {
      const mended = await findMendedSuspects(db, [thread.id], areRecords);
      expect(mended[0]).toMatchObject({ threadId: thread.id, at: NOW });
      return mended.map(({ sha }) => sha).sort();
    };

    expect(await shasOf(false)).toEqual([SHA, "aaaaaaa", "bbbbbbb"]);
    expect(await shasOf(true)).toEqual([SHA, "aaaaaaa", "bbbbbbb", "ccccccc"]);
  });
}
