import { Migrator, PostgresAdapter, sql, type Kysely } from "kysely";
import { createHistory } from "./migrations/001-history.js";
import { createJobs } from "./migrations/002-jobs.js";
import { createDashboardIndexes } from "./migrations/003-dashboard.js";
import { addEffectColumns } from "./migrations/004-effects.js";
import { createBuildTables } from "./migrations/005-builds.js";
import { addWitnessColumn } from "./migrations/006-witnesses.js";
import { createSessionsAndNames } from "./migrations/007-sessions-and-names.js";
import { createWatchTables } from "./migrations/008-watch.js";
import { addVisibility } from "./migrations/009-visibility.js";
import { createLandings } from "./migrations/010-landings.js";
import { createChecks } from "./migrations/011-checks.js";
import { createTerms } from "./migrations/012-terms.js";
import { createSearchIndex } from "./migrations/013-search.js";
import { addMergeTimes } from "./migrations/014-merge-times.js";
import { speedUpLookups } from "./migrations/015-speed.js";
import { addSaveTimes } from "./migrations/016-save-times.js";
import { createProposalsAndBuilders } from "./migrations/017-proposals.js";
import { addFailureDetails } from "./migrations/018-details.js";
import { addRevertedPaths } from "./migrations/019-reverted-paths.js";
import { withAdvisoryLock } from "./postgres-dialect.js";
import type { Database } from "./tables.js";

/** A released migration never changes: add the next number. */
const MIGRATIONS = {
  "001-history": createHistory,
  "002-jobs": createJobs,
  "003-dashboard": createDashboardIndexes,
  "004-effects": addEffectColumns,
  "005-builds": createBuildTables,
  "006-witnesses": addWitnessColumn,
  "007-sessions-and-names": createSessionsAndNames,
  "008-watch": createWatchTables,
  "009-visibility": addVisibility,
  "010-landings": createLandings,
  "011-checks": createChecks,
  "012-terms": createTerms,
  "013-search": createSearchIndex,
  "014-merge-times": addMergeTimes,
  "015-speed": speedUpLookups,
  "016-save-times": addSaveTimes,
  "017-proposals": createProposalsAndBuilders,
  "018-details": addFailureDetails,
  "019-reverted-paths": addRevertedPaths,
};

const MIGRATION_LOCK = 7_180_418;

export function isPostgres(db: Database): boolean {
  return db.getExecutor().adapter instanceof PostgresAdapter;
}

/** Brings the schema up to date. It is safe when several processes start together. */
export async function migrate(db: Database): Promise<void> {
  const schema = await currentSchema(db);
  const applied = await appliedMigrations(db, schema);
  const unknown = applied.find((name) => !(name in MIGRATIONS));
  if (unknown !== undefined) {
    throw new Error(
      `it was written by a newer release (migration ${unknown}); upgrade buildbot-triage`,
    );
  }
  if (applied.length === Object.keys(MIGRATIONS).length) return;

  const migrations = Object.entries(MIGRATIONS).map(
    ([name, create]) =>
      [name, { up: (on: Kysely<unknown>) => create(on, isPostgres(db)) }] as const,
  );
  const provider = { getMigrations: () => Promise.resolve(Object.fromEntries(migrations)) };
  const run = () => new Migrator({ db, provider, migrationTableSchema: schema }).migrateToLatest();
  const { error } = await (isPostgres(db) ? withAdvisoryLock(db, MIGRATION_LOCK, run) : run());
  if (error) throw error as Error;
}

/** A shared PostgreSQL database may hold another program's migrations, in another schema. */
async function currentSchema(db: Database): Promise<string | undefined> {
  if (!isPostgres(db)) return undefined;
  return (await sql<{ name: string }>`select current_schema() as name`.execute(db)).rows[0]?.name;
}

async function appliedMigrations(db: Database, schema: string | undefined): Promise<string[]> {
  const tables = await db.introspection.getTables({ withInternalKyselyTables: true });
  if (!tables.some((table) => table.name === "kysely_migration" && table.schema === schema))
    return [];
  const { rows } = await sql<{ name: string }>`select name from kysely_migration`.execute(db);
  return rows.map(({ name }) => name);
}
