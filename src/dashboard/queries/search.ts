import { sql } from "kysely";
import { testKey } from "../../history/test-name.js";
import { searchable } from "../../store/incidents.js";
import { isPostgres } from "../../store/migrate.js";
import type { Database } from "../../store/tables.js";
import type { Blame } from "../../verdict/evidence.js";
import type { Viewer } from "../session.js";
import { visibleRepositories } from "./repositories.js";
import { listSightings, type Paging } from "./sightings.js";

export interface Search {
  q?: string;
  repo?: string;
  builder?: string;
  worker?: string;
  verdict?: Blame;
}

const LIKE_SPECIAL = /[!%_]/g;
const JSON_PUNCTUATION = /^[[\],]+$/;
const LIT_RESULT = /^[A-Z]+: | \(\d+ of \d+\)$/g;

export async function search(db: Database, viewer: Viewer, asked: Search, paging: Paging) {
  const { q, repo, builder, worker, verdict } = asked;
  const visible = visibleRepositories(db, viewer).select("id");
  const repositories = repo ? visible.where("name_key", "=", repo.toLowerCase()) : visible;
  const conditions = [
    sql`repository_id in ${repositories}`,
    ...(builder ? [sql`builder = ${builder}`] : []),
    ...(worker ? [sql`worker = ${worker}`] : []),
    ...(verdict ? [sql`blame = ${verdict}`] : []),
    ...(q ? [mentions(db, q.replace(/\s+/g, " "))] : []),
  ];
  return listSightings(db, sql<boolean>`${sql.join(conditions, sql` and `)}`, paging);
}

function mentions(db: Database, phrase: string) {
  const holds = (column: string, text: string, like = isPostgres(db) ? "ilike" : "like") =>
    sql`${sql.ref(column)} ${sql.raw(like)} ${`%${text.replace(LIKE_SPECIAL, "!$&")}%`} escape '!'`;
  const places = [
    sql`incident_id in (select incident_id from messages where ${holds("text", searchable(phrase), "like")})`,
    holds("builder", phrase),
    holds("worker", phrase),
    ...(JSON_PUNCTUATION.test(phrase) ? [] : [holds("subjects", asSubject(phrase))]),
  ];
  return sql`(${sql.join(places, sql` or `)})`;
}

/** A test's name as lit prints it, in the form that it has inside the stored JSON. */
function asSubject(phrase: string): string {
  const name = phrase.includes(" :: ") ? testKey(phrase.replace(LIT_RESULT, "")) : phrase;
  return JSON.stringify(name.replace(/(?<=\w)\\(?=\w)/g, "/")).slice(1, -1);
}
