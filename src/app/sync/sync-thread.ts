import { renderComment } from "../../comment/render-comment.js";
import { hasReports } from "../../comment/triage.js";
import { planAnswer, type RenderedDecision } from "../../decide/plan.js";
import { Refused } from "../../github/errors.js";
import type { Comment } from "../../github/schemas.js";
import type { Again } from "../../queue/workers.js";
import { finishCommand, pendingCommands } from "../../store/commands.js";
import { witnessedOn } from "../../store/incidents.js";
import { countReportsOn, reportsOf } from "../../store/reports.js";
import { getRepository } from "../../store/repositories.js";
import { lockThread } from "../../store/thread-lock.js";
import {
  requestCommentCheck,
  finishGeneration,
  getChange,
  getThread,
  isOnGitHub,
  isUpToDate,
  saveComment,
  updateThread,
  type ThreadRow,
} from "../../store/threads.js";
import { changedMarks, runCommands, triggerOf, type Answered } from "../commands/run-commands.js";
import { fetchChange, storeChange } from "../intake/fetch-change.js";
import { takeActions } from "./act.js";
import { Executor } from "./executor.js";
import { scheduleRecheck } from "./recheck.js";
import { refreshChecks } from "./refresh-checks.js";
import { configOf, withFreshConfig } from "../repository-config.js";
import { remoteOf, type Job, type Origin, type Services } from "../services.js";
import { decideThread, MANY_REPORTS } from "./store-verdict.js";
import type { SyncContext } from "./sync-context.js";
import { enqueueSync, requestSyncOfCleared, requestSyncOfUnclear } from "../request-sync.js";

const LOCK_RETRY = 500;
/** The pause after a sync of a thread with many reports, in milliseconds. */
const PAUSE_PER_REPORT = 20;
const LONGEST_PAUSE = 30_000;

type SyncJob = Extract<Job, { type: "thread" }>;

/** Brings a thread up to date. Running it twice, or on two replicas at once, is harmless. */
export async function syncThread(services: Services, job: SyncJob): Promise<Again> {
  const again = await syncUnderLock(services, job, job.threadId);
  if (!again || job.generation === undefined) return again;
  // Each new fact comes with a job of its own, so only the latest one needs to wait.
  const row = await getThread(services.db, job.threadId);
  return row && row.generation > job.generation ? null : again;
}

async function syncUnderLock(services: Services, origin: Origin, threadId: number): Promise<Again> {
  const { db } = services;
  const row = await getThread(db, threadId);
  if (!row || isUpToDate(row)) return null;
  const reports = await countReportsOn(db, threadId);
  const pause = reports > MANY_REPORTS ? Math.min(reports * PAUSE_PER_REPORT, LONGEST_PAUSE) : 0;
  const lock = await lockThread(db, threadId);
  // The holder will see the new generation, unless it has died.
  if (!lock) return { againAt: Date.now() + LOCK_RETRY };

  const [outcome] = await Promise.allSettled([catchUp(services, origin, threadId)]);
  if (!(await lock.release(pause))) {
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
  const { db } = services;
  const stored = await getRepository(db, row.repository_id);
  if (!stored?.installation) return null;
  const remote = remoteOf(services, stored);
  const repository = await withFreshConfig(db, stored, remote);
  const config = configOf(repository);
  const judgeAndAct = async (current: ThreadRow) =>
    takeActions(
      { services, origin, repository, config, remote, row: current },
      await decideThread(services, repository, current),
    );
  if (!isOnGitHub(row)) return judgeAndAct(row).then(() => null);
  const thread = remote.thread(row.number);
  let comments: Promise<Comment[]> | undefined;
  const listComments = () => (comments ??= thread.comments());
  const context = { services, origin, repository, config, row, remote, thread, listComments };

  await scheduleRecheck(services, origin, row);
  const answers = await runCommands(context);
  const reread = answers.length > 0 ? await getThread(db, row.id) : row;
  const current = reread && isOnGitHub(reread) ? reread : row;
  if (!(await refreshChecks(context))) await refreshChange(context);
  const witnessed = row.blame === null ? [] : await witnessedOn(db, row.id);
  const decision = await judgeAndAct(current);
  const body = hasReports(decision) || decision.premerge ? renderComment(decision) : null;
  await saveComment(db, row.id, body);
  const isNewlyBlamed =
    row.blame !== null && row.blame !== "this-change" && decision.blame === "this-change";
  const isNoLongerWitness = decision.entries.some(
    ({ failure, verdict }) => !verdict.isWitness && witnessed.includes(failure.fingerprint),
  );
  if (isNewlyBlamed || isNoLongerWitness || changedMarks(answers))
    await requestSyncOfCleared(services, origin, repository.id, row.number);
  if (changedMarks(answers))
    await requestSyncOfUnclear(services, origin, repository.id, row.number);
  return publish({ ...context, row: current }, { ...decision, body }, answers);
}

async function publish(
  context: SyncContext,
  decision: RenderedDecision,
  answered: Answered[],
): Promise<Again> {
  const { services, config, row } = context;
  if (row.dry_run !== null && config.mode !== "dry-run")
    await updateThread(services.db, row.id, { dry_run: null });

  const executor = new Executor(context);
  const trigger = triggerOf(answered) ?? (row.invited_at === null ? "none" : "report");
  const againAt = await executor.publish(decision, trigger);
  // An edit that has to wait must not keep a command's answer waiting with it.
  for (const { comment, answers } of answered) {
    const { outcome } = executor;
    await executor.execute(planAnswer(comment.id, answers, outcome, decision.configProblems));
    await finishCommand(services.db, row.id, comment.id);
  }
  return againAt === null ? null : { againAt };
}

/** A merged pull request is fetched once. An open one may have changed since its last report. */
async function refreshChange({ services: { db }, remote, row }: SyncContext): Promise<void> {
  if (row.type !== "pull") return;
  const known = await getChange(db, row.id);
  if (known && known.mergedAt !== null) return;
  const reports = await reportsOf(db, row.id);
  // What was fetched for a check before the merge is not what a later build held.
  const isOutgrown =
    known?.head !== undefined &&
    reports.some(({ premerge, source }) => !premerge && source === "reporter");
  if (reports.length === 0 || (known && row.invited_at === null && !isOutgrown)) return;
  await storeChange(db, row, await fetchChange(remote, row.number));
}

/** A locked or deleted thread, a revoked installation or a missing permission will not mend itself. */
async function giveUp({ db, log }: Services, row: ThreadRow, error: unknown): Promise<null> {
  if (!(error instanceof Refused)) throw error;
  log.warn(`Stopped work on this thread. ${error.message}`);
  for (const { id } of await pendingCommands(db, row.id)) await finishCommand(db, row.id, id);
  return null;
}
