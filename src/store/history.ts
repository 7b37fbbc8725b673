import { sql } from "kysely";
import type { Fingerprinted } from "../history/fingerprint.js";
import type { History, Incident, Sighting } from "../history/incident.js";
import { indexKeysOf, type FailureContext } from "../history/index-keys.js";
import { crowdsOutRelated } from "../history/similar.js";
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
  kind: Kind;
  is_generic: Flag;
  last_seen: number;
}

/** The failure's own incident, and the related ones. */
export async function historyOf(
  db: Database,
  view: Viewpoint,
  failure: Fingerprinted,
  report?: FailureContext,
): Promise<History> {
  const own = await findOwn(db, view, failure);
  if (own.incident && crowdsOutRelated(failure, own.incident))
    return { own: own.incident, related: [] };

  const ranked = await findRelated(db, view, indexKeysOf(failure, report));
  const candidates = ranked
    .slice(0, MOST_RELATED + 1)
    // A generic failure is at most related to those that share its fingerprint.
    .filter(({ incident }) => failure.generic || !own.sightings.has(incident));
  if (candidates.length === 0) return { own: own.incident, related: [] };
  const rows = await selectById(
    db,
    candidates.map(({ incident }) => incident),
  );
  const others = rows.filter(({ id }) => !own.sightings.has(id));
  const sightings = await sightingsOf(db, view, others, RELATED_SIGHTINGS);
  const related = candidates.flatMap(({ incident: id, ...match }) => {
    const row = rows.find((each) => each.id === id);
    if (!row) return [];
    const incident = own.sightings.has(id)
      ? assemble([row], own.sightings, OWN_SIGHTINGS)
      : assemble([row], sightings, RELATED_SIGHTINGS);
    return { ...match, incident, isGeneric: row.is_generic === 1 };
  });
  return { own: own.incident, related };
}

/** Related incidents cost most of a look-up, and move no verdict. This leaves them out. */
export async function ownHistoryOf(db: Database, view: Viewpoint, failure: Fingerprinted) {
  return { own: (await findOwn(db, view, failure)).incident, related: [] };
}

async function findOwn(db: Database, view: Viewpoint, { fingerprint }: Fingerprinted) {
  const { fingerprints, marks } = await joinedIncidents(db, view.repositoryId, fingerprint);
  const rows = (await selectByFingerprint(db, view.repositoryId, fingerprints)).sort(
    (a, b) => a.id - b.id,
  );
  const sightings = await sightingsOf(db, view, rows, OWN_SIGHTINGS);
  const incident = rows.length > 0 ? assemble(rows, sightings, OWN_SIGHTINGS, marks) : null;
  return { incident, sightings };
}

function assemble(
  members: IncidentRow[],
  sightings: Map<number, Sighting[]>,
  most: number,
  marks: Incident["marks"] = [],
): Incident {
  const lists = members.map(({ id }) => sightings.get(id) ?? []);
  return {
    sightings: lists.flat().sort((a, b) => a.at - b.at),
    isTruncated: lists.some((list) => list.length > most),
    isWorkerFault: members.every(({ kind }) => kind === "infrastructure"),
    lastSeenAt: Math.max(...members.map((member) => member.last_seen)),
    marks,
  };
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

const SELECT_INCIDENTS = sql`
  select id, kind, is_generic,
    (select max(created_at) from failures where incident_id = incidents.id) as last_seen
  from incidents`;

const selectByFingerprint = prepared(
  (_db, repositoryId: Slot<number>, fingerprints: Slot<string[]>) => sql<IncidentRow>`
    ${SELECT_INCIDENTS} where repository_id = ${repositoryId} and fingerprint in (${sql.join(fingerprints)})`,
);

const selectById = prepared(
  (_db, ids: Slot<number[]>) =>
    sql<IncidentRow>`${SELECT_INCIDENTS} where id in (${sql.join(ids)})`,
);
