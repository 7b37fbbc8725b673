import { replies } from "../../comment/replies.js";
import type { Entry } from "../../comment/triage.js";
import { decide } from "../../decide/decide.js";
import { reportsOf } from "../../store/reports.js";
import { gather } from "../sync/gather.js";
import { refusal, type Answer, type CommandContext } from "./answer.js";
import { readThread } from "./triage-now.js";

/** The thread's failures as the comment numbers them, reading the thread first if it is new. */
export async function entriesOf(context: CommandContext): Promise<Entry[]> {
  const { services, repository, row } = context;
  if ((await reportsOf(services.db, row.id)).length === 0) await readThread(context);
  return decide(await gather(services, repository, row)).entries;
}

/** The failure that a command is about, or the question to ask. */
export function chooseFailure(
  entries: Entry[],
  verb: string,
  number: number | null,
): Entry | Answer {
  const [only, second] = entries;
  if (!only) return refusal(replies.nothingToTriage());
  const inOrder = entries.toSorted((a, b) => a.number - b.number);
  if (number === null) return second ? refusal(replies.whichFailure(verb, inOrder)) : only;
  return (
    entries.find((entry) => entry.number === number) ??
    refusal(replies.noSuchFailure(number, inOrder))
  );
}

export function isAnswer(choice: object): choice is Answer {
  return "reply" in choice;
}
