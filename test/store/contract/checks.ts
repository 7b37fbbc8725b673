import * as checks from "../../../src/store/checks.js";
import { deleteThread, ensureThread } from "../../../src/store/threads.js";
import { NOW, pull } from "../sample-store.js";

export function checksContract(store) {
  let db, thread;
  beforeEach(async () => {
    db = store.db;
    thread = await ensureThread(db, store.repository.id, pull(1));
  });

  test("news that comes while GitHub is asked is not lost, and a late push changes no time", async () => {
    await checks.outdateChecks(db, thread.id, NOW);
    const { events } = await checks.findChecksRow(db, thread.id);
    await checks.outdateChecks(db, thread.id, NOW - 1000);
    await checks.saveChecks(db, thread.id, { events, misses: 0 }, null);
    expect(await checks.findChecksRow(db, thread.id)).toMatchObject({ events: 2, read_events: 1 });
    expect(await checks.getChecks(db, thread.id)).toEqual({ pushedAt: NOW, actions: null });
  });

  test("a pull request is found by its branch and while it awaits its base, until it is deleted", async () => {
    const base = { sha: "b", builds: [], isRunning: true };
    const actions = { head: "a", runs: [], jobs: { "job 1 of 1": { base, attempts: [] } } };
    await checks.followBranch(db, thread.id, "Visitor:fix");
    await checks.saveChecks(db, thread.id, { events: 0, misses: 0 }, actions);
    expect(await checks.getChecks(db, thread.id)).toMatchObject({ actions });
    expect(await checks.threadsOfBranch(db, store.repository.id, "visitor:fix")).toEqual([thread]);
    expect(await checks.threadsAwaitingBase(db, store.repository.id)).toEqual([thread]);

    await deleteThread(db, thread.id);
    expect(await checks.getChecks(db, thread.id)).toBeNull();
  });
}
