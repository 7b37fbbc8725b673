import { randomUUID } from "node:crypto";
import type { Database } from "./tables.js";

/** A lease and not a lock: a worker that died or stalled loses the thread after this long. */
const LEASE = 10_000;

export interface ThreadLock {
  /**
   * Nobody can take the thread for `pause` milliseconds afterwards. Returns false if another worker
   * has taken it over meanwhile.
   */
  release(pause?: number): Promise<boolean>;
}

/** Null while another worker has the thread. */
export async function lockThread(db: Database, threadId: number): Promise<ThreadLock | null> {
  const owner = randomUUID();
  const thread = db.updateTable("threads").where("id", "=", threadId);
  const owned = thread.where("lock_owner", "=", owner);
  const taken = await thread
    .set({ lock_owner: owner, locked_until: Date.now() + LEASE })
    .where("locked_until", "<", Date.now())
    .executeTakeFirst();
  if (taken.numUpdatedRows === 0n) return null;

  // A missed beat only shortens the lease, and `release` reports a loss.
  const renew = () => owned.set({ locked_until: Date.now() + LEASE }).execute();
  const heartbeat = setInterval(() => void renew().catch(() => null), LEASE / 4);
  return {
    async release(pause = 0) {
      clearInterval(heartbeat);
      const locked_until = pause > 0 ? Date.now() + pause : 0;
      const released = await owned.set({ lock_owner: null, locked_until }).executeTakeFirst();
      return released.numUpdatedRows > 0n;
    },
  };
}

/** For a sole server that starts: whoever held these is gone. */
export async function releaseAllThreads(db: Database): Promise<void> {
  await db
    .updateTable("threads")
    .set({ lock_owner: null, locked_until: 0 })
    .where("locked_until", ">", 0)
    .execute();
}
