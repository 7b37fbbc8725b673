import { renderMarked } from "../../comment/markers.js";
import { configBlocks } from "../../comment/render-comment.js";
import { finishCommand } from "../../store/commands.js";
import { configProblemsOf } from "../repository-config.js";
import type { SyncContext } from "../sync/sync-context.js";
import type { Answer } from "./answer.js";
import type { Answered } from "./run-commands.js";

interface Shown {
  wrote: boolean;
  isVisible: boolean;
}

/** A reaction for each comment, and a reply for whatever the triage comment does not show. */
export async function answerCommands(
  context: SyncContext,
  answered: Answered[],
  shown: Shown,
): Promise<void> {
  const { services, config, comments, repository, row } = context;
  for (const { comment, answers } of answered) {
    if (config.mode !== "dry-run" && answers.length > 0) {
      const reply = answers.flatMap((answer) => (isShown(answer, shown) ? [] : answer.reply));
      const problems = shown.isVisible ? [] : configBlocks(configProblemsOf(repository));
      if (reply.length > 0)
        await comments.addOnce(renderMarked([...reply, ...problems], `reply ${comment.id}`));
      await comments.remote.react(
        comment.id,
        answers.every(({ isDone }) => isDone) ? "+1" : "confused",
      );
    }
    await finishCommand(services.db, row.id, comment.id);
  }
}

function isShown({ demand }: Answer, { wrote, isVisible }: Shown): boolean {
  return isVisible && (demand === "triage" || (demand === "command" && wrote));
}
