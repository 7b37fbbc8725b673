import { sql } from "kysely";
import { prepared, type Slot } from "../../store/prepared.js";
import type { Database } from "../../store/tables.js";

/** For each incident that maintainers joined to another, the ids of its whole group, oldest first. */
export type Joins = Map<number, number[]>;

const selectJoined = prepared((_db, repositoryId: Slot<number>) => {
  const idOf = (column: string) => sql`(
    select id from incidents where repository_id = ${repositoryId} and fingerprint = ${sql.ref(column)}
  )`;
  return sql<{ one: number | null; other: number | null }>`
    select ${idOf("marks.fingerprint")} as one, ${idOf("other_fingerprint")} as other
    from marks where repository_id = ${repositoryId} and other_fingerprint > ''
      and kind = 'same-as' and undone_by is null`;
});

export async function loadJoins(db: Database, repositoryId: number): Promise<Joins> {
  const joins: Joins = new Map();
  for (const { one, other } of await selectJoined(db, repositoryId)) {
    if (one === null || other === null) continue;
    const members = new Set([one, other].flatMap((id) => joins.get(id) ?? id));
    const group = [...members].sort((a, b) => a - b);
    for (const id of group) joins.set(id, group);
  }
  return joins;
}

/** The ids of an incident and of all that are joined to it. Empty for an unknown fingerprint. */
export async function membersOf(db: Database, repositoryId: number, fingerprint: string) {
  const incident = await db
    .selectFrom("incidents")
    .select("id")
    .where("repository_id", "=", repositoryId)
    .where("fingerprint", "=", fingerprint)
    .executeTakeFirst();
  if (!incident) return [];
  return (await loadJoins(db, repositoryId)).get(incident.id) ?? [incident.id];
}

export function isAmong(ids: number[], column = "incident_id") {
  if (ids.length === 0) return sql<boolean>`false`;
  return sql<boolean>`${sql.ref(column)} in (${sql.join(ids.map((id) => sql.lit(id)))})`;
}
