import {
  NOTHING_POSTED,
  plan,
  reconcile,
  summariseComment,
  type CommentOutcome,
  type Effect,
  type Posted,
  type RenderedDecision,
  type Trigger,
} from "../../decide/plan.js";
import type { Blame } from "../../verdict/evidence.js";
import { dryRunOutlet, gitHubOutlet, type Outlet } from "./outlets.js";
import type { SyncContext } from "./sync-context.js";

/** A muted thread still gets answers to its commands, and loses a comment that was posted twice. */
const ALLOWED_WHEN_MUTED: Effect["type"][] = ["post-reply", "react", "delete-duplicate"];

type EffectOf<Type> = Extract<Effect, { type: Type }>;

/** Carries out the plans of one sync. Dry-run and mute apply here, so that no plan knows of them. */
export class Executor {
  private readonly isDryRun: boolean;
  private readonly outlet: Outlet;
  private posted: Posted | null;
  private hasWritten = false;

  constructor(private readonly context: SyncContext) {
    this.isDryRun = context.config.mode === "dry-run";
    this.outlet = this.isDryRun ? dryRunOutlet(context) : gitHubOutlet(context);
    this.posted = this.outlet.posted;
  }

  get outcome(): CommentOutcome {
    if (this.context.row.is_muted || !this.posted?.comment) return "absent";
    return this.hasWritten ? "written" : "unchanged";
  }

  /** Makes the thread show a decision. Returns a time to come back at, if an edit has to wait. */
  async publish(decision: RenderedDecision, trigger: Trigger): Promise<number | null> {
    const { config, row } = this.context;
    const effects = plan(decision, config, { posted: this.posted, listed: [] }, trigger);
    // An earlier attempt may have posted a comment although its answer was lost.
    const mustLook =
      row.doubted_generation > row.done_generation ||
      trigger === "triage" ||
      effects.some((effect) => "key" in effect && this.isAllowed(effect));
    const listed = mustLook ? await this.outlet.listOwnComments() : null;
    if (!listed) return this.execute(effects);

    const done = reconcile(this.posted, listed);
    if (done.posted) await this.save(done.posted);
    return this.execute(plan(decision, config, done, trigger));
  }

  /** Stops early at an edit that has to wait, and returns its time. */
  async execute(effects: Effect[]): Promise<number | null> {
    for (const effect of effects.filter((each) => this.isAllowed(each))) {
      if (effect.type !== "edit-comment") {
        await this.perform(effect);
        continue;
      }
      if (!this.isDryRun && (effect.notBefore ?? 0) > Date.now()) return effect.notBefore;
      // The alert and the label belong to the comment, so they are dropped with it.
      if (!(await this.editComment(effect))) break;
    }
    return null;
  }

  private isAllowed({ type }: Effect): boolean {
    return !this.context.row.is_muted || ALLOWED_WHEN_MUTED.includes(type);
  }

  private async perform(effect: Exclude<Effect, EffectOf<"edit-comment">>): Promise<void> {
    const { outlet } = this;
    switch (effect.type) {
      case "create-comment":
        return this.createComment(effect);
      case "delete-comment":
        await outlet.deleteComment(effect.id);
        await outlet.changeLabel(effect.label, null);
        this.posted = null;
        return outlet.savePosted(null);
      case "delete-duplicate":
        this.context.services.log.info("Deleting a comment that was posted twice");
        return outlet.deleteComment(effect.id);
      case "post-alert":
        await outlet.addComment(effect.key, effect.body);
        return this.save({ hasNotified: true });
      case "skip-alert":
        return this.save({ hasNotified: true });
      case "change-label":
        await outlet.changeLabel(effect.from, effect.to);
        return this.save({ label: effect.to });
      case "post-reply":
        if (!(await outlet.listOwnComments())?.some(({ key }) => key === effect.key))
          await outlet.addComment(effect.key, effect.body);
        return;
      case "react":
        return outlet.react(effect.commentId, effect.reaction);
    }
  }

  private async createComment({ key, body, blame }: EffectOf<"create-comment">): Promise<void> {
    const comment = summariseComment(await this.outlet.addComment(key, body), body);
    await this.save({ comment, writtenAt: Date.now(), hasNotified: blame === "this-change" });
    const requestedAt = this.context.row.invited_at;
    this.noteWrite("Posted", blame)?.comment(blame, requestedAt && Date.now() - requestedAt);
  }

  /** False if somebody has deleted the comment. */
  private async editComment({ id, body, blame, notBefore }: EffectOf<"edit-comment">) {
    const { comment, edits } = this.posted ?? NOTHING_POSTED;
    if (!comment || !(await this.outlet.editComment(id, body))) {
      this.context.services.log.info("The triage comment was deleted, and returns only on /triage");
      await this.save({ comment: null });
      return false;
    }
    await this.save({
      comment: summariseComment(comment, body),
      writtenAt: Date.now(),
      // An edit that a command asked for does not lengthen the next wait.
      edits: notBefore === null ? edits : edits + 1,
    });
    const observe = this.noteWrite("Edited", blame);
    if (blame !== comment.blame) observe?.comment(blame, null);
    return true;
  }

  /** Returns the metrics to count it in, which a dry run leaves alone. */
  private noteWrite(verb: string, blame: Blame) {
    this.hasWritten = true;
    if (this.isDryRun) return null;
    const { log, observe } = this.context.services;
    log.info({ blame }, `${verb} the triage comment`);
    return observe;
  }

  private save(changes: Partial<Posted>): Promise<void> {
    this.posted = { ...(this.posted ?? NOTHING_POSTED), ...changes };
    return this.outlet.savePosted(this.posted);
  }
}
