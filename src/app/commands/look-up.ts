import { replies } from "../../comment/replies.js";
import { draftSignature } from "../../signatures/draft-signature.js";
import { matchSignature } from "../../signatures/match-signature.js";
import { latestFailures } from "../../store/incidents.js";
import { refusal, said, type Answer, type CommandContext } from "./answer.js";
import { chooseFailure, entriesOf, isAnswer } from "./choose-failure.js";

const FAILURES_TO_TRY = 1000;

export async function listSimilar(context: CommandContext, number: number | null): Promise<Answer> {
  const entries = await entriesOf(context);
  if (number === null && entries.length > 0) return said(replies.similar(entries));
  const entry = chooseFailure(entries, "similar", number);
  return isAnswer(entry) ? entry : said(replies.similar([entry]));
}

export async function suggestSignature(
  context: CommandContext,
  number: number | null,
): Promise<Answer> {
  const entry = chooseFailure(await entriesOf(context), "signature", number);
  if (isAnswer(entry)) return entry;
  const draft = draftSignature(entry.failure);
  if (!draft) return refusal(replies.noCauseToMatch());

  const past = await latestFailures(context.services.db, context.row, FAILURES_TO_TRY);
  const matched = past.filter(({ failure, builder }) =>
    matchSignature(failure, [draft], { builder, isLlvm: true }),
  );
  const threads = new Map(matched.map(({ thread }) => [thread.number, thread]));
  return said(replies.signature(draft, [...threads.values()], past.length));
}
