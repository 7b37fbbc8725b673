import { CompiledQuery, Kysely } from "kysely";
import { isPostgres, migrate } from "./migrate.js";
import { postgresDialect } from "./postgres-dialect.js";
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

/** Runs `work` in a transaction, or in the caller's if there is one. */
export function atomically<T>(db: Database, work: (db: Database) => Promise<T>): Promise<T> {
  if (db.isTransaction) return work(db);
  return db.transaction().execute(async (on) => {
    const writes = new Map<LastWrite, never[]>();
    putOff.set(on, writes);
    const result = await work(on);
    for (const [write, items] of writes) await write(on, items);
    return result;
  });
}

type LastWrite = (db: Database, items: never[]) => Promise<unknown>;
const putOff = new WeakMap<Database, Map<LastWrite, unknown[]>>();

/** Collects the items of one call of `atomically`, and writes them together before its commit. */
export function writtenLast<Item>(write: (db: Database, items: Item[]) => Promise<unknown>) {
  return (transaction: Database, item: Item): void => {
    const writes = putOff.get(transaction);
    if (!writes) throw new Error("A write was put off outside a transaction");
    const items = writes.get(write) ?? [];
    items.push(item);
    writes.set(write, items);
  };
}

const WAIT_FOR_DISK = CompiledQuery.raw("pragma synchronous = FULL");
const DO_NOT_WAIT = CompiledQuery.raw("pragma synchronous = NORMAL");

/**
 * Runs `work` in a transaction that outlasts a power cut, as does all that came before it. SQLite's
 * other writes do not wait for the disk. What a power cut takes of them belongs to a job that runs again.
 */
export function durably<T>(db: Database, work: (db: Database) => Promise<T>): Promise<T> {
  if (isPostgres(db)) return atomically(db, work);
  return db.connection().execute(async (connection) => {
    await connection.executeQuery(WAIT_FOR_DISK);
    return atomically(connection, work).finally(() => connection.executeQuery(DO_NOT_WAIT));
  });
}

/** Lets `read` see the database as it stands now, for as long as it likes. Writers do not wait. */
export function inSnapshot<T>(db: Database, read: (db: Database) => Promise<T>): Promise<T> {
  const snapshot = db.transaction().setAccessMode("read only").setIsolationLevel("repeatable read");
  return snapshot.execute(read);
}
