import type { Block } from "../../comment/markdown.js";
import type { Answer } from "../../decide/plan.js";
import type { PendingCommand } from "../../store/commands.js";
import type { SyncContext } from "../sync/sync-context.js";

/** What one command has at hand while it runs. */
export interface CommandContext extends SyncContext {
  comment: PendingCommand;
  /** The same however often the command is delivered. */
  key: string;
}

export type CommandAnswer = Answer & { changesMarks?: true };

export function replyWith(reply: Block[]): CommandAnswer {
  return { isDone: true, trigger: "none", reply };
}

export function refuseWith(reply: Block[]): CommandAnswer {
  return { isDone: false, trigger: "none", reply };
}

/** The reply is posted only if the triage comment does not show the mark. */
export function confirmMark(reply: Block[]): CommandAnswer {
  return { isDone: true, trigger: "command", reply, changesMarks: true };
}

export function isAnswer(choice: object): choice is CommandAnswer {
  return "reply" in choice;
}
