import { parseCommands } from "../../commands/parse-commands.js";
import { statedBlame } from "../../comment/markers.js";
import { isReporter } from "../../config/config.js";
import type { CommentEvent } from "../../github/events.js";
import { saveCommand } from "../../store/commands.js";
import { clearedAlike } from "../../store/incidents.js";
import { atomically } from "../../store/open-database.js";
import { commentKey, withdrawReport } from "../../store/reports.js";
import type { Repository } from "../../store/repositories.js";
import {
  requestCommentCheck,
  ensureThread,
  findThread,
  raiseGeneration,
} from "../../store/threads.js";
import { looksLikeOurs } from "./accept-event.js";
import { beginFollowUp } from "./follow-build.js";
import { postedOf } from "../sync/posted.js";
import { recordComment } from "./record-report.js";
import { configOf, withFreshConfig } from "../repository-config.js";
import { remoteOf, type Origin, type Services } from "../services.js";
import { enqueueSync, requestSync, requestSyncByNumber } from "../request-sync.js";

/** How long the first comment waits for the full log, which may spare it a correction. */
const FULL_LOG_GRACE = 2000;
const FOREVER = Number.MAX_SAFE_INTEGER;

export async function applyComment(
  services: Services,
  origin: Origin,
  stored: Repository,
  event: CommentEvent,
) {
  if (looksLikeOurs(event.comment)) return checkOwnComment(services, origin, stored, event);
  if (event.action === "deleted") return withdraw(services, origin, stored, event, FOREVER);

  const { db } = services;
  const repository = await withFreshConfig(db, stored, remoteOf(services, stored));
  const config = configOf(repository);
  const wasReport = isReporter(config, { ...event.comment, body: event.previousBody ?? "" });
  if (!isReporter(config, event.comment) && !wasReport)
    return queueCommands(services, origin, repository, event);

  const recorded = await recordComment(db, repository.id, config, event.thread, event.comment);
  if (!recorded) {
    if (event.action === "edited")
      return withdraw(services, origin, repository, event, event.comment.editedAt);
    return queueCommands(services, origin, repository, event);
  }
  if (recorded.isNew)
    services.observe.report(recorded.reading.failures.some(({ cause }) => cause !== null));

  const isLive = config.mode !== "on-demand";
  const isLookingUp = await beginFollowUp(services, origin, recorded, isLive);
  await requestSync(services, origin, recorded.thread, {
    commentRequestedAt: isLive ? origin.receivedAt : null,
    runAt: Date.now() + (isLookingUp ? FULL_LOG_GRACE : 0),
  });
}

/** They run when the thread is next brought up to date, in order and under its lock. */
async function queueCommands(
  services: Services,
  origin: Origin,
  repository: Repository,
  event: CommentEvent,
) {
  const { id, author, url, body, at, isBot } = event.comment;
  if (event.action !== "created" || isBot || parseCommands(body).length === 0) return;
  const thread = await atomically(services.db, async (on) => {
    const row = await ensureThread(on, repository.id, event.thread);
    if (await saveCommand(on, row, { id, author, url, body, at }, Date.now()))
      await raiseGeneration(on, row.id);
    return row;
  });
  await enqueueSync(services, origin, thread);
}

async function withdraw(
  services: Services,
  origin: Origin,
  repository: Repository,
  event: CommentEvent,
  at: number,
) {
  const { number } = event.thread;
  // The report may have vouched for others, which can be found only while it is stored.
  const cleared = await clearedAlike(services.db, repository.id, number);
  await atomically(services.db, (on) =>
    withdrawReport(on, repository.id, commentKey(event.comment.id), at),
  );
  await requestSyncByNumber(services, origin, repository.id, [number, ...cleared]);
}

/** The App never answers itself, but learns here of a twin, or that its comment was deleted. */
async function checkOwnComment(
  services: Services,
  origin: Origin,
  repository: Repository,
  event: CommentEvent,
) {
  const thread = await findThread(services.db, repository.id, event.thread.number);
  if (!thread || statedBlame(event.comment.body) === null) return;
  const isNoted = postedOf(thread)?.comment?.id === event.comment.id;
  const isSurprise = event.action === "created" ? !isNoted : isNoted;
  if (!isSurprise) return;
  await requestCommentCheck(services.db, thread.id);
  await enqueueSync(services, origin, thread);
}
