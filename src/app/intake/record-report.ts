import { isIgnoredBuilder, isReporter, type Config } from "../../config/config.js";
import { buildUrlOf, DERIVATION_VERSION, withHeader } from "../../decide/read-report.js";
import type { Comment, ThreadDetails } from "../../github/schemas.js";
import { mayBeReport } from "../../report/parse-report.js";
import { findBuild } from "../../store/builds.js";
import { atomically } from "../../store/open-database.js";
import * as reports from "../../store/reports.js";
import type { Database } from "../../store/tables.js";
import {
  ensureThread,
  findThread,
  type ThreadIdentity,
  type ThreadRow,
} from "../../store/threads.js";
import type { Reading } from "../../verdict/scene.js";
import { readReportInWorker } from "./read-in-worker.js";

export interface Recorded {
  thread: ThreadRow;
  reading: Reading;
  buildUrl: string | null;
  isNew: boolean;
}

/** Reads a report's text, with Buildbot's logs if those are stored. `alone` is the text's own reading. */
export async function derive(
  db: Database,
  repositoryId: number,
  body: string,
  alone?: Reading,
  buildUrl = buildUrlOf(body),
): Promise<reports.Derived> {
  const stored = await findBuild(db, repositoryId, buildUrl);
  const build =
    stored && (stored.logs.length > 0 || stored.header.builder !== null) ? stored : null;
  const harmlessSteps = build?.facts.version ? build.facts.harmlessSteps : [];
  const reading =
    alone && !build ? alone : await readReportInWorker(body, build?.logs, harmlessSteps);
  return {
    reading: build ? withHeader(reading, { ...build.header, url: build.url }) : reading,
    version: DERIVATION_VERSION,
  };
}

export function recordReport(
  db: Database,
  repositoryId: number,
  identity: ThreadIdentity,
  text: Omit<reports.ReportText, "buildUrl"> & { buildUrl?: string | null },
  derived: reports.Derived,
): Promise<Recorded> {
  const buildUrl = text.buildUrl === undefined ? buildUrlOf(text.body) : text.buildUrl;
  return atomically(db, async (on) => {
    const thread = await ensureThread(on, repositoryId, identity);
    const isNew = await reports.saveReport(on, thread, { ...text, buildUrl }, derived);
    return { thread, reading: derived.reading, buildUrl, isNew };
  });
}

/** Gives a failed build a thread of its own. Store the build first. */
export async function recordBuildReport(
  db: Database,
  repositoryId: number,
  { url, at, body }: { url: string; at: number; body: string },
  alone?: Reading,
): Promise<Recorded> {
  const derived = await derive(db, repositoryId, body, alone, url);
  const title = derived.reading.header?.builder ?? null;
  const identity = { number: null, type: "build", title, author: null, url } as const;
  const text = { key: reports.buildKey(url), url, buildUrl: url, at, editedAt: at, body };
  return recordReport(db, repositoryId, identity, { ...text, source: "reporter" }, derived);
}

export function isFromReporter(comment: Comment, config: Config): boolean {
  return isReporter(config, comment) && mayBeReport(comment.body);
}

/** "Build done." is a reporter's comment too, but no report. */
export function isFailureReport({ header, failures }: Reading, config: Config): boolean {
  return header ? !isIgnoredBuilder(config, header.builder) : failures.length > 0;
}

/** Null if the comment is not a configured reporter's word of a failure. */
export async function recordComment(
  db: Database,
  repositoryId: number,
  config: Config,
  thread: ThreadIdentity,
  comment: Comment,
): Promise<Recorded | null> {
  if (thread.type !== "pull" || !isFromReporter(comment, config)) return null;
  const derived = await derive(db, repositoryId, comment.body);
  if (!isFailureReport(derived.reading, config)) return null;
  const { id, url, at, editedAt, body } = comment;
  const text = {
    key: reports.commentKey(id),
    source: "reporter" as const,
    url: url || null,
    // Each wording of a pre-merge comment tells of a new run.
    at: derived.reading.premerge ? editedAt : at,
    editedAt,
    body,
  };
  return recordReport(db, repositoryId, thread, text, derived);
}

/** Prose is full of words like "error", so an issue counts only if a parser knows its log. */
export function holdsLog({ failures }: Reading): boolean {
  return failures.some(
    ({ cause, certain, tests }) => (cause !== null && certain) || tests.length > 0,
  );
}

/** Gives the issue's thread if it is known, or now worth knowing. */
export async function recordIssue(
  db: Database,
  repositoryId: number,
  issue: ThreadDetails,
  accepts = holdsLog,
) {
  const { thread, body, at, editedAt } = issue;
  const key = reports.issueKey(thread.number);
  const derived = await derive(db, repositoryId, body);
  if (accepts(derived.reading)) {
    const text = { key, source: "person" as const, url: thread.url, at, editedAt, body };
    return (await recordReport(db, repositoryId, thread, text, derived)).thread;
  }
  const known = await findThread(db, repositoryId, thread.number);
  if (known && derived.reading.failures.length === 0) {
    await atomically(db, (on) => reports.withdrawReport(on, repositoryId, key, editedAt - 1));
  }
  return known;
}

/** Reads stored reports anew, after a new derivation or a full log. */
export async function rereadReports(
  db: Database,
  thread: ThreadRow,
  isStale: (report: reports.StoredReport) => boolean,
) {
  for (const report of (await reports.reportsOf(db, thread.id)).filter(isStale)) {
    const body = await reports.bodyOf(db, report.id);
    const derived = await derive(db, thread.repository_id, body, undefined, report.buildUrl);
    await atomically(db, (on) => reports.replaceReading(on, thread, report, derived));
  }
}
