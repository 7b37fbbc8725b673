import { existsSync } from "node:fs";
import { readSettings, type Settings } from "../server/settings.js";
import type { Database } from "../store/tables.js";

export interface DatabaseOptions {
  db?: string;
}

export function settingsFor({ db }: DatabaseOptions): Settings {
  return readSettings(db === undefined ? process.env : { ...process.env, DATABASE_URL: db });
}

/** A command that only reads must not leave an empty database behind a mistyped path. */
export async function withDatabase<T>(
  { DATABASE_URL: url }: Settings,
  access: "read" | "create",
  work: (db: Database) => Promise<T>,
): Promise<T> {
  const { isPostgresUrl, openDatabase } = await import("../store/open-database.js");
  if (access === "read" && !isPostgresUrl(url) && url !== ":memory:" && !existsSync(url)) {
    throw new Error(`There is no database at ${url}`);
  }
  const db = await openDatabase(url);
  try {
    return await work(db);
  } finally {
    await db.destroy();
  }
}
