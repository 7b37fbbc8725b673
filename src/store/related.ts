import { sql } from "kysely";
import type { IndexKeys } from "../history/index-keys.js";
import {
  MOST_POSTINGS,
  rankRelated,
  toPostings,
  type Candidate,
  type FeaturePosting,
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
  return rankRelated(
    [features, keys.length > 0 ? await featurePostings(db, moment, keys) : []],
    [terms, ids.length > 0 ? await termPostings(db, moment, ids) : []],
  );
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

const featurePostings = prepared(
  (_db, { repositoryId, at, threadId }: Slot<Moment>, features: Slot<string[]>) => {
    const lookups = features.map(
      (feature) => sql`select * from (
      select feature, incident_id as incident from features
      where repository_id = ${repositoryId} and feature = ${feature} and seen_at <= ${at}
        and (seen_at < ${at} or incident_id not in (select incident_id from failures where thread_id = ${threadId}))
      order by incident_id desc limit ${sql.lit(MOST_POSTINGS)}) as postings`,
    );
    return sql<FeaturePosting>`${sql.join(lookups, sql` union all `)}`;
  },
);

const termPostings = prepared(
  (_db, { repositoryId, at, threadId }: Slot<Moment>, terms: Slot<number[]>) => {
    const lookups = terms.map(
      (term) => sql`select * from (
      select term, incident_id as incident, thread_id as thread, weight, total from terms
      where repository_id = ${repositoryId} and term = ${term} and seen_at <= ${at} and thread_id <> ${threadId}
      order by incident_id desc limit ${sql.lit(MOST_POSTINGS)}) as postings`,
    );
    return sql<TermPosting>`${sql.join(lookups, sql` union all `)}`;
  },
);
