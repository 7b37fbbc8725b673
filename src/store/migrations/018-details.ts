import type { Kysely } from "kysely";

/** Re-indexing fills it in. Until then a sighting vouches for no failure that has details. */
export async function addFailureDetails(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable("failures").addColumn("details", "text").execute();
}
