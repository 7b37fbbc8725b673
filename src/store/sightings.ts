import { sql } from "kysely";
import type { Sighting } from "../history/incident.js";
import { spellingsOfLink } from "../report/message-parts.js";
import type { Source } from "../report/report.js";
import type { Blame } from "../verdict/evidence.js";
import { outcomesOf } from "./outcomes.js";
import { prepared, type Slot } from "./prepared.js";
import { textsSchema } from "./schemas.js";
import type { Database, Flag } from "./tables.js";
import type { ThreadIdentity } from "./threads.js";

/** History as one report sees it: one repository's other threads, up to the report's time. */
export interface Viewpoint {
  repositoryId: number;
  number: number | null;
  /** For a failed build's thread, which has no number. */
  threadId?: number;
  at: number;
}

interface SightingRow
  extends ThreadIdentity, Pick<Sighting, "at" | "source" | "builder" | "worker"> {
  id: number;
  thread_id: number;
  subjects: string;
  details: string | null;
  is_suspected: Flag;
  is_blamed: Flag;
  thread_blame: Blame | null;
  is_witness: Flag;
  build_url: string | null;
  merged_at: number | null;
}

type View = Required<Viewpoint> & { number: number };

/** Mended threads are looked for among this many of an incident's first and latest sightings. */
const SEARCHED = 300;
const MOST_MENDED = 10;

/**
 * Each incident's sightings, oldest first. Of a long-lived one it gives the `most` latest, the very first,
 * and some on threads that were reverted, fixed or closed, as those tell how it ended.
 */
export async function sightingsOf(
  db: Database,
  viewpoint: Viewpoint,
  incidents: { id: number }[],
  most: number,
) {
  const { repositoryId, number, threadId = 0, at } = viewpoint;
  const view = { repositoryId, number: number ?? 0, threadId, at };
  const found = [];
  for (const { id } of incidents) {
    const latest = (await latestSightings(db, view, id, most)).reverse();
    const all = latest.length < most ? [] : await notableSightings(db, view, id);
    const earlier = all.filter((row) => !latest.some((each) => each.id === row.id));
    found.push({ id, earlier, latest });
  }
  const rows = found.flatMap(({ earlier, latest }) => [...earlier, ...latest]);
  const outcomes = await outcomesOf(
    db,
    repositoryId,
    rows.map((row) => row.number),
  );

  const threadOf = ({ number, type, title, author, url }: SightingRow) => {
    return { number, type, title, author, url, outcomes: outcomes.get(number) ?? [] };
  };
  const describe = (row: SightingRow, followsGap: boolean): Sighting => ({
    thread: threadOf(row),
    threadId: row.thread_id,
    at: row.at,
    // A check that ran before the merge built another revision than the one that landed.
    mergedAt: row.source === "reporter" ? row.merged_at : null,
    source: row.source,
    builder: row.builder,
    worker: row.worker,
    subjects: textsSchema.parse(JSON.parse(row.subjects)),
    details: row.details === null ? [] : textsSchema.parse(JSON.parse(row.details)),
    buildUrl: row.build_url,
    suspected: row.is_suspected === 1 && row.type !== "issue",
    isWitness: row.is_witness === 1,
    blamed: row.is_blamed === 1,
    isThreadBlamed: row.thread_blame === "this-change",
    followsGap,
  });
  return new Map(
    found.map(({ id, earlier, latest }) => {
      const sightings = [...earlier, ...latest].map((row, index) =>
        describe(row, index > 0 && index <= earlier.length),
      );
      return [id, sightings];
    }),
  );
}

function selectSightings(view: Slot<View>) {
  return sql`
    select failures.id, thread_id, created_at as at, source, builder, worker, subjects, details,
      is_suspected, is_witness, (select build_url from reports where reports.id = report_id) as build_url,
      case failures.blame when 'this-change' then 1 else 0 end as is_blamed,
      number, type, title, author, url, merged_at, threads.blame as thread_blame
    from failures join threads on threads.id = thread_id
    where created_at <= ${view.at} and coalesce(number, -1) <> ${view.number} and thread_id <> ${view.threadId}
      -- A build that the pull request may have broken says nothing of the time before it.
      and not exists (
        select 1 from suspects where suspects.thread_id = threads.id and suspects.number = ${view.number})`;
}

/** `+ 0` stops SQLite from planning the query anew whenever its limit is bound. */
const latestSightings = prepared(
  (_db, view: Slot<View>, incident: Slot<number>, most: Slot<number>) => sql<SightingRow>`
    ${selectSightings(view)} and incident_id = ${incident}
    order by created_at desc, failures.id desc limit ${most} + 0`,
);

const notableSightings = prepared((_db, view: Slot<View>, incident: Slot<number>) => {
  const threadsFrom = (end: "asc" | "desc") => sql`
    select thread_id from (
      select thread_id from failures where incident_id = ${incident} and created_at <= ${view.at}
      order by created_at ${sql.raw(end)} limit ${sql.lit(SEARCHED)}) as searched`;
  const blamedThreads = sql`
    select thread_id from (
      select distinct thread_id from failures
      where repository_id = ${view.repositoryId} and blame = 'this-change' and incident_id = ${incident}
      order by thread_id desc limit ${sql.lit(SEARCHED)}) as blamed`;
  const firstOnMendedThreads = sql`
    select (select min(id) from failures where thread_id = candidates.thread_id and incident_id = ${incident})
    from (
      ${threadsFrom("asc")} union ${threadsFrom("desc")} union ${blamedThreads}
      -- With its own limit, SQLite keeps this order, and can stop once it has found enough.
      order by thread_id desc limit ${sql.lit(3 * SEARCHED)}) as candidates
    -- For "exists", PostgreSQL would read all the repository's outcomes.
    where 1 = (
      select 1 from outcomes where repository_id = ${view.repositoryId}
      and number = (select number from threads where id = candidates.thread_id) limit 1)
    order by thread_id desc limit ${sql.lit(MOST_MENDED)}`;
  return sql<SightingRow>`
    select * from (
      ${selectSightings(view)} and incident_id = ${incident}
      order by created_at, failures.id limit 1) as first
    union ${selectSightings(view)} and failures.id in (${firstOnMendedThreads})
    order by at, id`;
});

/** When the App's own report holds a build's sighting, no other does. So a few rows are enough. */
const MOST_HOLDERS = 5;

/** The other reports that stand for this report's build in history. */
export async function otherSightingsOf(
  db: Database,
  { repository_id }: { repository_id: number },
  { id, source, buildUrl }: { id: number; source: Source; buildUrl: string | null },
) {
  if (buildUrl === null || source !== "reporter") return [];
  const [url, olderUrl] = spellingsOfLink(buildUrl);
  return selectSightingReports(db, repository_id, url, olderUrl, id);
}

const selectSightingReports = prepared(
  (
    db,
    repositoryId: Slot<number>,
    url: Slot<string>,
    olderUrl: Slot<string>,
    except: Slot<number>,
  ) =>
    db
      .selectFrom("reports")
      .select(["id", "key"])
      .where("repository_id", "=", repositoryId)
      .where("build_url", "in", [url, olderUrl])
      .where("source", "=", "reporter")
      .where("id", "!=", except)
      .where(sql<boolean>`exists (select 1 from failures where report_id = reports.id)`)
      .limit(sql.lit(MOST_HOLDERS)),
);
