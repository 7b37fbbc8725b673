import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite from "better-sqlite3";

/**
 * Refuses a second server on one SQLite file, as each would run the other's jobs. The system drops
 * the claim when the process ends, however it ends. Gives the function that drops it sooner.
 */
export function claimSqlite(path: string): () => void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const claim = new Sqlite(path === ":memory:" ? path : claimFileOf(path), { timeout: 3000 });
    claim.exec("begin exclusive");
    return () => claim.close();
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const problem =
      code === "SQLITE_BUSY" ? "another server is using it, and replicas need PostgreSQL" : message;
    throw new Error(`Cannot open the database ${path}: ${problem}`, { cause });
  }
}

/** False if no server can be using this SQLite file. */
export function wasEverClaimed(path: string): boolean {
  return existsSync(claimFileOf(path));
}

function claimFileOf(path: string): string {
  return `${path}-server`;
}
