import type { Command } from "../../commands/command.js";
import { parseCommands } from "../../commands/parse-commands.js";
import { replies } from "../../comment/replies.js";
import type { Trigger } from "../../decide/plan.js";
import { pendingCommands, type PendingCommand } from "../../store/commands.js";
import { updateThread } from "../../store/threads.js";
import type { SyncContext } from "../sync/sync-context.js";
import { refuseWith, replyWith, type CommandAnswer, type CommandContext } from "./answer.js";
import { checkAllowance, checkPermission } from "./guards.js";
import { listSimilar, suggestSignature } from "./look-up.js";
import { mark, undo } from "./mark.js";
import { requestAction } from "./request-action.js";
import { triageNow } from "./triage-now.js";

export interface Answered {
  comment: PendingCommand;
  /** One for each of its commands. None for a flood, which gets no attention. */
  answers: CommandAnswer[];
}

/** Every effect is safe to repeat, as a crash may come before the answer is posted. */
export async function runCommands(context: SyncContext): Promise<Answered[]> {
  const answered: Answered[] = [];
  for (const comment of await pendingCommands(context.services.db, context.row.id)) {
    const limited = await checkAllowance(context, comment);
    const answers = limited ?? [];
    for (const [index, command] of limited ? [] : parseCommands(comment.body).entries()) {
      const commandContext = { ...context, comment, key: `${comment.id}/${index}` };
      answers.push(
        (await checkPermission(commandContext, command.verb)) ??
          (await run(commandContext, command)),
      );
    }
    answered.push({ comment, answers });
  }
  return answered;
}

/** Undefined if no command asks for the triage comment. */
export function triggerOf(answered: Answered[]): Trigger | undefined {
  const triggers = answered.flatMap(({ answers }) => answers.map(({ trigger }) => trigger));
  return (["triage", "command"] as const).find((trigger) => triggers.includes(trigger));
}

export function changedMarks(answered: Answered[]): boolean {
  return answered.some(({ answers }) => answers.some(({ changesMarks }) => changesMarks));
}

async function run(context: CommandContext, command: Command): Promise<CommandAnswer> {
  switch (command.verb) {
    case "triage":
      return triageNow(context, command.pasted);
    case "help":
      return replyWith(replies.help());
    case "similar":
      return listSimilar(context, command.failure);
    case "signature":
      return suggestSignature(context, command.failure);
    case "rebuild":
    case "bisect":
    case "revert":
      return requestAction(context, command);
    case "undo":
      return undo(context);
    case "mute":
      await updateThread(context.services.db, context.row.id, { is_muted: 1 });
      return replyWith(replies.nowMuted());
    case "unmute":
      await updateThread(context.services.db, context.row.id, { is_muted: 0 });
      return { isDone: true, trigger: "command", reply: replies.nowUnmuted() };
    case "unknown":
      return refuseWith(replies.unknown(command.typed, command.nearest));
    case "too-many":
      return refuseWith(replies.tooMany(command.most));
    default:
      return mark(context, command);
  }
}
