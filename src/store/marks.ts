import { sql, type Selectable } from "kysely";
import type { Fingerprinted } from "../history/fingerprint.js";
import { findAnchored, type Anchor, type Mark, type PlacedMark } from "../history/mark.js";
import { prepared, type Operand, type Slot } from "./prepared.js";
import { rememberParsed } from "./remember-parsed.js";
import { markSchema, readingSchema } from "./schemas.js";
import type { Database, Tables } from "./tables.js";
import type { ThreadRow } from "./threads.js";

export interface StoredMark extends PlacedMark {
  otherFingerprint: string | null;
  /** The key of the command that took it back. */
  undoneBy: string | null;
}

const parseMark = rememberParsed(markSchema);

/** False if it was stored before. */
export async function saveMark(
  db: Database,
  repositoryId: number,
  mark: Mark,
  undoneBy: string | null = null,
) {
  const { key, number, kind, worker, at } = mark;
  const saved = await db
    .insertInto("marks")
    .values({
      repository_id: repositoryId,
      ...{ key, number, kind, worker, at },
      mark: JSON.stringify(mark),
      undone_by: undoneBy,
      fingerprint: await fingerprintAt(db, repositoryId, mark.anchor),
      other_number: mark.other?.number ?? null,
      other_fingerprint: await fingerprintAt(db, repositoryId, mark.other?.anchor ?? null),
    })
    .onConflict((conflict) => conflict.columns(["repository_id", "key"]).doNothing())
    .returning("id")
    .executeTakeFirst();
  return saved !== undefined;
}

export async function undoMark(db: Database, repositoryId: number, key: string, undoneBy: string) {
  await db
    .updateTable("marks")
    .set({ undone_by: undoneBy })
    .where("repository_id", "=", repositoryId)
    .where("key", "=", key)
    .execute();
}

/** Those that were taken back too. Oldest first, like every list here. */
export async function allMarks(db: Database, repositoryId: number, number?: number) {
  const query = inRepository(db, repositoryId);
  return parse(await (number === undefined ? query : query.where("number", "=", number)).execute());
}

const selectOnThread = prepared(
  (db, repositoryId: Slot<number>, number: Slot<number>, workers: Slot<string[]>) => {
    const standing = standingIn(db, repositoryId);
    const onThread = standing.where("number", "=", number);
    return workers.length > 0 ? onThread.union(standing.where("worker", "in", workers)) : onThread;
  },
);

export async function marksOnThread(
  db: Database,
  repositoryId: number,
  number: number | null,
  workers: string[],
) {
  return parse(await selectOnThread(db, repositoryId, number ?? 0, workers));
}

const selectOnIncidents = prepared(
  (db, repositoryId: Slot<number>, fingerprints: Slot<string[]>) => {
    const standing = standingIn(db, repositoryId);
    const joinedToThem = standing
      .where("other_fingerprint", "in", fingerprints)
      .where(sql`coalesce(fingerprint, '')`, "not in", fingerprints);
    return standing.where("fingerprint", "in", fingerprints).unionAll(joinedToThem);
  },
);

export async function marksOnIncidents(db: Database, repositoryId: number, fingerprints: string[]) {
  return parse(await selectOnIncidents(db, repositoryId, fingerprints));
}

const selectNamingThread = prepared((db, repositoryId: Slot<number>, number: Slot<number>) => {
  const all = inRepository(db, repositoryId);
  return all.where("number", "=", number).union(all.where("other_number", "=", number));
});

/** Points the marks on a report at the fingerprints that its failures now have. */
export async function reanchorMarks(
  db: Database,
  thread: ThreadRow,
  report: string,
  failures: Fingerprinted[],
) {
  if (thread.number === null) return;
  for (const row of await selectNamingThread(db, thread.repository_id, thread.number)) {
    const { anchor, other } = parseMark(row.mark);
    const placed = (each: Anchor | null | undefined, current: string | null) =>
      each?.report === report ? (findAnchored(each, failures)?.fingerprint ?? null) : current;
    await db
      .updateTable("marks")
      .set({
        fingerprint: placed(anchor, row.fingerprint),
        other_fingerprint: placed(other?.anchor, row.other_fingerprint),
      })
      .where("id", "=", row.id)
      .execute();
  }
}

function inRepository(db: Database, repositoryId: Operand<number>) {
  return db.selectFrom("marks").selectAll().where("repository_id", "=", repositoryId);
}

function standingIn(db: Database, repositoryId: Operand<number>) {
  return inRepository(db, repositoryId).where("undone_by", "is", null);
}

function parse(rows: Selectable<Tables["marks"]>[]): StoredMark[] {
  return rows
    .sort((a, b) => a.at - b.at || a.id - b.id)
    .map((row) =>
      Object.assign(
        {
          fingerprint: row.fingerprint,
          otherFingerprint: row.other_fingerprint,
          undoneBy: row.undone_by,
        },
        parseMark(row.mark),
      ),
    );
}

async function fingerprintAt(db: Database, repositoryId: number, anchor: Anchor | null) {
  if (!anchor) return null;
  const report = await db
    .selectFrom("reports")
    .select("reading")
    .where("repository_id", "=", repositoryId)
    .where("key", "=", anchor.report)
    .executeTakeFirst();
  const failures = report ? readingSchema.parse(JSON.parse(report.reading)).failures : [];
  return findAnchored(anchor, failures)?.fingerprint ?? null;
}
