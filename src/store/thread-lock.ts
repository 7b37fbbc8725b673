import { randomUUID } from "node:crypto";
import type { Database } from "./tables.js";

/** A lease and not a lock: a worker that died or stalled loses the thread after this long. */
const LEASE = 10_000;

export interface ThreadLock {
  /** False once another worker has taken the thread over. */
  renew(): Promise<boolean>;
  release(): Promise<void>;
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

  const renew = async () => {
    const renewed = await owned.set({ locked_until: Date.now() + LEASE }).executeTakeFirst();
    return renewed.numUpdatedRows > 0n;
  };
  // A missed beat only shortens the lease, and the next `renew` reports the loss.
  const heartbeat = setInterval(() => void renew().catch(() => false), LEASE / 4);
  return {
    renew,
    async release() {
      clearInterval(heartbeat);
      await owned.set({ lock_owner: null, locked_until: 0 }).execute();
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
