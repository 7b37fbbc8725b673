import { sql, type Expression, type SqlBool } from "kysely";
import type { Attempt } from "../history/search-query.js";
import { JOINER } from "../history/search-tokens.js";
import { isPostgres } from "./migrate.js";
import { writtenLast } from "./open-database.js";
import { prepared, preparedRow, type Operand, type Slot } from "./prepared.js";
import type { Database } from "./tables.js";

// Each sighting's tokens, in SQLite's FTS5 or under a GIN index of PostgreSQL. Tokens hold only
// letters, digits, `_` and `·`, so they need no escaping in either's query language.

/** What to look for, and which part of the answer is wanted. */
export interface Lookup {
  attempt: Attempt;
  /** On the rows of `failures`. */
  condition: Expression<SqlBool>;
  /** Later sightings are left out. */
  until: number | null;
  limit: number;
  offset: number;
}

/**
 * FTS5 gives matches in the order of their row ids, and can stop after a page. So a sighting's row id,
 * its position, is its time followed by this many bits that count sightings of one millisecond.
 */
const COUNTER_BITS = sql.lit(20);
/** In the year 2248. */
const LATEST_TIME = 2 ** 43 - 2;
const RECENT_ENTRIES = 500;
const MANY_MATCHES = 1000;
const MOST_COMPLETIONS = 30;
const LAST_CHARACTER = "\u{10FFFF}";

/** Call it inside `atomically`. */
export async function addToSearch(db: Database, failureId: number, at: number, tokens: string) {
  if (isPostgres(db)) {
    await insertEntry(db, failureId, at, tokens);
    return;
  }
  await insertPosition(db, failureId, Math.min(at, LATEST_TIME));
  addTokens(db, [failureId, tokens]);
}

/** The ids of the matching rows of `failures`, newest first. */
export function findInSearch(db: Database, lookup: Lookup): Promise<{ id: number }[]> {
  return isPostgres(db) ? findInPostgres(db, lookup) : findInSqlite(db, lookup);
}

/**
 * A GIN index reads every match before it gives one, so it suits a rare phrase. A common one is found
 * sooner by going back in time. PostgreSQL's planner cannot tell which is which, so both are tried.
 */
async function findInPostgres(db: Database, { attempt, condition, until, limit, offset }: Lookup) {
  const isMatch = sql`tokens @@ cast(${spellForPostgres(attempt)} as tsquery)`;
  const entries = sql`
    select * from search_entries where created_at <= ${until ?? Number.MAX_SAFE_INTEGER}`;
  const newest = sql`${entries} order by created_at desc, failure_id desc limit ${RECENT_ENTRIES}`;
  const pageOf = async (found: Expression<unknown>) => {
    const query = sql<{ id: number }>`
      select failure_id as id from (${found}) as found join failures on failures.id = failure_id
      where ${condition}
      order by found.created_at desc, failure_id desc limit ${limit} offset ${offset}`;
    return (await query.execute(db)).rows;
  };

  const recent = await pageOf(sql`select * from (${newest}) as newest where ${isMatch}`);
  if (recent.length === limit) return recent;
  const { rows } = await sql<{ id: number }>`
    select failure_id as id from search_entries where ${isMatch} limit ${MANY_MATCHES}`.execute(db);
  if (rows.length === 0) return [];
  if (rows.length < MANY_MATCHES)
    return pageOf(sql`${entries} and failure_id = any(${rows.map(({ id }) => id)})`);
  // Inside `case`, the match is hidden from the planner, which would otherwise use the GIN index.
  return pageOf(sql`${entries} and case when ${isMatch} then true end`);
}

async function findInSqlite(db: Database, { attempt, condition, until, limit, offset }: Lookup) {
  const end = firstPositionAt(Math.min(until ?? LATEST_TIME, LATEST_TIME) + 1);
  const query = sql<{ id: number }>`
    select failure_id as id from search_index
    cross join search_entries on position = search_index.rowid
    cross join failures on failures.id = failure_id
    where search_index match ${await spellForSqlite(db, attempt)}
      and search_index.rowid < ${end} and ${condition}
    order by search_index.rowid desc limit ${limit} offset ${offset}`;
  return (await query.execute(db)).rows;
}

function spellForPostgres({ alternatives, isPrefix }: Attempt): string {
  const allOf = (tokens: string[]) => tokens.map((token) => `'${token}'`).join(" & ");
  return alternatives.map((tokens) => `(${allOf(tokens)}${isPrefix ? ":*" : ""})`).join(" | ");
}

async function spellForSqlite(db: Database, { alternatives, isPrefix }: Attempt): Promise<string> {
  const spelled = [];
  for (const tokens of alternatives) {
    const quoted = tokens.map((token) => `"${token}"`);
    if (isPrefix) quoted.splice(-1, 1, await spellPrefix(db, tokens.at(-1) ?? ""));
    spelled.push(`(${quoted.join(" AND ")})`);
  }
  return spelled.join(" OR ");
}

/**
 * For a prefix, FTS5 reads every match before it gives the first. For whole tokens it can stop after
 * a page, so a prefix with few completions is spelled as those.
 */
async function spellPrefix(db: Database, prefix: string): Promise<string> {
  await sql`create virtual table if not exists temp.search_tokens
    using fts5vocab(main, search_index, instance)`.execute(db);
  const completions = [`"${prefix}"`];
  for (let after = prefix; completions.length <= MOST_COMPLETIONS;) {
    const token = (await firstTokenFrom(db, `${after}\x01`, prefix + LAST_CHARACTER))?.term;
    if (token === undefined) return `(${completions.join(" OR ")})`;
    // A pair that begins with a completion adds nothing to it, so all such pairs are passed over.
    const joint = token.indexOf(JOINER, prefix.length);
    if (joint < 0) completions.push(`"${token}"`);
    after = joint < 0 ? token : token.slice(0, joint + 1) + LAST_CHARACTER;
  }
  return `"${prefix}"*`;
}

const firstTokenFrom = preparedRow(
  (_db, first: Slot<string>, last: Slot<string>) => sql<{ term: string }>`
    select term from temp.search_tokens where term >= ${first} and term <= ${last} limit 1`,
);

function firstPositionAt(time: Operand<number>) {
  return sql`(cast(${time} as integer) << ${COUNTER_BITS})`;
}

const insertEntry = prepared(
  (_db, failureId: Slot<number>, at: Slot<number>, tokens: Slot<string>) => sql`
    insert into search_entries (failure_id, created_at, tokens)
    values (${failureId}, ${at}, array_to_tsvector(string_to_array(${tokens}, ' ')))`,
);

const insertPosition = prepared((_db, failureId: Slot<number>, at: Slot<number>) => {
  const first = firstPositionAt(at);
  return sql`
    insert into search_entries (position, failure_id)
    select coalesce(max(position) + 1, ${first}), ${failureId} from search_entries
    where position >= ${first} and position < ${first} + (1 << ${COUNTER_BITS})`;
});

/** FTS5 writes a segment for each statement, and merges them later. So one statement is best. */
const addTokens = writtenLast((db, entries: [failureId: number, tokens: string][]) =>
  insertTokens(db, JSON.stringify(entries)),
);

/** A position may not fit a JavaScript number, so it never leaves the database. */
const insertTokens = prepared(
  (_db, entries: Slot<string>) => sql`
    insert into search_index (rowid, tokens)
    select position, value ->> 1 from json_each(${entries})
    cross join search_entries on failure_id = value ->> 0`,
);
