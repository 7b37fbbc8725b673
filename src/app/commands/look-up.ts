import { replies } from "../../comment/replies.js";
import type { Entry } from "../../comment/triage.js";
import { decide } from "../../decide/decide.js";
import { draftSignature } from "../../signatures/draft-signature.js";
import { matchSignature } from "../../signatures/match-signature.js";
import { latestFailures } from "../../store/incidents.js";
import { reportsOf } from "../../store/reports.js";
import { gather } from "../sync/gather.js";
import {
  isAnswer,
  refuseWith,
  replyWith,
  type CommandAnswer,
  type CommandContext,
} from "./answer.js";
import { readThread } from "./triage-now.js";

const FAILURES_TO_TRY = 1000;

export async function listSimilar(
  context: CommandContext,
  number: number | null,
): Promise<CommandAnswer> {
  const entries = await entriesOf(context);
  if (number === null && entries.length > 0) return replyWith(replies.similar(entries));
  const entry = chooseFailure(entries, "similar", number);
  return isAnswer(entry) ? entry : replyWith(replies.similar([entry]));
}

export async function suggestSignature(
  context: CommandContext,
  number: number | null,
): Promise<CommandAnswer> {
  const entry = chooseFailure(await entriesOf(context), "signature", number);
  if (isAnswer(entry)) return entry;
  const draft = draftSignature(entry.failure);
  if (!draft) return refuseWith(replies.noCauseToMatch());

  const past = await latestFailures(context.services.db, context.row, FAILURES_TO_TRY);
  const matched = past.filter(({ failure, builder }) =>
    matchSignature(failure, [draft], { builder, isLlvm: true }),
  );
  const threads = new Map(matched.map(({ thread }) => [thread.number, thread]));
  return replyWith(replies.signature(draft, [...threads.values()], past.length));
}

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
): Entry | CommandAnswer {
  const [only, second] = entries;
  if (!only) return refuseWith(replies.nothingToTriage());
  const inOrder = entries.toSorted((a, b) => a.number - b.number);
  if (number === null) return second ? refuseWith(replies.whichFailure(verb, inOrder)) : only;
  return (
    entries.find((entry) => entry.number === number) ??
    refuseWith(replies.noSuchFailure(number, inOrder))
  );
}
