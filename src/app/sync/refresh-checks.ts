import { readChecks, type ChecksReading } from "../../ci/actions/read-checks.js";
import { isIgnoredBuilder, isWatchedWorkflow } from "../../config/config.js";
import { GitHubHistory } from "../../github/commit-history.js";
import { Refused } from "../../github/errors.js";
import type { ThreadDetails } from "../../github/schemas.js";
import { writeJobReport } from "../../report/actions-job.js";
import { findChecksRow, followBranch, outdateChecks, saveChecks } from "../../store/checks.js";
import { reportsOf } from "../../store/reports.js";
import { fetchChange, storeChange } from "../intake/fetch-change.js";
import { derive, recordReport } from "../intake/record-report.js";
import { storedHistory } from "../intake/stored-sources.js";
import { originOf } from "../request-sync.js";
import { jobReaderOf } from "../services.js";
import type { SyncContext } from "./sync-context.js";

/** GitHub's logs and lists can lag behind its webhooks. These are the waits for them. */
const WAITS = [2000, 15_000, 120_000];

/** Reads a pull request's change and its checks anew if an event said to. True if it did. */
export async function refreshChecks(context: SyncContext): Promise<boolean> {
  const { services, origin, remote, row } = context;
  const { db } = services;
  const known = await findChecksRow(db, row.id);
  if (!known || known.read_events === known.events) return false;

  const fetched = await fetchChange(remote, row.number);
  await storeChange(db, row, fetched);
  const reading = fetched.details && (await readActions(context, fetched.details));
  const isLogMissing = reading !== null && (await recordJobs(context, reading));
  const isRunMissing =
    row.invited_at !== null && reading?.checks.runs.every(({ result }) => result !== "failed");
  const misses = isLogMissing || isRunMissing ? known.misses + 1 : 0;
  await saveChecks(db, row.id, { events: known.events, misses }, reading?.checks ?? null);

  // A fork's branch is often used again, for its next pull request.
  const isOver = reading?.checks.runs.every(({ result }) => result !== "running");
  if (isOver && fetched.details?.completedAt) await followBranch(db, row.id, null);

  const wait = WAITS[misses - 1];
  if (wait !== undefined) {
    const job = {
      ...originOf(origin),
      type: "checks",
      threadId: row.id,
      invitedAt: row.invited_at,
    } as const;
    await services.enqueue(job, { runAt: Date.now() + wait });
  }
  return true;
}

/** For `/triage` on a pull request whose runs the App may never have heard of. */
export async function readChecksNow(context: SyncContext): Promise<void> {
  if (!context.config.actions) return;
  await outdateChecks(context.services.db, context.row.id);
  await refreshChecks(context);
}

async function readActions(context: SyncContext, pull: ThreadDetails) {
  const { services, repository, config, remote, row } = context;
  const { db, log } = services;
  if (!config.actions || pull.head === null || pull.branch === null) return null;
  await followBranch(db, row.id, pull.branch);
  const git = new GitHubHistory(remote.connection.client, repository.name);
  try {
    return await readChecks(
      {
        jobs: jobReaderOf(services, repository),
        git: storedHistory(db, repository.id, git),
        isWatched: (workflow) => isWatchedWorkflow(config, workflow),
        isIgnored: (builder) => isIgnoredBuilder(config, builder),
      },
      pull,
      pull.head,
    );
  } catch (error) {
    if (!(error instanceof Refused) || error.reason === "revoked") throw error;
    log.warn(`Leaving out GitHub Actions; see \`buildbot-triage doctor\`. ${error.message}`);
    return null;
  }
}

/** Stores each failed job as a report. True if GitHub had no log for one. */
async function recordJobs(context: SyncContext, { reports }: ChecksReading): Promise<boolean> {
  const { services, repository, row } = context;
  const { db } = services;
  const stored = new Map((await reportsOf(db, row.id)).map(({ key, premerge }) => [key, premerge]));
  let isLogMissing = false;
  for (const { key, at, report } of reports) {
    const state = stored.get(key)?.log;
    // A log that was read is kept when GitHub's copy expires.
    if (state === "whole" || state === "oversized") continue;
    isLogMissing ||= report.logState === "missing";
    const body = writeJobReport(report);
    const text = { key, source: "reporter" as const, url: report.url, at, editedAt: at, body };
    const derived = await derive(db, repository.id, body);
    await recordReport(db, repository.id, row, text, derived);
    if (!state) services.observe.report(derived.reading.failures.some(({ cause }) => cause));
  }
  return isLogMissing;
}
