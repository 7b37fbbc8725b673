import { MOST_POSTINGS } from "../../../src/history/rank-related.js";
import { LONGEST_LIST } from "../../../src/history/similar.js";
import { historyOf } from "../../../src/store/history.js";
import { atomically } from "../../../src/store/open-database.js";
import { findRelated, indexForRelated } from "../../../src/store/related.js";
import { bodyOf, reportsOf, withdrawReport } from "../../../src/store/reports.js";
import { compileError, NOW } from "../sample-store.js";

export function reportsContract(store) {
  const bodiesOf = async (thread) =>
    Promise.all((await reportsOf(store.db, thread.id)).map(({ id }) => bodyOf(store.db, id)));

  test("a report that arrives several times at once is one sighting", async () => {
    const saved = await Promise.all([1, 2, 3].map(() => store.report(1, compileError("Width"))));
    expect(saved.filter(({ isNew }) => isNew)).toHaveLength(1);
    expect(await store.counts()).toMatchObject({ reports: 1, failures: 1, incidents: 1 });
  });

  test("one failure on many threads at once is one incident", async () => {
    await Promise.all([1, 2, 3, 4, 5].map((number) => store.report(number, compileError("Width"))));
    expect(await store.counts()).toMatchObject({ failures: 5, incidents: 1 });
  });

  test("the latest wording stands, in whatever order wordings arrive", async () => {
    const { thread } = await store.report(1, compileError("First"));
    await store.report(1, compileError("Third"), { editedAt: NOW + 2 });
    await store.report(1, compileError("Second"), { editedAt: NOW + 1 });
    expect(await bodiesOf(thread)).toEqual([compileError("Third")]);
    expect(await store.counts()).toMatchObject({ failures: 1, incidents: 1 });
  });

  test("a late delivery does not bring back a deleted report", async () => {
    const { thread } = await store.report(1, compileError("Width"));
    const forever = Number.MAX_SAFE_INTEGER;
    await atomically(store.db, (on) =>
      withdrawReport(on, thread.repository_id, "comment 1", forever),
    );
    await store.report(1, compileError("Width"));
    expect(await store.counts()).toEqual({ repositories: 1, threads: 1, withdrawals: 1 });
  });

  test("a failure's history is the other threads' sightings up to its time", async () => {
    const reports = [];
    for (const number of [1, 2, 3, 4]) {
      reports.push(await store.report(number, compileError("Width"), { at: NOW + number }));
    }
    const view = { repositoryId: store.repository.id, number: 3, at: NOW + 3 };
    const { own } = await historyOf(store.db, view, reports[2].reading.failures[0]);
    expect(own.sightings).toMatchObject([
      { thread: { number: 1, author: "author-1" }, at: NOW + 1, builder: "builder-1" },
      { thread: { number: 2, author: "author-2" }, at: NOW + 2, builder: "builder-1" },
    ]);
  });

  test("a term joins texts until it is common", async () => {
    const { db, repository } = store;
    const [rare, spreading] = [2 ** 47, 7].map((id) => ({
      id,
      type: "name",
      text: `${id}`,
      weight: 2,
    }));
    const sharedAfter = async (number, terms) => {
      const { thread } = await store.report(number, compileError("x".repeat(number)));
      const sighting = db
        .selectFrom("failures")
        .select(["repository_id", "incident_id", "thread_id"]);
      const place = await sighting.where("thread_id", "=", thread.id).executeTakeFirst();
      await indexForRelated(db, { ...place, seen_at: NOW }, { features: [], terms }, false);
      const keys = { features: [], terms: [spreading, rare] };
      const found = await findRelated(db, { repositoryId: repository.id, at: NOW }, keys);
      return found[0].terms;
    };
    await sharedAfter(1, [rare, spreading]);
    for (let number = 2; number < MOST_POSTINGS; number++)
      expect(await sharedAfter(number, [spreading])).toContain(spreading);
    expect(await sharedAfter(MOST_POSTINGS, [spreading])).toEqual([rare]);
  });

  test("related incidents are looked for until the failure's own threads fill every list", async () => {
    await store.report(100, compileError("Depth"));
    const relatedAfter = async (number) => {
      const { reading } = await store.report(number, compileError("Width"));
      const view = { repositoryId: store.repository.id, number: null, at: NOW + 1 };
      return (await historyOf(store.db, view, reading.failures[0])).related;
    };
    for (let number = 1; number < LONGEST_LIST; number++)
      expect(await relatedAfter(number)).toHaveLength(1);
    expect(await relatedAfter(LONGEST_LIST)).toEqual([]);
  });

  test("a transaction that fails leaves nothing", async () => {
    const failing = atomically(store.db, async (on) => {
      await withdrawReport(on, store.repository.id, "comment 1", NOW);
      throw new Error("Halfway");
    });
    await expect(failing).rejects.toThrow("Halfway");
    expect(await store.counts()).toEqual({ repositories: 1 });
  });
}
