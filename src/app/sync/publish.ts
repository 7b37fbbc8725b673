import { renderAlert } from "../../comment/render-comment.js";
import type { Config } from "../../config/config.js";
import type { Decision } from "../../decide/decide.js";
import { updateThread, type ThreadRow } from "../../store/threads.js";
import { TRIAGE_COMMENT, type OwnComments } from "./own-comments.js";
import { digestOf, noteComment, NOTHING_POSTED, postedOf, type Posted } from "./posted.js";
import type { Services } from "../services.js";

const LONGEST_EDIT_GAP = 120_000;

export interface Publication {
  row: ThreadRow;
  config: Config;
  decision: Decision;
  /** Null when no report is left to answer. */
  body: string | null;
  comments: OwnComments;
  /** A command wants the comment now, and `/triage` wants it even after it was deleted. */
  demand: "none" | "command" | "triage";
}

export type Published = { wrote: boolean; isVisible: boolean } | { againAt: number };

/** Makes GitHub show the comment that ought to exist, writing only what differs. */
export async function publish(services: Services, publication: Publication): Promise<Published> {
  const { row, config, decision, body, comments, demand } = publication;
  if (config.mode === "dry-run" || row.is_muted) return { wrote: false, isVisible: false };

  const before = postedOf(row);
  const isWanted = demand !== "none" || (row.invited_at !== null && decision.isWorthSaying);
  const mayCreate = body !== null && (before === null ? isWanted : demand === "triage");
  const isDoubted = row.doubted_generation > row.done_generation || demand === "triage";
  const save = (posted: Posted | null) =>
    updateThread(services.db, row.id, { posted: posted && JSON.stringify(posted) });

  let posted = before ?? NOTHING_POSTED;
  if (isDoubted || (mayCreate && !posted.comment)) {
    const found = await comments.find(TRIAGE_COMMENT);
    const comment = found ? noteComment(found, found.body) : null;
    const hasNotified = posted.hasNotified || (before === null && comment?.blame === "this-change");
    posted = { ...posted, comment, hasNotified };
    if (before ?? comment) await save(posted);
  }

  if (body === null) {
    if (!posted.comment) return { wrote: false, isVisible: false };
    await comments.remote.deleteComment(posted.comment.id);
    if (posted.label !== null) await comments.remote.removeLabel(posted.label);
    await save(null);
    return { wrote: true, isVisible: false };
  }

  const isStale = posted.comment ? posted.comment.digest !== digestOf(body) : mayCreate;
  if (isStale) {
    const againAt = nextEditAt(posted, publication);
    if (againAt > Date.now()) return { againAt };
    posted = await write(services, posted, body, publication);
    await save(posted);
  }
  if (!posted.comment) return { wrote: false, isVisible: false };

  const finished = await label(await alert(posted, posted.comment.url, publication), publication);
  if (finished !== posted) await save(finished);
  return { wrote: isStale, isVisible: true };
}

/** Thirty builders with one cause should cost a few edits, so each waits longer than the last. */
function nextEditAt(
  { comment, writtenAt, edits }: Posted,
  { decision, demand }: Publication,
): number {
  const isUrgent = demand !== "none" || comment?.blame !== decision.blame;
  return isUrgent ? 0 : writtenAt + Math.min(1000 * 2 ** edits, LONGEST_EDIT_GAP);
}

async function write(
  { log, observe }: Services,
  posted: Posted,
  body: string,
  publication: Publication,
) {
  const { comments, decision, row, demand } = publication;
  const { blame } = decision;
  if (!posted.comment) {
    const comment = noteComment(await comments.remote.addComment(body), body);
    log.info({ blame }, "Posted the triage comment");
    observe.comment(blame, row.invited_at && Date.now() - row.invited_at);
    return { ...posted, comment, writtenAt: Date.now(), hasNotified: blame === "this-change" };
  }
  if (!(await comments.remote.editComment(posted.comment.id, body))) {
    log.info("The triage comment was deleted, and returns only on /triage");
    return { ...posted, comment: null };
  }
  log.info({ blame }, "Edited the triage comment");
  if (blame !== posted.comment.blame) observe.comment(blame, null);
  const edits = posted.edits + Number(demand === "none");
  return { ...posted, comment: noteComment(posted.comment, body), writtenAt: Date.now(), edits };
}

/** Edits notify nobody, so a verdict that turns against the change is told once more. */
async function alert(
  posted: Posted,
  commentUrl: string,
  { decision, config, comments }: Publication,
) {
  const guilty = decision.entries.filter(
    ({ verdict, reports }) => verdict.blame === "this-change" && reports[0].source === "reporter",
  );
  if (posted.hasNotified || guilty.length === 0 || config.mode !== "comment") return posted;
  // Whoever says `/triage caused` has just notified the thread.
  const isNews = guilty.some(({ verdict }) => verdict.evidence[0]?.rule !== "said-caused");
  if (isNews) await comments.addOnce(renderAlert(decision, commentUrl));
  return { ...posted, hasNotified: true };
}

async function label(
  posted: Posted,
  { config, decision, row, comments }: Publication,
): Promise<Posted> {
  const wanted = row.type === "pull" ? (config.labels[decision.blame] ?? null) : null;
  if (wanted === posted.label) return posted;
  if (wanted !== null) await comments.remote.addLabel(wanted);
  if (posted.label !== null) await comments.remote.removeLabel(posted.label);
  return { ...posted, label: wanted };
}
