import type { Kysely } from "kysely";

export async function addMergeTimes(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable("threads").addColumn("merged_at", "bigint").execute();
}
