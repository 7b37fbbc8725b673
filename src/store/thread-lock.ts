import { randomUUID } from "node:crypto";
import { preparedRow, type Slot } from "./prepared.js";
import type { Database } from "./tables.js";

/** A lease and not a lock: a worker that died or stalled loses the thread after this long. */
const LEASE = 10_000;

interface Lease {
  lock_owner: string | null;
  locked_until: number;
}

export interface ThreadLock {
  /**
   * Nobody can take the thread for `pause` milliseconds afterwards. Returns false if another worker
   * has taken it over meanwhile.
   */
  release(pause?: number): Promise<boolean>;
}

const takeLease = preparedRow((db, id: Slot<number>, lease: Slot<Lease>, now: Slot<number>) =>
  db
    .updateTable("threads")
    .set(lease)
    .where("id", "=", id)
    .where("locked_until", "<", now)
    .returning("id"),
);

const updateLease = preparedRow((db, id: Slot<number>, lease: Slot<Lease>, owner: Slot<string>) =>
  db
    .updateTable("threads")
    .set(lease)
    .where("id", "=", id)
    .where("lock_owner", "=", owner)
    .returning("id"),
);

/** Null while another worker has the thread. */
export async function lockThread(db: Database, threadId: number): Promise<ThreadLock | null> {
  const owner = randomUUID();
  const newLease = () => ({ lock_owner: owner, locked_until: Date.now() + LEASE });
  if (!(await takeLease(db, threadId, newLease(), Date.now()))) return null;

  // A missed beat only shortens the lease, and `release` reports a loss.
  const renew = () => updateLease(db, threadId, newLease(), owner);
  const heartbeat = setInterval(() => void renew().catch(() => null), LEASE / 4);
  return {
    async release(pause = 0) {
      clearInterval(heartbeat);
      const ended = { lock_owner: null, locked_until: pause > 0 ? Date.now() + pause : 0 };
      return (await updateLease(db, threadId, ended, owner)) !== undefined;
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
