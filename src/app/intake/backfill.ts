import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { isServerError } from "../../github/errors.js";
import { PAGE_SIZE, type RemoteRepository } from "../../github/remote-repository.js";
import type { Comment, ThreadDetails } from "../../github/schemas.js";
import { DAY } from "../../history/incident.js";
import { updateRepository, type Repository } from "../../store/repositories.js";
import type { Database } from "../../store/tables.js";
import { findThread, getChange } from "../../store/threads.js";
import { fetchChange, storeChange } from "./fetch-change.js";
import { recordClosing, recordCommit, recordMerge } from "./record-outcomes.js";
import { isFromReporter, recordComment, recordIssue } from "./record-report.js";
import { configOf } from "../repository-config.js";
import type { Archive } from "../services.js";
import { DeferredThreads, judgeThread } from "../sync/store-verdict.js";

/** Reports come last, so that each is judged knowing what was reverted and fixed. */
const PHASES = ["threads", "commits", "comments", "done"] as const;
const STEP_TIME = 5000;
const DEFAULT_REACH = 90 * DAY;

/** The waits before a pull request that GitHub failed to give is asked for again. */
const RETRY_PAUSES = [500, 1500];

const backfillSchema = z.object({
  since: z.number(),
  until: z.number(),
  phase: z.enum(PHASES),
  cursor: z.object({ at: z.number(), page: z.number() }),
});

export type Backfill = z.output<typeof backfillSchema>;

export interface Backfiller extends Archive {
  repository: Repository;
  remote: RemoteRepository;
  /** The share of the hourly quota to leave for others. */
  spare: number;
  warn: (problem: string) => void;
}

interface Item {
  at: number;
  take(): Promise<unknown>;
}

export function backfillOf({ backfill }: Repository): Backfill | null {
  return backfill === null ? null : backfillSchema.parse(JSON.parse(backfill));
}

/** Resumes an unfinished backfill of the same start, or of any if `since` is null. */
export async function beginBackfill(db: Database, repository: Repository, since: number | null) {
  const known = backfillOf(repository);
  if (known && known.phase !== "done" && (since ?? known.since) === known.since) return known;
  const until = Date.now();
  const start = since ?? until - DEFAULT_REACH;
  return save(db, repository, {
    since: start,
    until,
    phase: "threads",
    cursor: { at: start, page: 1 },
  });
}

/** Takes in a page at most, and stores how far it got. It posts nothing. */
export async function stepBackfill(backfiller: Backfiller, state: Backfill): Promise<Backfill> {
  const { db, repository, remote, spare } = backfiller;
  const deadline = Date.now() + STEP_TIME;
  remote.connection.spareShare(spare);
  const deferred = new DeferredThreads(backfiller);
  const items = await pageOf(backfiller, state, deferred);
  for (const item of items) {
    // A cursor is a time, so a step can only end early once it has moved past its first second.
    if (Date.now() > deadline && item.at !== state.cursor.at) {
      await deferred.judgeAll();
      return save(db, repository, { ...state, cursor: { at: item.at, page: 1 } });
    }
    await item.take();
    await nextTurn();
  }
  await deferred.judgeAll();
  const last = items.at(-1);
  if (last && items.length === PAGE_SIZE) {
    const page = last.at === state.cursor.at ? state.cursor.page + 1 : 1;
    return save(db, repository, { ...state, cursor: { at: last.at, page } });
  }
  const phase = PHASES[PHASES.indexOf(state.phase) + 1] ?? "done";
  return save(db, repository, {
    ...state,
    phase,
    cursor: { at: phase === "commits" ? state.until : state.since, page: 1 },
  });
}

/** From 0 to 1. */
export function progressOf({ since, until, phase, cursor }: Backfill): number {
  const walked = (phase === "commits" ? until - cursor.at : cursor.at - since) / (until - since);
  return Math.min(
    1,
    (PHASES.indexOf(phase) + Math.min(1, Math.max(0, walked))) / (PHASES.length - 1),
  );
}

async function pageOf(
  backfiller: Backfiller,
  { phase, cursor, since }: Backfill,
  deferred: DeferredThreads,
): Promise<Item[]> {
  const { db, repository, remote } = backfiller;
  switch (phase) {
    case "threads":
      return (await remote.threadsFrom(cursor)).map((details) => ({
        at: details.editedAt,
        take: () => takeThread(backfiller, details),
      }));
    case "commits":
      return (await remote.commitsFrom(cursor, since)).map((commit) => ({
        at: commit.at,
        take: () => recordCommit(db, repository, commit),
      }));
    case "comments":
      return (await remote.commentsFrom(cursor)).map(({ number, isOnPull, ...comment }) => ({
        at: comment.editedAt,
        take: async () => isOnPull && takeComment(backfiller, number, comment, deferred),
      }));
    case "done":
      return [];
  }
}

async function takeThread(backfiller: Backfiller, details: ThreadDetails): Promise<void> {
  const { db, repository } = backfiller;
  if (details.thread.type === "pull") {
    await recordMerge(db, repository, details);
    return;
  }
  const thread = await recordIssue(db, repository.id, details);
  if (!thread) return;
  await recordClosing(db, repository, details);
  await judgeThread(backfiller, repository, thread);
}

async function takeComment(
  backfiller: Backfiller,
  number: number,
  comment: Comment,
  deferred: DeferredThreads,
): Promise<void> {
  const { db, repository, remote, spare } = backfiller;
  const config = configOf(repository);
  if (!isFromReporter(comment, config)) return;

  const known = await findThread(db, repository.id, number);
  const hasChange = known !== undefined && (await getChange(db, known.id)) !== null;
  if (!hasChange) remote.connection.spareShare(spare);
  const fetched = hasChange ? null : await fetchChangeOrSkip(backfiller, number);
  const url = comment.url.replace(/#.*/, "");
  const unread = { number, type: "pull", title: null, author: null, url } as const;
  const identity = fetched?.details?.thread ?? known ?? (fetched ? null : unread);
  const recorded = identity && (await recordComment(db, repository.id, config, identity, comment));
  if (!recorded) return;
  if (fetched) await storeChange(db, recorded.thread, fetched);
  if (!(await deferred.defer(repository, recorded.thread)))
    await judgeThread(backfiller, repository, recorded.thread);
}

/** Null if GitHub keeps failing on this one pull request, as it can on a very large diff. */
async function fetchChangeOrSkip({ remote, warn }: Backfiller, number: number) {
  for (const pause of [0, ...RETRY_PAUSES]) {
    if (pause > 0) await sleep(pause);
    try {
      return await fetchChange(remote, number);
    } catch (error) {
      if (!isServerError(error)) throw error;
    }
  }
  // This throws if GitHub is down altogether, and the backfill then waits without skipping.
  await remote.identity();
  warn(`GitHub keeps failing on pull request ${number}, so its report is stored without its files`);
  return null;
}

async function save(db: Database, repository: Repository, state: Backfill): Promise<Backfill> {
  await updateRepository(db, repository.id, { backfill: JSON.stringify(state) });
  return state;
}
