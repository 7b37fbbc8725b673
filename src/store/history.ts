import { sql } from "kysely";
import type { Fingerprinted } from "../history/fingerprint.js";
import type { History, Incident, Sighting } from "../history/incident.js";
import { marksOnIncidents } from "./marks.js";
import { outcomesOf } from "./outcomes.js";
import { prepared } from "./prepared.js";
import { findRelated } from "./related.js";
import type { Database, Flag } from "./tables.js";
import type { ThreadIdentity } from "./threads.js";

// Every query here is bounded, so a look-up costs the same whatever the history's size.
const OWN_SIGHTINGS = 50;
const RELATED_SIGHTINGS = 10;
const MOST_RELATED = 6;
const MOST_JOINED = 10;

/** History as one report sees it: one repository's other threads, up to the report's time. */
export interface Viewpoint {
  repositoryId: number;
  number: number | null;
  /** For a failed build's thread, which has no number. */
  threadId?: number;
  at: number;
}

interface IncidentRow {
  id: number;
  fingerprint: string;
  is_generic: Flag;
  last_seen: number;
}

interface SightingRow
  extends ThreadIdentity, Pick<Sighting, "at" | "source" | "builder" | "worker"> {
  id: number;
  incident_id: number;
  thread_id: number;
  subjects: string;
  is_suspected: Flag;
  is_blamed: Flag;
  is_witness: Flag;
  build_url: string | null;
}

export async function historyOf(
  db: Database,
  view: Viewpoint,
  failure: Fingerprinted,
  passage?: string,
): Promise<History> {
  const { fingerprints, marks } = await joinedIncidents(db, view.repositoryId, failure.fingerprint);
  const ranked = await findRelated(db, view, failure, passage);
  const candidates = ranked.slice(0, MOST_RELATED + 1);

  const ids = candidates.map(({ incident }) => incident);
  const incidents = await findIncidents(db, view.repositoryId, fingerprints, ids);
  const own = incidents.filter(({ fingerprint }) => fingerprints.includes(fingerprint));
  const limitOf = (id: number) =>
    own.some((each) => each.id === id) ? OWN_SIGHTINGS : RELATED_SIGHTINGS;
  const sightings = await sightingsOf(
    db,
    view,
    incidents.map(({ id }) => id),
    limitOf,
  );

  const assemble = (members: IncidentRow[]): Incident => {
    const lists = members.map(({ id }) => ({ id, list: sightings.get(id) ?? [] }));
    return {
      sightings: lists.flatMap(({ list }) => list).sort((a, b) => a.at - b.at),
      isTruncated: lists.some(({ id, list }) => list.length > limitOf(id)),
      lastSeenAt: Math.max(...members.map((member) => member.last_seen)),
      marks: members === own ? marks : [],
    };
  };
  const related = candidates.flatMap(({ incident, ...match }) => {
    const member = incidents.find(({ id }) => id === incident);
    // A generic failure is at most related to those that share its fingerprint.
    const isOwn = !failure.generic && own.some(({ id }) => id === incident);
    if (!member || isOwn) return [];
    return { ...match, incident: assemble([member]), isGeneric: member.is_generic === 1 };
  });
  return { own: own.length > 0 ? assemble(own) : null, related };
}

/** A fingerprint with all that maintainers joined to it, and the marks on any of them. */
export async function joinedIncidents(db: Database, repositoryId: number, fingerprint: string) {
  let fingerprints = [fingerprint];
  for (;;) {
    const marks = await marksOnIncidents(db, repositoryId, fingerprints);
    const joins = marks.filter(({ kind }) => kind === "same-as");
    const reached = joins.flatMap((mark) => [mark.fingerprint, mark.otherFingerprint]);
    const grown = [...new Set([...fingerprints, ...reached])].filter((each) => each !== null);
    if (grown.length === fingerprints.length || grown.length > MOST_JOINED)
      return { fingerprints, marks };
    fingerprints = grown;
  }
}

const findIncidents = prepared(
  (_db, repositoryId: number, fingerprints: string[], ids: number[]) => sql<IncidentRow>`
    select id, fingerprint, is_generic,
      (select max(created_at) from failures where incident_id = incidents.id) as last_seen
    from incidents where id in (
      select id from incidents
      where repository_id = ${repositoryId} and fingerprint in (${sql.join(fingerprints)})
      ${sql.join(
        ids.map((id) => sql`union all select cast(${id} as bigint)`),
        sql` `,
      )})`,
);

/** Each incident's latest sightings and its very first, oldest first. */
async function sightingsOf(
  db: Database,
  view: Viewpoint,
  ids: number[],
  limitOf: (id: number) => number,
) {
  const byIncident = new Map<number, Sighting[]>();
  const rows: SightingRow[] = [];
  for (const id of ids) {
    const latest = await sightingRows(db, view, id, "desc", limitOf(id));
    const first = latest.length < limitOf(id) ? [] : await sightingRows(db, view, id, "asc", 1);
    rows.push(...first.filter((row) => row.id !== latest.at(-1)?.id), ...latest.reverse());
  }
  const outcomes = await outcomesOf(
    db,
    view.repositoryId,
    rows.map(({ number }) => number),
  );
  for (const { incident_id, number, type, title, author, url, ...row } of rows) {
    const sightings = byIncident.get(incident_id) ?? [];
    sightings.push({
      thread: { number, type, title, author, url, outcomes: outcomes.get(number) ?? [] },
      threadId: row.thread_id,
      at: row.at,
      source: row.source,
      builder: row.builder,
      worker: row.worker,
      subjects: JSON.parse(row.subjects) as string[],
      buildUrl: row.build_url,
      suspected: row.is_suspected === 1 && type !== "issue",
      isWitness: row.is_witness === 1,
      blamed: row.is_blamed === 1,
    });
    byIncident.set(incident_id, sightings);
  }
  return byIncident;
}

async function sightingRows(
  db: Database,
  view: Viewpoint,
  id: number,
  order: "asc" | "desc",
  limit: number,
) {
  const { rows } = await sql<SightingRow>`
    select failures.id, incident_id, thread_id, created_at as at, source, builder, worker, subjects, is_suspected,
      is_witness, (select build_url from reports where reports.id = report_id) as build_url,
      case failures.blame when 'this-change' then 1 else 0 end as is_blamed,
      number, type, title, author, url
    from failures join threads on threads.id = thread_id
    where incident_id = ${id} and created_at <= ${view.at} and coalesce(number, -1) <> ${view.number ?? 0}
      and thread_id <> ${view.threadId ?? 0}
      -- A build that the pull request may have broken says nothing of the time before it.
      and not exists (
        select 1 from suspects where suspects.thread_id = threads.id and suspects.number = ${view.number ?? 0})
    order by created_at ${sql.raw(order)}, failures.id ${sql.raw(order)} limit ${sql.lit(limit)}
  `.execute(db);
  return rows;
}
