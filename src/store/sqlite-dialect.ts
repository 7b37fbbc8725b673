import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite from "better-sqlite3";
import {
  CompiledQuery,
  SqliteAdapter,
  SqliteDialect,
  SqliteDriver,
  type DatabaseConnection,
  type Dialect,
  type TransactionSettings,
} from "kysely";
import { LRUCache } from "lru-cache";

/** A transaction that began as a reader could not wait its turn once the CLI had written. */
class WriterFirstDriver extends SqliteDriver {
  override async beginTransaction(
    connection: DatabaseConnection,
    { accessMode }: TransactionSettings = {},
  ): Promise<void> {
    const begin = accessMode === "read only" ? "begin deferred" : "begin immediate";
    await connection.executeQuery(CompiledQuery.raw(begin));
  }

  /** A full disk has already rolled the transaction back, and its error is the one to report. */
  override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    await super.rollbackTransaction(connection).catch(() => undefined);
  }
}

/** So that a migration is applied whole or not at all. */
class TransactionalAdapter extends SqliteAdapter {
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

export function sqliteDialect(path: string): Dialect {
  mkdirSync(dirname(path), { recursive: true });
  const sqlite = new Sqlite(path);
  sqlite.pragma("journal_mode = WAL");
  sqlite.pragma("synchronous = FULL");
  sqlite.pragma("foreign_keys = ON");
  sqlite.pragma("temp_store = MEMORY");
  // Each report rewrites the same index pages, which a longer log then copies fewer times.
  sqlite.pragma("wal_autocheckpoint = 4000");

  const statements = new LRUCache<string, Sqlite.Statement>({
    max: 300,
    memoMethod: (text) => sqlite.prepare(text),
  });
  const database = {
    prepare: (text: string) => statements.memo(text),
    close: () => sqlite.close(),
  };
  return Object.assign(new SqliteDialect({ database }), {
    createDriver: () => new WriterFirstDriver({ database }),
    createAdapter: () => new TransactionalAdapter(),
  });
}
