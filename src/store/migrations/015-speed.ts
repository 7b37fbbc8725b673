import { sql, type Kysely } from "kysely";

const INNOCENCE = [
  "alter table failures add column is_innocent integer not null default 0",
  `update failures set is_innocent = 1 where blame = 'not-this-change'
    and thread_id in (select id from threads where type = 'pull' and blame = 'not-this-change')`,
  `create index failures_of_innocents on failures (repository_id, incident_id, thread_id, created_at, is_innocent)
    where is_innocent = 1`,
];

/** With one more column, each answers a query on a large incident without reading its rows. */
const WIDER = Object.entries({
  failures_by_verdict: "repository_id, blame, incident_id, thread_id, created_at, builder",
  failures_by_incident_id_created_at_id: "incident_id, created_at, id, thread_id",
}).flatMap(([name, columns]) => [
  `drop index ${name}`,
  `create index ${name} on failures (${columns})`,
]);

/** While these lacked the repository, SQLite took another index and read every streak on each poll. */
const STREAKS = ["review_at", "tell_at", "breakage_id"].flatMap((column) => [
  `drop index streaks_by_${column}`,
  `create index streaks_by_${column} on streaks (repository_id, ${column}) where ${column} is not null`,
]);

/** A feature's rows then lie together. No table refers to this one, so it is safe to drop. */
const FEATURES_IN_SQLITE = [
  `create table clustered_features (
    repository_id bigint not null,
    feature text not null,
    incident_id bigint not null references incidents (id) on delete cascade,
    seen_at bigint not null,
    primary key (repository_id, feature, incident_id)) without rowid`,
  `insert into clustered_features
    select repository_id, feature, incident_id, seen_at from features order by 1, 2, 3`,
  "drop table features",
  "alter table clustered_features rename to features",
  "create index features_by_incident_id on features (incident_id)",
];

export async function speedUpLookups(db: Kysely<unknown>, isPostgres: boolean): Promise<void> {
  for (const statement of [
    ...INNOCENCE,
    ...WIDER,
    ...STREAKS,
    ...(isPostgres ? [] : FEATURES_IN_SQLITE),
  ])
    await sql.raw(statement).execute(db);
}
