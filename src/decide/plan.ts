import { createHash } from "node:crypto";
import type { Block } from "../comment/markdown.js";
import { renderMarked, statedBlame } from "../comment/markers.js";
import { configBlocks, renderAlert } from "../comment/render-comment.js";
import { hasReports } from "../comment/triage.js";
import type { Config } from "../config/config.js";
import type { ConfigProblem } from "../config/parse-config.js";
import type { Blame } from "../verdict/evidence.js";
import type { Decision } from "./decide.js";

/** The key of the triage comment. Any other comment's key is its marker, such as `reply 12`. */
export const TRIAGE_KEY = "verdict";
const ALERT_KEY = "alert";
const LONGEST_EDIT_GAP = 120_000;

/**
 * One thing to do on GitHub. An effect that would be done twice if its call were repeated has a
 * `key`, unique on its thread, which the executor stores before the call.
 */
export type Effect =
  | { type: "create-comment"; key: string; body: string; blame: Blame }
  | { type: "edit-comment"; id: number; body: string; blame: Blame; notBefore: number | null }
  | { type: "delete-comment"; id: number; label: string | null }
  | { type: "delete-duplicate"; id: number }
  | { type: "post-alert"; key: string; body: string }
  | { type: "skip-alert" }
  | { type: "change-label"; from: string | null; to: string | null }
  | { type: "post-reply"; key: string; body: string }
  | { type: "react"; commentId: number; reaction: "+1" | "confused" };

/** What the App has put on a thread. */
export interface Posted {
  /** Null once a maintainer has deleted it. */
  comment: { id: number; url: string; digest: string; blame: Blame } | null;
  writtenAt: number;
  edits: number;
  /** The author has been notified that the change is to blame. */
  hasNotified: boolean;
  label: string | null;
}

export const NOTHING_POSTED: Posted = {
  comment: null,
  writtenAt: 0,
  edits: 0,
  hasNotified: false,
  label: null,
};

/** One of the App's own comments, as GitHub lists it. */
export interface OwnComment {
  key: string;
  id: number;
  url: string;
  body: string;
}

export interface Done {
  /** Null if the App has never commented on the thread. */
  posted: Posted | null;
  /** Oldest first. Empty if GitHub was not asked. */
  listed: OwnComment[];
}

/**
 * What asks for the triage comment. A live report gets one if there is something to say, and a
 * command always does. Only a plain `/triage` brings back one that was deleted.
 */
export type Trigger = "none" | "report" | "command" | "triage";

/** A decision with its comment, which is null when no report is left to answer. */
export type RenderedDecision = Decision & { body: string | null };

/** The effects that make GitHub show a decision, in order. It is empty if nothing differs. */
export function plan(
  decision: RenderedDecision,
  config: Config,
  done: Done,
  trigger: Trigger,
): Effect[] {
  const duplicates = duplicatesIn(done.listed).map(({ id }): Effect => {
    return { type: "delete-duplicate", id };
  });
  return [...duplicates, ...planComment(decision, config, done, trigger)];
}

function planComment(
  decision: RenderedDecision,
  config: Config,
  done: Done,
  trigger: Trigger,
): Effect[] {
  const { body, blame } = decision;
  const posted = done.posted ?? NOTHING_POSTED;
  const { comment, label } = posted;
  if (body === null) return comment ? [{ type: "delete-comment", id: comment.id, label }] : [];

  const isJudged = decision.thread?.type === "pull" && hasReports(decision);
  const wanted = isJudged ? (config.labels[blame] ?? null) : null;
  const labelling: Effect[] =
    wanted === label ? [] : [{ type: "change-label", from: label, to: wanted }];
  const isCommanded = trigger === "command" || trigger === "triage";
  if (!comment) {
    const isWanted = done.posted
      ? trigger === "triage"
      : isCommanded || (trigger === "report" && decision.isWorthSaying);
    return isWanted ? [{ type: "create-comment", key: TRIAGE_KEY, body, blame }, ...labelling] : [];
  }

  const notBefore = isCommanded ? null : comment.blame === blame ? nextEditAt(posted) : 0;
  const editing: Effect[] =
    comment.digest === digestOf(body)
      ? []
      : [{ type: "edit-comment", id: comment.id, body, blame, notBefore }];
  const mayAlert = !posted.hasNotified && config.mode !== "on-demand";
  return [...editing, ...(mayAlert ? planAlert(decision, comment.url, done) : []), ...labelling];
}

/** Thirty builders with one cause should cost a few edits, so each edit waits longer. */
function nextEditAt({ writtenAt, edits }: Posted): number {
  return writtenAt + Math.min(1000 * 2 ** edits, LONGEST_EDIT_GAP);
}

/** An edit notifies nobody, so a verdict that turns against the change gets a second comment. */
function planAlert(decision: Decision, commentUrl: string, { listed }: Done): Effect[] {
  const guilty = decision.entries.filter(
    ({ verdict, reports }) => verdict.blame === "this-change" && reports[0].source === "reporter",
  );
  if (guilty.length === 0) return [];
  // Whoever said `/triage caused` has just notified the thread.
  const isNews = guilty.some(({ verdict }) => verdict.evidence[0]?.rule !== "said-caused");
  if (!isNews || listed.some(({ key }) => key === ALERT_KEY)) return [{ type: "skip-alert" }];
  return [{ type: "post-alert", key: ALERT_KEY, body: renderAlert(decision, commentUrl) }];
}

/** What came of one command. */
export interface Answer {
  isDone: boolean;
  /** Set if the triage comment is the answer. `reply` is then posted only if that does not show it. */
  trigger: Exclude<Trigger, "report">;
  reply: Block[];
}

/** What became of the triage comment once the plan was carried out. */
export type CommentOutcome = "written" | "unchanged" | "absent";

/** The effects that answer one comment's commands: a reply if one is needed, and a reaction. */
export function planAnswer(
  commentId: number,
  answers: Answer[],
  outcome: CommentOutcome,
  configProblems: ConfigProblem[],
): Effect[] {
  if (answers.length === 0) return [];
  const isShown = ({ trigger }: Answer) =>
    trigger === "triage" ? outcome !== "absent" : trigger === "command" && outcome === "written";
  const reply = answers.flatMap((answer) => (isShown(answer) ? [] : answer.reply));
  const reaction = answers.every(({ isDone }) => isDone) ? "+1" : "confused";
  const reacting: Effect = { type: "react", commentId, reaction };
  if (reply.length === 0) return [reacting];

  const key = `reply ${commentId}` as const;
  const problems = outcome === "absent" ? configBlocks(configProblems) : [];
  return [{ type: "post-reply", key, body: renderMarked([...reply, ...problems], key) }, reacting];
}

/** Corrects the App's record by what GitHub lists. */
export function reconcile(posted: Posted | null, listed: OwnComment[]): Done {
  const found = listed.find(({ key }) => key === TRIAGE_KEY);
  const comment = found ? summariseComment(found, found.body) : null;
  if (posted) return { posted: { ...posted, comment }, listed };
  const hasNotified = comment?.blame === "this-change";
  return { posted: comment && { ...NOTHING_POSTED, comment, hasNotified }, listed };
}

/** The oldest comment with each key stays, so two workers never delete each other's. */
export function duplicatesIn(listed: OwnComment[]): OwnComment[] {
  return listed.filter((comment) => listed.find(({ key }) => key === comment.key) !== comment);
}

export function summariseComment({ id, url }: { id: number; url: string }, body: string) {
  return { id, url, digest: digestOf(body), blame: statedBlame(body) ?? "unclear" };
}

export function digestOf(body: string): string {
  return createHash("sha256").update(body).digest("base64url");
}
