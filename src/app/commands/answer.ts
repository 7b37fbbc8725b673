import type { Block } from "../../comment/markdown.js";
import type { PendingCommand } from "../../store/commands.js";
import type { SyncContext } from "../sync/sync-context.js";

/** One command being run. */
export interface CommandContext extends SyncContext {
  comment: PendingCommand;
  /** The same however often the command is delivered. */
  key: string;
}

export interface Answer {
  isDone: boolean;
  /** Whether the triage comment is the answer. */
  demand: "none" | "command" | "triage";
  /** With a demand, it is posted only if the triage comment does not show the effect. */
  reply: Block[];
  changesMarks?: true;
}

export function said(reply: Block[]): Answer {
  return { isDone: true, demand: "none", reply };
}

export function refusal(reply: Block[]): Answer {
  return { isDone: false, demand: "none", reply };
}

export function marked(otherwise: Block[]): Answer {
  return { isDone: true, demand: "command", reply: otherwise, changesMarks: true };
}
