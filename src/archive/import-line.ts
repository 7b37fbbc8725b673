import { hash } from "node:crypto";
import { decide, type Decision } from "../decide/decide.js";
import { readAhead, type ReadAhead } from "../decide/read-report.js";
import { pullRequestOf, relandedBy } from "../history/claims.js";
import { claimAction, threadsShowing } from "../store/actions.js";
import { saveMark } from "../store/marks.js";
import { saveMergeCommit, saveOutcome } from "../store/outcomes.js";
import { commentKey, reportsOf } from "../store/reports.js";
import {
  ensureRepository,
  saveFormerName,
  updateRepository,
  type Repository,
} from "../store/repositories.js";
import { flag } from "../store/tables.js";
import {
  ensureThread,
  findBuildThread,
  findThread,
  getChange,
  getThread,
  saveChange,
  updateThread,
  type ThreadRow,
} from "../store/threads.js";
import type { ReportFacts } from "../verdict/scene.js";
import { gather } from "../app/sync/gather.js";
import { recordClaims } from "../app/intake/record-outcomes.js";
import { derive, recordReport } from "../app/intake/record-report.js";
import type { Archive } from "../app/services.js";
import { importBuildFacts, storeBuildRecord } from "./build-lines.js";
import { storeVerdict, judgeThread } from "../app/sync/store-verdict.js";
import type { BuildRecord, FactLine, RecordLine, ThreadRecord } from "./lines.js";

export interface StoredRecord {
  repository: Repository;
  thread: ThreadRow;
  /** The report's key. */
  key: string;
  isNew: boolean;
}

/** Stores a record and triages it. */
export async function importRecord(
  archive: Archive,
  record: RecordLine,
  isPublic: boolean,
  read = readAhead(record.body),
) {
  const stored = await storeRecord(
    archive,
    await repositoryOf(archive, record, isPublic),
    record,
    read,
  );
  return { ...(await triageRecord(archive, stored)), isNew: stored.isNew };
}

export function repositoryOf({ db }: Archive, { repo }: RecordLine, isPublic: boolean) {
  return ensureRepository(db, { name: repo, isPrivate: isPublic ? false : null });
}

export async function storeRecord(
  archive: Archive,
  repository: Repository,
  record: RecordLine,
  read: ReadAhead,
): Promise<StoredRecord> {
  const { thread, isNew, key } =
    record.type === "build"
      ? await storeBuildRecord(archive.db, repository.id, record, read.reading)
      : await storeThreadRecord(archive, repository, record, read);
  if (isNew && record.type === "build") await importClaims(archive, repository, record);
  return { repository, thread, key, isNew };
}

/** A record gives no times of its commits, but they had landed by the end of its build. */
async function importClaims({ db }: Archive, repository: Repository, record: BuildRecord) {
  const { commits, createdAt: at, url } = record;
  for (const { title, number, sha: byCommit, files } of commits ?? []) {
    const byNumber = number ?? pullRequestOf(title ?? "");
    const paths = files?.map(({ path }) => path);
    await recordClaims(db, repository, title ?? "", { at, byNumber, byCommit, url }, paths);
  }
}

/**
 * Triages a stored record, seeing only what was stored before it. `report` is missing if it has
 * since been deleted on GitHub.
 */
export async function triageRecord(
  archive: Archive,
  { repository, thread, key, isNew }: StoredRecord,
): Promise<{ decision: Decision; report: ReportFacts | undefined }> {
  const { db } = archive;
  const reports = await reportsOf(db, thread.id);
  const report = reports.find((each) => each.key === key);
  const earlier = reports.filter(({ id }) => id <= (report?.id ?? Infinity));
  const decision = decide(await gather(archive, repository, thread, { shown: earlier }));
  if (isNew && earlier.length === reports.length) await storeVerdict(db, thread, decision);
  else if (isNew) await judgeThread(archive, repository, thread);
  return { decision, report };
}

async function storeThreadRecord(
  archive: Archive,
  repository: Repository,
  record: ThreadRecord,
  { reading, buildUrl }: ReadAhead,
) {
  const { db } = archive;
  const { number, title, author, body, createdAt: at, stored } = record;
  const type = record.type ?? "pull";
  const url =
    record.url?.replace(/#.*/, "") ??
    (await findThread(db, repository.id, number))?.url ??
    `https://github.com/${repository.name}/${type === "pull" ? "pull" : "issues"}/${number}`;
  const text = {
    key: keyOf(record),
    source: record.source ?? (type === "pull" ? "reporter" : "person"),
    url: stored ? stored.url : (record.url ?? url),
    at,
    editedAt: stored?.editedAt ?? at,
    buildUrl: stored?.buildUrl ?? buildUrl,
    body,
  };
  const derived = await derive(db, repository.id, body, reading, text.buildUrl);
  const { thread, isNew } = await recordReport(
    db,
    repository.id,
    { number, type, title, author, url },
    text,
    derived,
  );
  if (isNew && type === "pull") await importChange(archive, repository, thread, record);
  return { thread, isNew, key: text.key };
}

async function importAction(
  archive: Archive,
  repository: Repository,
  { number, url, action }: Extract<FactLine, { fact: "action" }>,
) {
  const { db } = archive;
  const thread = await (number === null
    ? findBuildThread(db, repository.id, url)
    : findThread(db, repository.id, number));
  if (!thread || !(await claimAction(db, repository.id, { ...action, threadId: thread.id })))
    return;
  for (const id of await threadsShowing(db, repository.id, action)) {
    const showing = await getThread(db, id);
    if (showing) await judgeThread(archive, repository, showing);
  }
}

export async function importFact(archive: Archive, line: FactLine): Promise<void> {
  const { db } = archive;
  const identity = line.fact === "repository" ? line : {};
  const repository = await ensureRepository(db, { ...identity, name: line.repo });
  const judgeAgain = async (number: number | null) => {
    const thread = number === null ? undefined : await findThread(db, repository.id, number);
    if (thread) await judgeThread(archive, repository, thread);
  };
  switch (line.fact) {
    case "action":
      return importAction(archive, repository, line);
    case "repository":
      for (const name of line.formerNames ?? []) await saveFormerName(db, repository.id, name);
      return updateRepository(db, repository.id, {
        config_text: repository.config_text ?? line.config,
      });
    case "outcome":
      return judgeAgain(await saveOutcome(db, repository.id, line));
    case "build":
      return importBuildFacts(db, repository.id, line);
    case "mark": {
      const { fact, repo, undoneBy, ...mark } = line;
      await saveMark(db, repository.id, mark, undoneBy);
      return judgeAgain(mark.number);
    }
    case "thread": {
      const thread = await ensureThread(db, repository.id, { ...line, title: null, author: null });
      await updateThread(db, thread.id, {
        is_muted: flag(line.isMuted),
        numbering: JSON.stringify(line.numbering),
        posted: thread.posted ?? (line.posted && JSON.stringify(line.posted)),
      });
      return judgeAgain(line.number);
    }
  }
}

async function importChange(
  { db }: Archive,
  repository: Repository,
  thread: ThreadRow,
  record: ThreadRecord,
) {
  const { files, stored, number, createdAt, mergedAt } = record;
  const title = record.title ?? "";
  const filesComplete = files !== null && (record.filesComplete ?? true);
  const relands = stored?.relands ?? relandedBy(title, repository.name, number);
  const known = await getChange(db, thread.id);
  const addsFiles = files !== null && (filesComplete || !known?.filesComplete);
  if (addsFiles || (!known && (relands.length > 0 || mergedAt !== null))) {
    await saveChange(db, thread.id, {
      files: files ?? [],
      filesComplete,
      relands,
      mergedAt: mergedAt ?? known?.mergedAt ?? null,
    });
  }
  if (stored?.mergeCommit) await saveMergeCommit(db, thread, stored.mergeCommit);
  // A build of it shows that it had landed. An export has lines of its own for what it did.
  if (stored) return;
  const by = { at: mergedAt ?? createdAt, byNumber: number, byCommit: null, url: thread.url };
  const paths = files?.map(({ path }) => path);
  await recordClaims(db, repository, title, by, paths);
}

function keyOf({ stored, commentId, number, createdAt, body }: ThreadRecord): string {
  if (stored) return stored.key;
  if (commentId !== null) return commentKey(commentId);
  return `record ${hash("sha256", `${number} ${createdAt} ${body}`, "base64url")}`;
}
