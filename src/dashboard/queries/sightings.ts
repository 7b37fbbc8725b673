import type { Expression, SqlBool } from "kysely";
import type { Outcome } from "../../history/incident.js";
import type { Mark } from "../../history/mark.js";
import { prepared, type Slot } from "../../store/prepared.js";
import { textsSchema } from "../../store/schemas.js";
import type { Database } from "../../store/tables.js";
import type { ThreadIdentity } from "../../store/threads.js";
import { webUrl } from "../links.js";

export interface Paging {
  page: number;
  perPage: number;
  /** Later failures are left out, so that they do not push a row on to the next page. */
  asOf?: Date | null;
}

export interface Paged<T> extends Paging {
  items: T[];
  nextPage: number | null;
}

/** Asks for one row more than the page holds, to learn whether another page follows. */
export async function paged<Row, Item>(
  { page, perPage, asOf = null }: Paging,
  fetch: (limit: number, offset: number) => Promise<Row[]>,
  describe: (rows: Row[]) => Item[] | Promise<Item[]>,
): Promise<Paged<Item>> {
  const rows = await fetch(perPage + 1, (page - 1) * perPage);
  const items = rows.length > 0 ? await describe(rows.slice(0, perPage)) : [];
  return { items, page, perPage, nextPage: rows.length > perPage ? page + 1 : null, asOf };
}

export function pageOf<Item>(all: Item[], paging: Paging): Promise<Paged<Item>> {
  const fetch = (limit: number, offset: number) =>
    Promise.resolve(all.slice(offset, offset + limit));
  return paged(paging, fetch, (rows) => rows);
}

export type ShownSighting = Awaited<ReturnType<typeof describeSightings>>[number];

/** The rows of `failures` that meet a condition, newest first. */
export function listSightings(db: Database, condition: Expression<SqlBool>, paging: Paging) {
  const { asOf } = paging;
  const matching = db.selectFrom("failures").select("id").where(condition);
  const query = (asOf ? matching.where("created_at", "<=", asOf.getTime()) : matching)
    .orderBy("created_at", "desc")
    .orderBy("id", "desc");
  const fetch = (limit: number, offset: number) => query.limit(limit).offset(offset).execute();
  return pageOfSightings(db, fetch, paging);
}

/** `fetch` gives ids of rows of `failures`, newest first and none later than `paging.asOf`. */
export async function pageOfSightings(
  db: Database,
  fetch: (limit: number, offset: number) => Promise<{ id: number }[]>,
  paging: Paging,
) {
  return pinned(await paged(paging, fetch, (rows) => describeSightings(db, rows)));
}

/** For a list with the newest first: its further pages leave out whatever comes after its first row. */
export function pinned<Item extends { at: Date }>(list: Paged<Item>): Paged<Item> {
  const newest = list.page === 1 ? list.items[0]?.at : null;
  return { ...list, asOf: list.asOf ?? newest ?? null };
}

const selectSightings = prepared((db, ids: Slot<number[]>) =>
  db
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
      "failures.thread_id",
      "number",
      "type",
      "title",
      "author",
      "threads.url",
    ])
    .where("failures.id", "in", ids)
    .orderBy("failures.created_at", "desc")
    .orderBy("failures.id", "desc"),
);

async function describeSightings(db: Database, found: { id: number }[]) {
  const ids = found.map(({ id }) => id);
  const rows = await selectSightings(db, ids);
  return rows.map((row) => {
    const { number, type, title, author, url, thread_id, created_at, build_url, ...sighting } = row;
    return {
      ...sighting,
      subjects: textsSchema.parse(JSON.parse(sighting.subjects)),
      at: new Date(created_at),
      buildUrl: webUrl(build_url),
      thread: describeThread({ id: thread_id, number, type, title, author, url }),
    };
  });
}

export type NamedThread = ReturnType<typeof describeThread>;

/** A failed build has no number on GitHub, so its page goes by its id. */
export function describeThread(row: ThreadIdentity & { id: number }) {
  const { id, number, type, title, author, url } = row;
  return { number, type, title, author, url: webUrl(url), ...(number === null && { id }) };
}

export type ShownMark = ReturnType<typeof describeMark>;
export type ShownOutcome = ReturnType<typeof describeOutcome>;

export function describeMark({ kind, number, author, note, at, url, worker, other }: Mark) {
  return {
    ...{ kind, author, note, worker },
    thread: number,
    at: new Date(at),
    url: webUrl(url),
    other: other && { number: other.number, commit: other.commit, url: webUrl(other.url) },
  };
}

export function describeOutcome({ kind, at, byNumber, byCommit, url }: Outcome) {
  return { kind, at: new Date(at), byNumber, byCommit, url: webUrl(url) };
}
