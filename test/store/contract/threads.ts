import {
  deleteRepositories,
  ensureRepository,
  findRepository,
} from "../../../src/store/repositories.js";
import { lockThread } from "../../../src/store/thread-lock.js";
import * as threads from "../../../src/store/threads.js";
import { compileError, NOW, pull } from "../sample-store.js";

export function threadsContract(store) {
  let db, thread;
  beforeEach(async () => {
    db = store.db;
    thread = await threads.ensureThread(db, store.repository.id, pull(1));
  });
  const reread = () => threads.getThread(db, thread.id);

  test("a repository is found in any case, and followed through a rename", async () => {
    expect(await findRepository(db, "ACME/Compiler")).toEqual(store.repository);
    const renamed = await ensureRepository(db, { name: "acme/cc", githubId: 2 ** 40 });
    expect(renamed).toMatchObject({ id: store.repository.id, name: "acme/cc", installation: 7 });
  });

  test("a new repository with an old one's name inherits nothing", async () => {
    const namesake = await ensureRepository(db, { name: "acme/compiler", githubId: 5 });
    expect(await threads.findThread(db, namesake.id, 1)).toBeUndefined();
  });

  test("workers that meet a new repository and thread together make one of each", async () => {
    const meet = async () => {
      const { id } = await ensureRepository(db, { name: "acme/new", githubId: 9 });
      return (await threads.ensureThread(db, id, pull(2))).id;
    };
    expect(new Set(await Promise.all([meet(), meet(), meet(), meet()])).size).toBe(1);
  });

  test("uninstalling deletes all that was stored of a repository", async () => {
    await store.report(1, compileError("Width"));
    await deleteRepositories(db, 8, null);
    expect(await store.counts()).toMatchObject({ repositories: 1, reports: 1 });
    await deleteRepositories(db, 7, { names: ["ACME/compiler"], githubIds: [] });
    expect(await store.counts()).toEqual({});
  });

  test("a generation is finished only if no fact came meanwhile", async () => {
    await threads.raiseGeneration(db, thread.id, NOW);
    const seen = await reread();
    await threads.raiseGeneration(db, thread.id, NOW + 1);
    expect(await threads.finishGeneration(db, seen)).toBe(false);
    expect(await reread()).toMatchObject({ generation: 2, done_generation: 0, invited_at: NOW });

    expect(await threads.finishGeneration(db, await reread())).toBe(true);
    expect(await reread()).toMatchObject({ done_generation: 2, invited_at: null });
  });

  test("one worker at a time holds a thread", async () => {
    const locks = await Promise.all([1, 2, 3, 4].map(() => lockThread(db, thread.id)));
    const [held, ...others] = locks.filter(Boolean);
    expect(others).toEqual([]);
    expect(await held.release()).toBe(true);
    expect(await (await lockThread(db, thread.id)).release()).toBe(true);
  });

  test("nobody takes a thread during the pause that its last holder asked for", async () => {
    await (await lockThread(db, thread.id)).release(60_000);
    expect(await lockThread(db, thread.id)).toBeNull();
  });

  test("a worker whose lease ran out learns so, and cannot free its successor's", async () => {
    const stalled = await lockThread(db, thread.id);
    await threads.updateThread(db, thread.id, { locked_until: Date.now() - 1 });
    const successor = await lockThread(db, thread.id);
    expect(await stalled.release()).toBe(false);
    expect(await lockThread(db, thread.id)).toBeNull();
    expect(await successor.release()).toBe(true);
  });
}
