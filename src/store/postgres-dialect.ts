import {
  CompiledQuery,
  PostgresAdapter,
  PostgresDialect,
  PostgresDriver,
  sql,
  type DatabaseConnection,
  type Dialect,
  type TransactionSettings,
} from "kysely";
import type { Database } from "./tables.js";

// Nothing here outlasts a transaction: no start-up parameter, session setting or session lock. So
// the App also works behind a pooler such as PgBouncer in transaction mode.

class StallLimitingDriver extends PostgresDriver {
  /** A stalled replica must not keep the others waiting for its row locks. A reader holds none. */
  override async beginTransaction(
    connection: DatabaseConnection,
    settings: TransactionSettings,
  ): Promise<void> {
    if (settings.accessMode === "read only") return super.beginTransaction(connection, settings);
    await connection.executeQuery(
      CompiledQuery.raw("begin; set local idle_in_transaction_session_timeout = '10s'"),
    );
  }
}

/** Kysely's own migration lock belongs to a session. `migrate` uses `withAdvisoryLock` instead. */
class LocklessAdapter extends PostgresAdapter {
  override acquireMigrationLock = () => Promise.resolve();
  override releaseMigrationLock = () => Promise.resolve();
}

export async function postgresDialect(connectionString: string): Promise<Dialect> {
  const { default: pg } = await import("pg");
  // Times and ids are `bigint`, and fit a number.
  pg.types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString,
    connectionTimeoutMillis: 5000,
    // After a failover, a query would otherwise wait for ever on a host that is gone.
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  });
  // A lost connection fails the query that uses it, which is where it is handled.
  pool.on("error", () => undefined);
  pool.on("connect", (client) => client.on("error", () => undefined));
  return Object.assign(new PostgresDialect({ pool }), {
    createDriver: () => new StallLimitingDriver({ pool }),
    createAdapter: () => new LocklessAdapter(),
  });
}

/** Runs `work` in one replica at a time. The lock is held on a connection of its own. */
export function withAdvisoryLock<T>(db: Database, key: number, work: () => Promise<T>): Promise<T> {
  const holder = db.transaction().setAccessMode("read only");
  return holder.execute(async (on) => {
    await sql`select pg_advisory_xact_lock(${key})`.execute(on);
    return work();
  });
}
