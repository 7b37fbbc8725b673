import type { Expression, SqlBool } from "kysely";
import type { Database } from "../../store/tables.js";
import { webUrl } from "../web-url.js";
import { paged, type Paging } from "./paging.js";

export type ShownSighting = Awaited<ReturnType<typeof describeSightings>>[number];

/** The rows of `failures` that meet a condition, newest first. */
export function sightingsWhere(db: Database, condition: Expression<SqlBool>, paging: Paging) {
  const query = db
    .selectFrom("failures")
    .select("id")
    .where(condition)
    .orderBy("created_at", "desc")
    .orderBy("id", "desc");
  return paged(
    paging,
    (limit, offset) => query.limit(limit).offset(offset).execute(),
    (rows) => describeSightings(db, rows),
  );
}

async function describeSightings(db: Database, found: { id: number }[]) {
  const ids = found.map(({ id }) => id);
  const rows = await db
    .selectFrom("failures")
    .innerJoin("repositories", "repositories.id", "failures.repository_id")
    .innerJoin("incidents", "incidents.id", "incident_id")
    .innerJoin("threads", "threads.id", "failures.thread_id")
    .innerJoin("reports", "reports.id", "report_id")
    .select(["name as repository", "fingerprint", "kind", "summary", "signature"])
    .select(["builder", "worker", "failures.source", "failures.blame as verdict", "subjects"])
    .select([
      "failures.created_at",
      "build_url",
      "number",
      "type",
      "title",
      "author",
      "threads.url",
    ])
    .where("failures.id", "in", ids)
    .orderBy("failures.created_at", "desc")
    .orderBy("failures.id", "desc")
    .execute();
  return rows.map(({ number, type, title, author, url, created_at, build_url, ...sighting }) => ({
    ...sighting,
    subjects: JSON.parse(sighting.subjects) as string[],
    at: new Date(created_at),
    buildUrl: webUrl(build_url),
    thread: { number, type, title, author, url: webUrl(url) },
  }));
}
