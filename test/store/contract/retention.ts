import { DAY } from "../../../src/history/incident.js";
import { saveResults } from "../../../src/store/build-results.js";
import { awaitedBuild, findBuild, saveBuild } from "../../../src/store/builds.js";
import { saveCommand } from "../../../src/store/commands.js";
import { saveCommits } from "../../../src/store/commits.js";
import { saveMark } from "../../../src/store/marks.js";
import { openDatabase } from "../../../src/store/open-database.js";
import { saveOutcome } from "../../../src/store/outcomes.js";
import { prune } from "../../../src/store/prune.js";
import * as threads from "../../../src/store/threads.js";
import { exportLines } from "../../../src/archive/export-lines.js";
import { UNKNOWN_CHANGE } from "../../../src/verdict/change.js";
import { compileError, NOW } from "../sample-store.js";
import { commit } from "./commits.js";
import { build, mark, outcome } from "./facts.js";

export function retentionContract(store) {
  const pruneAll = async () => {
    while (await prune(store.db, NOW));
  };

  async function fillThread(number, at) {
    const { db, repository } = store;
    const url = `https://ci.example.org/#/builders/1/builds/${number}`;
    const name = at < NOW ? "Old" : "New";
    const { thread } = await store.report(number, compileError(name, { url }), { at });
    await threads.saveChange(db, thread.id, UNKNOWN_CHANGE);
    await threads.saveComment(db, thread.id, "A comment");
    await saveBuild(db, repository.id, build(url));
    await saveMark(db, repository.id, mark({ key: `mark ${number}`, number, at }));
    await saveOutcome(db, repository.id, outcome({ number, at }));
    await saveCommand(db, thread, { id: number, author: "a-maintainer" }, at);
    return thread;
  }

  test("all that is older goes, in however many batches, and nothing newer", async () => {
    await fillThread(1, NOW);
    const newer = await store.counts();
    for (let number = 2; number < 130; number++) await fillThread(number, NOW - 1);
    await pruneAll();
    expect(await store.counts()).toEqual(newer);
  });

  test("a thread with a newer report or command is kept whole", async () => {
    await fillThread(1, NOW - 1);
    await store.report(1, compileError("New"), { at: NOW, key: "a newer report" });
    await saveCommand(store.db, await fillThread(2, NOW - 1), { id: 9, author: "a-reader" }, NOW);
    const { commands, ...kept } = await store.counts();
    await pruneAll();
    expect(await store.counts()).toMatchObject(kept);
  });

  test("old notices go", async () => {
    const { db, repository } = store;
    const notice = { repository_id: repository.id, recipient: "#1" };
    const notices = [NOW - 1, NOW].map((created_at, breakage_id) => ({
      ...notice,
      breakage_id,
      created_at,
    }));
    await db.insertInto("notices").values(notices).execute();
    await pruneAll();
    expect(await store.counts()).toMatchObject({ notices: 1 });
  });

  test("old commits and results go, but not those of a build that stays, nor a builder's newest", async () => {
    const { db, repository } = store;
    const daysAgo = (days) => NOW - days * DAY;
    const result = ([builder, days, more], number) => ({
      ...{ url: `${builder} ${days}`, builderUrl: builder, builder, number, worker: "a" },
      ...{ result: "success", revision: null, branch: null, finishedAt: daysAgo(days), ...more },
    });
    const results = [
      ["busy", 50, { revision: "unused" }],
      ["busy", 45, { branch: "release" }],
      ["busy", 40, { revision: "used" }],
      ["busy", 9],
      ["busy", 0],
      ["idle", 60],
      ["idle", 50],
      ["idle", 40, { isTrial: true }],
    ];
    await saveResults(db, repository.id, results.map(result));
    await saveCommits(db, repository.id, [commit("unused"), commit("used")]);
    for (const [sha, days] of Object.entries({ unused: 50, used: 10 }))
      await db
        .updateTable("commits")
        .set("used_at", daysAgo(days))
        .where("sha", "=", sha)
        .execute();
    // The build was read long before the only report that still links to it.
    await fillThread(1, NOW);
    await db.updateTable("builds").set("saved_at", daysAgo(10)).execute();

    await pruneAll();
    expect(await db.selectFrom("commits").select("sha").execute()).toEqual([{ sha: "used" }]);
    const kept = await db.selectFrom("build_results").select("url").orderBy("number").execute();
    expect(kept.map(({ url }) => url).join(", ")).toBe(
      "busy 45, busy 40, busy 9, busy 0, idle 50, idle 40",
    );
  });

  test("a build that has lost a commit of its timeline counts as not yet read", async () => {
    const { db, repository } = store;
    const stored = awaitedBuild("https://ci.example.org/#/builders/1/builds/1");
    const timeline = { source: "git", commits: [commit("a"), commit("b")], builds: [] };
    const facts = { ...stored.facts, isAwaited: false, logsComplete: true, timeline };
    await saveBuild(db, repository.id, { ...stored, facts });
    const read = async () => (await findBuild(db, repository.id, stored.url)).facts;
    expect(await read()).toMatchObject({ isAwaited: false, timeline: { source: "git" } });
    await db.deleteFrom("commits").where("sha", "=", "a").execute();
    expect(await read()).toMatchObject({ isAwaited: true, timeline: null });
  });

  test("an export under way is whole, and holds up no pruning", async () => {
    for (const number of [1, 2, 3]) await fillThread(number, NOW - 1);
    const reader = await openDatabase(store.url);
    const exported = async (afterEachLine = () => null) => {
      const lines = [];
      await exportLines(reader, async (line) => {
        lines.push(line);
        await afterEachLine();
      });
      return lines;
    };
    const whole = await exported();
    expect(whole.filter(({ body }) => body)).toHaveLength(3);
    expect(await exported(pruneAll)).toEqual(whole);
    expect(await exported()).toMatchObject([{ fact: "repository" }]);
    await reader.destroy();
  });

  test("a muted thread stays muted, and keeps nothing else", async () => {
    await threads.updateThread(store.db, (await fillThread(1, NOW - 1)).id, { is_muted: 1 });
    await pruneAll();
    expect(await store.counts()).toEqual({ repositories: 1, threads: 1 });
  });

  test("a thread with work to do stays, but forgets its comment so as not to delete it", async () => {
    const { id } = await fillThread(1, NOW - 1);
    await threads.updateThread(store.db, id, { posted: "{}" });
    await threads.raiseGeneration(store.db, id);
    await pruneAll();
    expect(await threads.getThread(store.db, id)).toMatchObject({ posted: null });
  });
}
