import { sql } from "kysely";
import type { Fingerprinted } from "../history/fingerprint.js";
import type { History, Incident } from "../history/incident.js";
import { indexKeysOf, type Surroundings } from "../history/index-keys.js";
import type { Candidate } from "../history/rank-related.js";
import type { Kind } from "../log/failure.js";
import { marksOnIncidents } from "./marks.js";
import { prepared, type Slot } from "./prepared.js";
import { findRelated } from "./related.js";
import { sightingsOf, type Viewpoint } from "./sightings.js";
import type { Database, Flag } from "./tables.js";

// Every query here is bounded, so a look-up costs the same whatever the history's size.
const OWN_SIGHTINGS = 50;
const RELATED_SIGHTINGS = 10;
const MOST_RELATED = 6;
const MOST_JOINED = 10;

interface IncidentRow {
  id: number;
  fingerprint: string;
  kind: Kind;
  is_generic: Flag;
  last_seen: number;
}

/** The failure's own incident, and the related ones. */
export async function historyOf(
  db: Database,
  view: Viewpoint,
  failure: Fingerprinted,
  report?: Surroundings,
): Promise<History> {
  const ranked = await findRelated(db, view, indexKeysOf(failure, report));
  return assembleHistory(db, view, failure, ranked);
}

/** Related incidents cost most of a look-up, and move no verdict. This leaves them out. */
export function ownHistoryOf(db: Database, view: Viewpoint, failure: Fingerprinted) {
  return assembleHistory(db, view, failure, []);
}

async function assembleHistory(
  db: Database,
  view: Viewpoint,
  failure: Fingerprinted,
  ranked: Candidate[],
): Promise<History> {
  const { fingerprints, marks } = await joinedIncidents(db, view.repositoryId, failure.fingerprint);
  const candidates = ranked.slice(0, MOST_RELATED + 1);

  const ids = candidates.map(({ incident }) => incident);
  const incidents = await findIncidents(db, view.repositoryId, fingerprints, ids);
  const own = incidents.filter(({ fingerprint }) => fingerprints.includes(fingerprint));
  const limitOf = (id: number) =>
    own.some((each) => each.id === id) ? OWN_SIGHTINGS : RELATED_SIGHTINGS;
  const wanted = incidents.map(({ id }) => ({ id, most: limitOf(id) }));
  const sightings = await sightingsOf(db, view, wanted);

  const assemble = (members: IncidentRow[]): Incident => {
    const lists = members.map(({ id }) => ({ id, list: sightings.get(id) ?? [] }));
    return {
      sightings: lists.flatMap(({ list }) => list).sort((a, b) => a.at - b.at),
      isTruncated: lists.some(({ id, list }) => list.length > limitOf(id)),
      isWorkerFault: members.every(({ kind }) => kind === "infrastructure"),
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
  (
    _db,
    repositoryId: Slot<number>,
    fingerprints: Slot<string[]>,
    ids: Slot<number[]>,
  ) => sql<IncidentRow>`
    select id, fingerprint, kind, is_generic,
      (select max(created_at) from failures where incident_id = incidents.id) as last_seen
    from incidents where id in (
      select id from incidents
      where repository_id = ${repositoryId} and fingerprint in (${sql.join(fingerprints)})
      ${sql.join(
        ids.map((id) => sql`union all select cast(${id} as bigint)`),
        sql` `,
      )})`,
);
