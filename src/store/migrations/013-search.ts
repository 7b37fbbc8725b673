import { sql, type Kysely } from "kysely";

const POSTGRES = [
  `create table search_entries (
    failure_id bigint primary key references failures (id) on delete cascade,
    created_at bigint not null,
    tokens tsvector not null)`,
  "create index search_entries_by_tokens on search_entries using gin (tokens)",
  "create index search_entries_by_time on search_entries (created_at, failure_id)",
];

const SQLITE = [
  `create table search_entries (
    position integer primary key,
    failure_id bigint not null unique references failures (id) on delete cascade)`,
  `create virtual table search_index using fts5 (
    tokens, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_'")`,
  `create trigger search_entries_deleted after delete on search_entries
    begin delete from search_index where rowid = old.position; end`,
];

/** It starts empty, and fills as stored reports are read anew. */
export async function createSearchIndex(db: Kysely<unknown>, isPostgres: boolean): Promise<void> {
  for (const statement of isPostgres ? POSTGRES : SQLITE) await sql.raw(statement).execute(db);
}
