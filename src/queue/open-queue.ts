import { isPostgres } from "../store/migrate.js";
import type { Database } from "../store/tables.js";
import type { Queue } from "./queue.js";
import { sqliteQueue } from "./sqlite-queue.js";

export async function openQueue<Job>(
  db: Database,
  onError: (error: Error) => void,
): Promise<Queue<Job>> {
  if (!isPostgres(db)) return sqliteQueue(db);
  const { pgBossQueue } = await import("./pg-boss-queue.js");
  return pgBossQueue(db, onError);
}
