import { sql } from "kysely";
import type { Database } from "../../store/tables.js";

/** For each incident that maintainers joined to another, the ids of its whole group, oldest first. */
export type Joins = Map<number, number[]>;

export async function loadJoins(db: Database, repositoryId: number): Promise<Joins> {
  const idOf = (column: string) => sql`(
    select id from incidents where repository_id = ${repositoryId} and fingerprint = ${sql.ref(column)}
  )`;
  const { rows } = await sql<{ one: number | null; other: number | null }>`
    select ${idOf("marks.fingerprint")} as one, ${idOf("other_fingerprint")} as other
    from marks where repository_id = ${repositoryId} and kind = 'same-as' and undone_by is null
  `.execute(db);
  const joins: Joins = new Map();
  for (const { one, other } of rows) {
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
