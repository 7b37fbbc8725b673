import type { Kysely } from "kysely";

export async function addEffectColumns(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable("threads").addColumn("pending_post", "text").execute();
  await db.schema.alterTable("threads").addColumn("dry_run", "text").execute();
}
