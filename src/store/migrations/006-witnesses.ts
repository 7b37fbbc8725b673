import type { Kysely } from "kysely";

/** No sighting vouches for a later change until it has been judged under the present policy. */
export async function addWitnessColumn(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .alterTable("failures")
    .addColumn("is_witness", "integer", (column) => column.notNull().defaultTo(0))
    .execute();
}
