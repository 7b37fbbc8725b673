import { gitRevertCommand, renderRevert } from "../../comment/revert-text.js";
import type { ActionStep } from "../../decide/plan-actions.js";
import { Reverts } from "../../github/reverts.js";
import { DAY } from "../../history/incident.js";
import * as actions from "../../store/actions.js";
import { durably } from "../../store/open-database.js";
import { getChange } from "../../store/threads.js";
import type { RevertOutcome } from "../../verdict/experiment.js";
import type { ActionContext } from "./sync-context.js";

/** Opens the draft, unless one is open. Everything before the one call is safe to repeat. */
export async function draftRevert(
  { services: { db, log }, repository, config, row, remote }: ActionContext,
  { revert, text }: Extract<ActionStep, { type: "draft-revert" }>,
): Promise<boolean> {
  const action = await actions.findAction(db, repository.id, revert.key);
  if (action?.kind !== "revert" || action.outcome) return true;
  const finish = (outcome: RevertOutcome, from = action) =>
    actions.saveOutcome(db, repository.id, from, outcome).then(() => true);

  const { number } = action.request;
  const details = await remote.thread(number).pullDetails();
  const mergeCommit = details?.mergeCommit ?? row.merge_commit;
  const merged = mergeCommit === null ? [] : [{ sha: mergeCommit, message: "" }];
  const landed = text.commits.length > 0 ? text.commits : merged;
  const command = gitRevertCommand(landed);
  const stopped = (problem: string): RevertOutcome => ({ type: "stopped", problem, command });
  if (!details?.mergedAt) {
    const why = command ? "Its commit was pushed directly." : "This pull request is not merged.";
    return finish(stopped(why));
  }

  const { mergedAt, thread } = details;
  const reverts = new Reverts(remote.connection.client, repository.name);
  const paths = (await getChange(db, row.id))?.files.map(({ path }) => path) ?? [];
  const own = [...landed, ...merged].map(({ sha }) => sha);
  const laterCommits = await reverts.countLaterCommits(paths, mergedAt, own);
  const open = await reverts.findOpen({ number, mergeCommit, mergedAt });
  if (open) return finish({ type: "already-open", ...open, laterCommits });
  if (config.mode === "dry-run") return finish({ type: "dry-run" });

  const nodeId = await reverts.nodeIdOf(number);
  const requested = { type: "requested", at: Date.now(), command, laterCommits } as const;
  if (!(await durably(db, (on) => actions.saveOutcome(on, repository.id, action, requested))))
    return true;
  const claimed = { ...action, outcome: requested };

  const today = await actions.actionsSince(db, repository.id, "revert", Date.now() - DAY);
  const drafts = today.filter(
    ({ outcome }) => outcome?.type === "requested" || outcome?.type === "drafted",
  );
  if (drafts.length > config.revertsPerDay) {
    const why = `The App may open ${config.revertsPerDay} drafts a day here (\`revertsPerDay\`).`;
    return finish(stopped(why), claimed);
  }
  const pull = { repository: repository.name, number, title: thread.title, laterCommits };
  const result = await reverts.draft(nodeId, renderRevert(text, pull));
  log.info({ result: result.type }, "Asked for a draft revert");
  if (result.type === "unknown") return true;
  return finish(
    result.type === "drafted" ? { ...result, laterCommits } : stopped(result.problem),
    claimed,
  );
}
