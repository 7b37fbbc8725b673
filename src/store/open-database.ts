import { Kysely, PostgresDialect, sql, type Dialect } from "kysely";
import { isPostgres, migrate } from "./migrate.js";
import { sqliteDialect } from "./sqlite-dialect.js";
import type { Database, Tables } from "./tables.js";

export function isPostgresUrl(url: string): boolean {
  return /^postgres(?:ql)?:\/\//i.test(url);
}

/** `:memory:` counts as one. */
export function isSqlitePath(url: string): boolean {
  return !url.includes("://");
}

/** Opens a SQLite file, `:memory:` or `postgres://…`, and brings its schema up to date. */
export async function openDatabase(url: string): Promise<Database> {
  let db: Database | undefined;
  try {
    if (!isSqlitePath(url) && !isPostgresUrl(url)) {
      throw new Error("give a SQLite file's path, :memory: or postgres://…");
    }
    const dialect = isPostgresUrl(url) ? await postgresDialect(url) : sqliteDialect(url);
    db = new Kysely<Tables>({ dialect });
    await migrate(db);
    return db;
  } catch (cause) {
    await db?.destroy();
    const { message, code } = cause as NodeJS.ErrnoException;
    const name = url.replace(/\/\/.*@/, "//").replace(/\?.*/, "");
    throw new Error(`Cannot open the database ${name}: ${message || (code ?? "no answer")}`, {
      cause,
    });
  }
}

async function postgresDialect(connectionString: string): Promise<Dialect> {
  const { default: pg } = await import("pg");
  // Times and ids are `bigint`, and fit a number.
  pg.types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString,
    connectionTimeoutMillis: 5000,
    // After a failover, a query would otherwise wait for ever on a host that is gone.
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    // A stalled replica must not keep others waiting on its row locks.
    idle_in_transaction_session_timeout: 10_000,
  });
  // A lost connection fails the query that uses it, which is where it is handled.
  pool.on("error", () => undefined);
  pool.on("connect", (client) => client.on("error", () => undefined));
  return new PostgresDialect({ pool });
}

/** Runs `work` in a transaction, or in the caller's if there is one. */
export function atomically<T>(db: Database, work: (db: Database) => Promise<T>): Promise<T> {
  return db.isTransaction ? work(db) : db.transaction().execute(work);
}

/** Lets `read` see the database as it stands now, for as long as it likes. Writers do not wait. */
export function inSnapshot<T>(db: Database, read: (db: Database) => Promise<T>): Promise<T> {
  const snapshot = db.transaction().setAccessMode("read only").setIsolationLevel("repeatable read");
  return snapshot.execute(async (on) => {
    if (isPostgres(on)) await sql`set local idle_in_transaction_session_timeout = 0`.execute(on);
    return read(on);
  });
}
