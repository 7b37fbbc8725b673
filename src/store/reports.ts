import type { Insertable } from "kysely";
import type { Source } from "../report/report.js";
import type { Reading, ReportFacts } from "../verdict/scene.js";
import { parseBuildFacts, trustedFacts } from "./builds.js";
import { indexFailures, unindexFailures } from "./incidents.js";
import { reanchorMarks } from "./marks.js";
import { prepared, preparedId, preparedRow, type Operand, type Slot } from "./prepared.js";
import { rememberParsed } from "./remember-parsed.js";
import { readingSchema } from "./schemas.js";
import { otherSightingsOf } from "./sightings.js";
import type { Database, Tables } from "./tables.js";
import type { ThreadRow } from "./threads.js";

/** A report as it was said. Everything else about it is derived. */
export interface ReportText {
  /** Its identity within the repository. */
  key: string;
  source: Source;
  url: string | null;
  buildUrl: string | null;
  at: number;
  editedAt: number;
  body: string;
}

export interface Derived {
  reading: Reading;
  version: number;
}

export interface StoredReport extends ReportFacts {
  id: number;
  version: number;
  buildUrl: string | null;
}

export function commentKey(commentId: number | string): string {
  return `comment ${commentId}`;
}

export function issueKey(number: number): string {
  return `issue ${number}`;
}

/** Of a report that the App made of a build: on the build's own thread, or on a suspect's. */
export function buildKey(url: string, number: number | null = null): string {
  return `build ${number ?? "-"} ${url}`;
}

export function isBuildKey(key: string): boolean {
  return key.startsWith("build ");
}

const findWording = preparedRow((db, repositoryId: Slot<number>, key: Slot<string>) =>
  byKey(db, repositoryId, key).select(["id", "edited_at", "body"]),
);

const upsertReport = preparedId((db, row: Slot<Insertable<Tables["reports"]>>) => {
  const { body, build_url, created_at, edited_at, version, reading } = row;
  return db
    .insertInto("reports")
    .values(row)
    .onConflict((conflict) =>
      conflict
        .columns(["repository_id", "key"])
        .doUpdateSet({ body, build_url, created_at, edited_at, version, reading }),
    );
});

/** Call it inside `atomically`. False if it is known already, in this or a later wording. */
export async function saveReport(
  db: Database,
  thread: ThreadRow,
  text: ReportText,
  derived: Derived,
) {
  const { repository_id } = thread;
  const known = await findWording(db, repository_id, text.key);
  if (known && (known.edited_at > text.editedAt || known.body === text.body)) return false;
  if ((await withdrawnAt(db, repository_id, text.key)) >= text.editedAt) return false;

  const { key, source, url, body } = text;
  const newId = await upsertReport(db, {
    repository_id,
    thread_id: thread.id,
    key,
    source,
    url,
    body,
    build_url: text.buildUrl,
    created_at: text.at,
    edited_at: text.editedAt,
    version: derived.version,
    reading: serialize(derived.reading),
  });
  const id = known?.id ?? newId;
  if (known) await unindexFailures(db, id);
  await indexReport(db, thread, { ...text, id }, derived.reading);
  await reanchorMarks(db, thread, key, derived.reading.failures);
  return true;
}

/** Call it inside `atomically`. */
export async function replaceReading(
  db: Database,
  thread: ThreadRow,
  report: StoredReport,
  derived: Derived,
) {
  await db
    .updateTable("reports")
    .set({ version: derived.version, reading: serialize(derived.reading) })
    .where("id", "=", report.id)
    .execute();
  await unindexFailures(db, report.id);
  await indexReport(db, thread, report, derived.reading);
  await reanchorMarks(db, thread, report.key, derived.reading.failures);
}

/**
 * A build is one sighting, however many threads hear of it. A bot's report of it holds the sighting,
 * and else the first report that the App made.
 */
async function indexReport(
  db: Database,
  thread: ThreadRow,
  report: Pick<StoredReport, "id" | "key" | "source" | "at" | "buildUrl">,
  reading: Reading,
) {
  const holders = await otherSightingsOf(db, thread, report);
  if (isBuildKey(report.key) && holders.length > 0) return;
  await indexFailures(db, thread, report, reading);
  for (const { id, key } of holders) if (isBuildKey(key)) await unindexFailures(db, id);
}

/** Moves a build's sighting from its own thread to a pull request's. Call it inside `atomically`. */
export async function takeOverSighting(db: Database, thread: ThreadRow, key: string) {
  const report = (await reportsOf(db, thread.id)).find((each) => each.key === key);
  const [holder] = report ? await otherSightingsOf(db, thread, report) : [];
  if (!report?.buildUrl || holder?.key !== buildKey(report.buildUrl)) return;
  await indexFailures(db, thread, report, report);
  await unindexFailures(db, holder.id);
}

export function firstReportOfBuild(db: Database, repositoryId: number, url: string) {
  return db
    .selectFrom("reports")
    .select(["created_at", "body"])
    .where("repository_id", "=", repositoryId)
    .where("build_url", "=", url)
    .where("source", "=", "reporter")
    .orderBy("id")
    .executeTakeFirst();
}

/** Call it inside `atomically`. False if there was no such report, or only a later wording. */
export async function withdrawReport(db: Database, repositoryId: number, key: string, at: number) {
  if ((await withdrawnAt(db, repositoryId, key)) >= at) return false;
  await db
    .insertInto("withdrawals")
    .values({ repository_id: repositoryId, key, at })
    .onConflict((conflict) => conflict.columns(["repository_id", "key"]).doUpdateSet({ at }))
    .execute();
  const report = await byKey(db, repositoryId, key)
    .select("id")
    .where("edited_at", "<=", at)
    .executeTakeFirst();
  if (report) await deleteReport(db, report.id);
  return report !== undefined;
}

export async function deleteReport(db: Database, id: number): Promise<void> {
  await unindexFailures(db, id);
  await db.deleteFrom("reports").where("id", "=", id).execute();
}

const selectReports = prepared((db, threadId: Slot<number>) =>
  db
    .selectFrom("reports")
    .leftJoin("builds", (join) =>
      join
        .onRef("builds.repository_id", "=", "reports.repository_id")
        .onRef("builds.url", "=", "build_url"),
    )
    .select(["id", "key", "source", "reports.url", "version", "reading", "facts"])
    .select(["created_at as at", "build_url as buildUrl", "reports.repository_id"])
    .where("thread_id", "=", threadId),
);

const parseReading = rememberParsed<Reading>(readingSchema);

function serialize(reading: Reading): string {
  const text = JSON.stringify({ ...reading, ahead: undefined });
  // The verdict follows at once, and so gets what was worked out ahead.
  if (reading.ahead) parseReading.remember(text, reading);
  return text;
}

/** Oldest first. */
export async function reportsOf(db: Database, threadId: number): Promise<StoredReport[]> {
  const rows = await selectReports(db, threadId);
  const texts = rows.map(({ facts }) => facts);
  const parsed = await parseBuildFacts(db, rows[0]?.repository_id ?? 0, texts);
  const builds = parsed.map((facts) => facts && trustedFacts(facts));
  return rows
    .map(({ id, key, source, url, version, at, buildUrl, reading }, index) => {
      const build = builds[index] ?? null;
      return { id, key, source, url, version, at, buildUrl, build, ...parseReading(reading) };
    })
    .sort((a, b) => a.at - b.at || a.id - b.id);
}

export async function bodyOf(db: Database, reportId: number): Promise<string> {
  const query = db.selectFrom("reports").select("body").where("id", "=", reportId);
  return (await query.executeTakeFirstOrThrow()).body;
}

/** In the order in which they were stored, with one body in memory at a time. */
export async function* allReports(db: Database, repositoryId: number) {
  const ids = await db
    .selectFrom("reports")
    .select("id")
    .where("repository_id", "=", repositoryId)
    .orderBy("id")
    .execute();
  for (const { id } of ids)
    yield* await db.selectFrom("reports").selectAll().where("id", "=", id).execute();
}

const countOnThread = preparedRow((db, threadId: Slot<number>) =>
  db
    .selectFrom("reports")
    .select((it) => it.fn.countAll<number>().as("count"))
    .where("thread_id", "=", threadId),
);

export async function countReportsOn(db: Database, threadId: number): Promise<number> {
  return (await countOnThread(db, threadId))?.count ?? 0;
}

export async function countReports(db: Database, repositoryId: number): Promise<number> {
  const query = db.selectFrom("reports").select((it) => it.fn.countAll<number>().as("count"));
  return (await query.where("repository_id", "=", repositoryId).executeTakeFirstOrThrow()).count;
}

/** Some threads whose reports an older derivation read. */
export async function outdatedThreads(db: Database, version: number): Promise<number[]> {
  const rows = await db
    .selectFrom("reports")
    .select("thread_id")
    .where("version", "<", version)
    .orderBy("version")
    .orderBy("id")
    .limit(50)
    .execute();
  return [...new Set(rows.map((row) => row.thread_id))];
}

function byKey(db: Database, repositoryId: Operand<number>, key: Operand<string>) {
  return db.selectFrom("reports").where("repository_id", "=", repositoryId).where("key", "=", key);
}

const findWithdrawal = preparedRow((db, repositoryId: Slot<number>, key: Slot<string>) =>
  db
    .selectFrom("withdrawals")
    .select("at")
    .where("repository_id", "=", repositoryId)
    .where("key", "=", key),
);

async function withdrawnAt(db: Database, repositoryId: number, key: string): Promise<number> {
  return (await findWithdrawal(db, repositoryId, key))?.at ?? -Infinity;
}
