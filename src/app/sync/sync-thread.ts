import { renderComment } from "../../comment/render-comment.js";
import { hasReports } from "../../comment/triage.js";
import { Refused } from "../../github/errors.js";
import type { Again } from "../../queue/workers.js";
import { finishCommand, pendingCommands } from "../../store/commands.js";
import { reportsOf } from "../../store/reports.js";
import { getRepository } from "../../store/repositories.js";
import { lockThread } from "../../store/thread-lock.js";
import {
  requestCommentCheck,
  finishGeneration,
  getChange,
  getThread,
  isUpToDate,
  saveComment,
  type ThreadRow,
} from "../../store/threads.js";
import { answerCommands } from "../commands/answer-commands.js";
import { changedMarks, demandOf, runCommands } from "../commands/run-commands.js";
import { fetchChange, storeChange } from "../intake/fetch-change.js";
import { OwnComments } from "./own-comments.js";
import { publish } from "./publish.js";
import { configOf, withFreshConfig } from "../repository-config.js";
import { remoteOf, type Origin, type Services } from "../services.js";
import { settle } from "./settle.js";
import type { SyncContext } from "./sync-context.js";
import { enqueueSync, requestSyncOfCleared } from "../request-sync.js";

const LOCK_RETRY = 500;

/** Brings a thread up to date. Running it twice, or on two replicas at once, is harmless. */
export async function syncThread(
  services: Services,
  origin: Origin,
  threadId: number,
): Promise<Again> {
  const { db } = services;
  const row = await getThread(db, threadId);
  if (!row || isUpToDate(row)) return null;
  const lock = await lockThread(db, threadId);
  // The holder will see the new generation, unless it has died.
  if (!lock) return { againAt: Date.now() + LOCK_RETRY };

  const [outcome] = await Promise.allSettled([catchUp(services, origin, threadId)]);
  if (!(await lock.release())) {
    // This worker stalled and was replaced, so what it wrote on waking may be stale or doubled.
    // The repair is a new job, as the other worker may have finished this one.
    await requestCommentCheck(db, threadId);
    await enqueueSync(services, origin, row);
    return null;
  }
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

async function catchUp(services: Services, origin: Origin, threadId: number): Promise<Again> {
  const row = await getThread(services.db, threadId);
  if (!row || isUpToDate(row)) return null;
  const again = await syncOnce(services, origin, row).catch((error: unknown) =>
    giveUp(services, row, error),
  );
  if (again) return again;
  return (await finishGeneration(services.db, row)) ? null : { againAt: Date.now() };
}

async function syncOnce(services: Services, origin: Origin, row: ThreadRow): Promise<Again> {
  const { db, github } = services;
  const stored = await getRepository(db, row.repository_id);
  if (!stored?.installation) return null;
  const remote = await remoteOf(services, stored);
  const repository = await withFreshConfig(db, stored, remote);
  const config = configOf(repository);
  const comments = new OwnComments(github, remote.thread(row.number));
  const context: SyncContext = { services, origin, repository, config, remote, row, comments };

  const answers = await runCommands(context);
  const current = answers.length > 0 ? ((await getThread(db, row.id)) ?? row) : row;
  await refreshChange(context);
  const decision = await settle(services, repository, current);
  const body = hasReports(decision) ? renderComment(decision) : null;
  await saveComment(db, row.id, body);
  const isNewlyBlamed =
    row.blame !== null && row.blame !== "this-change" && decision.blame === "this-change";
  if (isNewlyBlamed || changedMarks(answers))
    await requestSyncOfCleared(services, origin, repository.id, row.number);
  const demand = demandOf(answers);
  const published = await publish(services, {
    row: current,
    config,
    decision,
    body,
    comments,
    demand,
  });
  // An edit that can wait must not keep a command's answer waiting with it.
  const isPutOff = "againAt" in published;
  await answerCommands(context, answers, isPutOff ? { wrote: false, isVisible: true } : published);
  return isPutOff ? published : null;
}

/** A merged pull request is fetched once. An open one may have changed since its last report. */
async function refreshChange({ services: { db }, remote, row }: SyncContext): Promise<void> {
  if (row.type !== "pull") return;
  const known = await getChange(db, row.id);
  if (known && (known.mergedAt !== null || row.invited_at === null)) return;
  if ((await reportsOf(db, row.id)).length === 0) return;
  await storeChange(db, row, await fetchChange(remote, row.number));
}

/** A locked or deleted thread, a revoked installation or a missing permission will not mend itself. */
async function giveUp({ db, log }: Services, row: ThreadRow, error: unknown): Promise<null> {
  if (!(error instanceof Refused)) throw error;
  log.warn(`Stopped work on this thread. ${error.message}`);
  for (const { id } of await pendingCommands(db, row.id)) await finishCommand(db, row.id, id);
  return null;
}
