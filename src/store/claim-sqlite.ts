import Sqlite from "better-sqlite3";

/**
 * Refuses a second server on one SQLite file, as each would run the other's jobs. The system drops
 * the claim when the process ends, however it ends. Gives the function that drops it sooner.
 */
export function claimSqlite(path: string): () => void {
  const claim = new Sqlite(path === ":memory:" ? path : `${path}-server`, { timeout: 3000 });
  try {
    claim.exec("begin exclusive");
  } catch (cause) {
    claim.close();
    throw new Error(`Another server is using ${path}. Replicas need PostgreSQL`, { cause });
  }
  return () => claim.close();
}
