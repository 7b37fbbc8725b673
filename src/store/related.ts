import { sql } from "kysely";
import type { IndexKeys } from "../history/index-keys.js";
import {
  MOST_POSTINGS,
  rankRelated,
  toPostings,
  type Candidate,
  type Held,
  type TermPosting,
} from "../history/rank-related.js";
import { prepared, preparedOne, type Slot } from "./prepared.js";
import type { Database } from "./tables.js";

// The two indexes by which related incidents are found: what the parsers read, and the text itself.

/** An incident that is seen in ever new surroundings would otherwise come to resemble everything. */
const MOST_TERMS_OF_INCIDENT = 150;

interface Place {
  repository_id: number;
  incident_id: number;
  thread_id: number;
  seen_at: number;
}

interface Moment {
  repositoryId: number;
  at: number;
  /** The asking thread, whose own entries must not count. */
  threadId?: number;
}

export async function indexForRelated(
  db: Database,
  place: Place,
  keys: IndexKeys,
  isGeneric: boolean,
): Promise<void> {
  const features = keys.features.map(({ key }) => key);
  if (features.length > 0) await upsertFeatures(db, place, features);
  // A generic fingerprint pools unrelated faults, so each of them brings its own text.
  if (!isGeneric && (await countTerms(db, place.incident_id)).count >= MOST_TERMS_OF_INCIDENT)
    return;
  const postings = toPostings(keys.terms);
  if (postings.length > 0) await upsertTerms(db, place, postings);
}

/** The incidents that had enough in common with a failure by that moment, best first. */
export async function findRelated(
  db: Database,
  { repositoryId, at, threadId = 0 }: Moment,
  { features, terms }: IndexKeys,
): Promise<Candidate[]> {
  const moment = { repositoryId, at, threadId };
  const [keys, ids] = [features.map(({ key }) => key), terms.map(({ id }) => id)];
  const ofFeatures = keys.length > 0 ? await selectFeatureHolders(db, moment, keys) : [];
  const ofTerms = ids.length > 0 ? await selectTermHolders(db, moment, ids) : [];
  return rankRelated(
    withHolders(features, ofFeatures, Number),
    withHolders(terms, ofTerms, parsePosting),
  );
}

function withHolders<Key, Holder>(
  keys: Key[],
  rows: HoldersRow[],
  parse: (text: string) => Holder,
) {
  const held: Held<Key, Holder>[] = [];
  for (const { place, holders } of rows) {
    const key = keys[place];
    if (key) held.push({ key, holders: holders?.split(";").map(parse) ?? [] });
  }
  return held;
}

function parsePosting(text: string): TermPosting {
  const [incident = 0, thread = 0, weight = 0, total = 0] = text.split(",").map(Number);
  return { incident, thread, weight, total };
}

/** A feature keeps the time at which the incident first showed it. */
const upsertFeatures = prepared(
  (db, { thread_id, ...place }: Slot<Place>, features: Slot<string[]>) =>
    db
      .insertInto("features")
      .values(features.map((feature) => ({ ...place, feature })))
      .onConflict((conflict) =>
        conflict
          .columns(["repository_id", "feature", "incident_id"])
          .doUpdateSet({ seen_at: place.seen_at })
          .where("features.seen_at", ">", place.seen_at),
      ),
);

const upsertTerms = prepared(
  (db, place: Slot<Place>, postings: Slot<ReturnType<typeof toPostings>>) =>
    db
      .insertInto("terms")
      .values(postings.map((posting) => ({ ...place, ...posting })))
      .onConflict((conflict) =>
        conflict
          .columns(["repository_id", "term", "incident_id"])
          .doUpdateSet({ seen_at: place.seen_at, thread_id: place.thread_id })
          .where("terms.seen_at", ">", place.seen_at),
      ),
);

const countTerms = preparedOne(
  (_db, incident: Slot<number>) =>
    sql<{ count: number }>`select count(*) as count from terms where incident_id = ${incident}`,
);

/** Each key's holders come as one text, as a row for each would take most of a look-up's time. */
interface HoldersRow {
  place: number;
  holders: string | null;
}

function wanted(keys: Slot<string[] | number[]>, type: "text" | "bigint") {
  const rows = keys.map((key, place) => sql`(${sql.lit(place)}, cast(${key} as ${sql.raw(type)}))`);
  return sql`with wanted (place, key) as (values ${sql.join(rows)})`;
}

const selectFeatureHolders = prepared(
  (_db, { repositoryId, at, threadId }: Slot<Moment>, features: Slot<string[]>) => sql<HoldersRow>`
    ${wanted(features, "text")}
    select place, (select string_agg(cast(incident_id as text), ';') from (
      select incident_id from features
      where repository_id = ${repositoryId} and feature = key and seen_at <= ${at}
        and (seen_at < ${at} or incident_id not in (select incident_id from failures where thread_id = ${threadId}))
      order by incident_id desc limit ${sql.lit(MOST_POSTINGS)}) as latest) as holders
    from wanted`,
);

/** A common term gets no row. */
const selectTermHolders = prepared(
  (_db, { repositoryId, at, threadId }: Slot<Moment>, terms: Slot<number[]>) => {
    const postings = sql`terms
      where repository_id = ${repositoryId} and term = key and seen_at <= ${at} and thread_id <> ${threadId}`;
    return sql<HoldersRow>`
      ${wanted(terms, "bigint")}
      select place, (
        select string_agg(incident_id || ',' || thread_id || ',' || weight || ',' || total, ';') from ${postings}
      ) as holders
      from wanted where (select 1 from ${postings} limit 1 offset ${sql.lit(MOST_POSTINGS - 1)}) is null`;
  },
);
