import { CiError } from "../../ci/provider.js";
import { replies } from "../../comment/replies.js";
import { buildUrlOf } from "../../decide/read-report.js";
import { findBuild } from "../../store/builds.js";
import { commentKey, reportsOf } from "../../store/reports.js";
import { beginFollowUp } from "../intake/follow-build.js";
import { storeLogs } from "../intake/store-build.js";
import {
  derive,
  holdsLog,
  recordComment,
  recordIssue,
  recordReport,
} from "../intake/record-report.js";
import { readChecksNow } from "../sync/refresh-checks.js";
import type { SyncContext } from "../sync/sync-context.js";
import { refuseWith, type CommandAnswer, type CommandContext } from "./answer.js";

/** `/triage`, with or without a log or a link under it. */
export async function triageNow(
  context: CommandContext,
  pasted: string | null,
): Promise<CommandAnswer> {
  const problem = pasted === null ? null : await recordPasted(context, pasted);
  if (problem) return problem;
  await readThread(context);
  if (context.row.type === "pull") await readChecksNow(context);
  if ((await reportsOf(context.services.db, context.row.id)).length === 0) {
    return refuseWith(pasted === null ? replies.nothingToTriage() : replies.nothingInPaste());
  }
  return { isDone: true, trigger: "triage", reply: replies.muted() };
}

/** Takes in what was said on the thread before the App was there to hear it. */
export async function readThread({
  services,
  origin,
  repository,
  config,
  row,
  thread,
  listComments,
}: SyncContext): Promise<void> {
  const { db } = services;
  if (row.type === "issue") {
    await recordIssue(
      db,
      repository.id,
      await thread.details(),
      ({ failures }) => failures.length > 0,
    );
    return;
  }
  for (const comment of await listComments()) {
    const recorded = await recordComment(db, repository.id, config, row, comment);
    if (recorded && !(await findBuild(db, repository.id, recorded.buildUrl))) {
      await beginFollowUp(services, origin, recorded, false);
    }
  }
}

async function recordPasted(
  { services, origin, repository, row, comment }: CommandContext,
  body: string,
): Promise<CommandAnswer | null> {
  const { db, buildbot } = services;
  const url = buildUrlOf(body);
  let linkProblem = url !== null && !buildbot.knows(url) ? replies.unknownMaster() : null;
  if (url !== null && !linkProblem) {
    try {
      await storeLogs(
        { db, ci: buildbot },
        repository.id,
        url,
        await findBuild(db, repository.id, url),
      );
    } catch (error) {
      if (!(error instanceof CiError)) throw error;
      linkProblem = replies.unreadableBuild(error.message);
    }
  }
  const derived = await derive(db, repository.id, body);
  const { reading } = derived;
  // A line or two under the command is a remark, unless a parser knows it as a log.
  const isLog =
    holdsLog(reading) || (reading.failures.length > 0 && (url !== null || body.includes("\n")));
  if (!isLog) return linkProblem && refuseWith(linkProblem);

  const text = {
    key: commentKey(comment.id),
    url: comment.url || null,
    at: comment.at,
    editedAt: comment.at,
  };
  const pasted = { ...text, source: "person" as const, body };
  const recorded = await recordReport(db, repository.id, row, pasted, derived);
  if (!linkProblem) await beginFollowUp(services, origin, recorded, false);
  return null;
}
