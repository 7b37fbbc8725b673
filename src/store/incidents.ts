import { sql, type Insertable, type Updateable } from "kysely";
import type { Fingerprinted } from "../history/fingerprint.js";
import { indexKeysOf } from "../history/index-keys.js";
import { subjectsOf } from "../history/subjects.js";
import type { Source } from "../report/report.js";
import type { Blame } from "../verdict/evidence.js";
import type { Reading } from "../verdict/scene.js";
import { prepared, preparedId, preparedOne, type Slot } from "./prepared.js";
import { indexForRelated } from "./related.js";
import { failureSchema } from "./schemas.js";
import { addToSearch } from "./search-index.js";
import { flag, type Database, type Tables } from "./tables.js";
import type { ThreadRow } from "./threads.js";

const MOST_SUBJECTS = 50;
const MOST_RECONSIDERED = 50;

interface Sighted {
  id: number;
  source: Source;
  at: number;
}

const insertFailure = preparedId((db, row: Slot<Insertable<Tables["failures"]>>) =>
  db.insertInto("failures").values(row),
);

/** Enters a report's failures as sightings of their incidents. */
export async function indexFailures(
  db: Database,
  thread: ThreadRow,
  report: Sighted,
  reading: Reading,
) {
  const { repository_id } = thread;
  const machine = {
    builder: reading.header?.builder ?? null,
    worker: reading.header?.worker ?? null,
  };
  // In one order everywhere, or two replicas could each hold the incident that the other wants.
  const failures = reading.failures.toSorted((a, b) => a.fingerprint.localeCompare(b.fingerprint));
  for (const failure of failures) {
    const incident_id = await ensureIncident(db, repository_id, failure);
    if (report.source === "person" && (await isOnThread(db, thread.id, incident_id))) continue;
    const id = await insertFailure(db, {
      repository_id,
      incident_id,
      thread_id: thread.id,
      report_id: report.id,
      created_at: report.at,
      source: reading.premerge && report.source === "reporter" ? "premerge" : report.source,
      ...machine,
      subjects: JSON.stringify(subjectsOf(failure).slice(0, MOST_SUBJECTS)),
      details: failure.details ? JSON.stringify(failure.details) : null,
    });
    const place = { repository_id, incident_id, thread_id: thread.id, seen_at: report.at };
    const keys = indexKeysOf(failure, reading);
    await indexForRelated(db, place, keys, failure.generic);
    await addToSearch(db, id, report.at, keys.tokens);
  }
}

/** An incident goes with its last sighting. */
export async function unindexFailures(db: Database, reportId: number): Promise<void> {
  const removed = await db
    .deleteFrom("failures")
    .where("report_id", "=", reportId)
    .returning("incident_id")
    .execute();
  if (removed.length === 0) return;
  const ids = removed.map((row) => row.incident_id);
  // Touching the rows first waits for any replica that is adding a sighting to them.
  await db
    .updateTable("incidents")
    .set({ kind: sql`kind` })
    .where("id", "in", ids)
    .execute();
  await db
    .deleteFrom("incidents")
    .where("id", "in", ids)
    .where(sql<boolean>`not exists (select 1 from failures where incident_id = incidents.id)`)
    .execute();
}

export interface Judgement {
  blame: Blame;
  isSuspected: boolean;
  isWitness: boolean;
  signature: string | null;
}

const selectJudged = prepared((db, threadId: Slot<number>) =>
  db
    .selectFrom("failures")
    .innerJoin("incidents", "incidents.id", "incident_id")
    .select(["failures.id", "fingerprint", "blame", "signature"])
    .select(["is_suspected", "is_witness", "is_innocent"])
    .where("thread_id", "=", threadId),
);

const updateFailure = prepared(
  (db, id: Slot<number>, values: Slot<Updateable<Tables["failures"]>>) =>
    db.updateTable("failures").set(values).where("id", "=", id),
);

/** `isCleared` says that the thread is a pull request, and is cleared as a whole. */
export async function saveJudgements(
  db: Database,
  threadId: number,
  judgements: Map<string, Judgement>,
  isCleared: boolean,
) {
  for (const row of await selectJudged(db, threadId)) {
    const judged = judgements.get(row.fingerprint);
    const { blame, signature } = judged ?? row;
    const values = {
      blame,
      signature,
      is_suspected: judged ? flag(judged.isSuspected) : row.is_suspected,
      is_witness: judged ? flag(judged.isWitness) : row.is_witness,
      is_innocent: flag(isCleared && blame === "not-this-change"),
    };
    // Five indexes hold the blame, and SQLite would rewrite them even for an unchanged value.
    const changed = Object.entries(values).filter(
      ([key, value]) => row[key as keyof typeof values] !== value,
    );
    if (changed.length > 0) await updateFailure(db, row.id, Object.fromEntries(changed));
  }
}

/** The fingerprints for which a thread's sightings may have vouched. */
export async function witnessedOn(db: Database, threadId: number): Promise<string[]> {
  const rows = await db
    .selectFrom("failures")
    .innerJoin("incidents", "incidents.id", "incident_id")
    .select("fingerprint")
    .where("thread_id", "=", threadId)
    .where("is_witness", "=", 1)
    .execute();
  return rows.map(({ fingerprint }) => fingerprint);
}

/** The latest sightings outside one thread, each with its incident's example. */
export async function latestFailures(db: Database, thread: ThreadRow, most: number) {
  const rows = await db
    .selectFrom("failures")
    .innerJoin("incidents", "incidents.id", "incident_id")
    .innerJoin("threads", "threads.id", "thread_id")
    .select(["example", "builder", "number", "type", "url"])
    .where("failures.repository_id", "=", thread.repository_id)
    .where("thread_id", "!=", thread.id)
    .orderBy("created_at", "desc")
    .limit(most)
    .execute();
  return rows.map(({ example, builder, ...on }) => ({
    failure: failureSchema.parse(JSON.parse(example)),
    builder,
    thread: on,
  }));
}

/** The latest other threads with this verdict on this thread's incidents, or on its workers. */
export async function clearedAlike(
  db: Database,
  repositoryId: number,
  number: number,
  blame: Blame = "not-this-change",
) {
  const sightings = db
    .selectFrom("failures")
    .innerJoin("threads", "threads.id", "thread_id")
    .where("threads.repository_id", "=", repositoryId);
  const own = sightings.where("number", "=", number);
  const numbers: number[] = [];
  for (const { incident_id, worker } of await own
    .select(["incident_id", "worker"])
    .distinct()
    .execute()) {
    const cleared = sightings
      .select("number")
      .where("number", "!=", number)
      .where("failures.blame", "=", blame)
      .orderBy("created_at", "desc")
      .limit(MOST_RECONSIDERED);
    const onWorker = cleared
      .where("failures.repository_id", "=", repositoryId)
      .where("worker", "=", worker);
    for (const query of [cleared.where("incident_id", "=", incident_id), onWorker])
      numbers.push(...(await query.execute()).flatMap((row) => row.number ?? []));
  }
  return numbers;
}

export function incidentRow(repositoryId: number, failure: Fingerprinted) {
  const { fingerprint, kind, summary } = failure;
  return {
    repository_id: repositoryId,
    fingerprint,
    kind,
    summary,
    is_generic: flag(failure.generic),
    example: JSON.stringify({ ...failure, tests: failure.tests.slice(0, MOST_SUBJECTS) }),
  };
}

export function messageRow(incident: number, { summary, cause }: Fingerprinted) {
  return { incident_id: incident, text: foldMessage(`${summary} ${cause?.text ?? ""}`) };
}

export function foldMessage(text: string): string {
  return text.replace(/\s+/g, " ").trim().toLowerCase();
}

const upsertIncident = preparedOne((db, row: Slot<Insertable<Tables["incidents"]>>) =>
  db
    .insertInto("incidents")
    .values(row)
    .onConflict((conflict) =>
      conflict.columns(["repository_id", "fingerprint"]).doUpdateSet({ kind: row.kind }),
    )
    .returning("id"),
);

const insertMessage = prepared((db, row: Slot<Insertable<Tables["messages"]>>) =>
  db
    .insertInto("messages")
    .values(row)
    .onConflict((conflict) => conflict.doNothing()),
);

async function ensureIncident(db: Database, repositoryId: number, failure: Fingerprinted) {
  const { id } = await upsertIncident(db, incidentRow(repositoryId, failure));
  await insertMessage(db, messageRow(id, failure));
  return id;
}

/** A quotation or a bot's echo of what the thread already shows is not a second sighting. */
async function isOnThread(db: Database, threadId: number, incident: number): Promise<boolean> {
  const row = await db
    .selectFrom("failures")
    .select("id")
    .where("thread_id", "=", threadId)
    .where("incident_id", "=", incident)
    .executeTakeFirst();
  return row !== undefined;
}
