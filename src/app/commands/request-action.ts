import { CiError } from "../../ci/provider.js";
import type { ActionCommand } from "../../commands/command.js";
import { replies } from "../../comment/replies.js";
import type { Entry } from "../../comment/triage.js";
import { decide, type Decision } from "../../decide/decide.js";
import { buildsToRepeat, experimentOn, revertOf, type Request } from "../../decide/plan-actions.js";
import { isMended } from "../../history/resolutions.js";
import { findBuild } from "../../store/builds.js";
import { reportsOf } from "../../store/reports.js";
import { buildUrlsSuspecting } from "../../store/suspects.js";
import { cameToNothing } from "../../verdict/experiment.js";
import { attachBuild } from "../intake/attach-build.js";
import { storeLogs } from "../intake/store-build.js";
import { ciFor, controlFor } from "../services.js";
import { beginAction } from "../sync/act.js";
import { gather } from "../sync/gather.js";
import {
  isAnswer,
  refuseWith,
  replyWith,
  type CommandAnswer,
  type CommandContext,
} from "./answer.js";
import { chooseFailure } from "./look-up.js";
import { readThread } from "./triage-now.js";

/** Only stores the request. The sync that runs the command goes on to take its first step. */
export async function requestAction(
  context: CommandContext,
  { verb, failure }: ActionCommand,
): Promise<CommandAnswer> {
  const decision = await decideWithBuilds(context);
  const taken: CommandAnswer = { isDone: true, trigger: "triage", reply: replies.asked(verb) };
  const asked = [...decision.experiments, ...decision.reverts];
  if (asked.some(({ command }) => command === context.key)) return taken;

  const request =
    verb === "revert"
      ? chooseRevert(decision, failure)
      : chooseExperiment(context, decision, verb, failure);
  if (request && isAnswer(request)) return request;
  const asker = { login: context.comment.author, command: context.key };
  if (request && (await beginAction(context, request, asker))) return taken;
  return replyWith(replies.alreadyAsked(verb));
}

/** Null if it has been asked for already. */
function chooseRevert(decision: Decision, number: number | null): Request | CommandAnswer | null {
  const { thread, entries, reverts, premerge } = decision;
  if (thread?.type !== "pull" || premerge) return refuseWith(replies.nothingToRevert());
  if (reverts.some(({ outcome }) => !cameToNothing(outcome))) return null;
  const revert = thread.outcomes.find(({ kind }) => kind === "reverted");
  if (revert && isMended(thread)) return refuseWith(replies.alreadyReverted(revert));
  if (number === null && entries.length > 0) return revertOf(decision, null);
  const entry = chooseFailure(entries, "revert", number);
  return isAnswer(entry) ? entry : revertOf(decision, entry.failure.fingerprint);
}

/** Null if it has been asked for already. */
function chooseExperiment(
  { services, repository }: CommandContext,
  decision: Decision,
  kind: "rebuild" | "bisect",
  number: number | null,
): Request | CommandAnswer | null {
  const { entries, experiments } = decision;
  const urlOf = (entry: Entry) => buildsToRepeat(entry)[0]?.header?.url;
  // One rebuild answers for all the failures of its build.
  const isOneBuild =
    kind === "rebuild" && number === null && new Set(entries.map(urlOf)).size === 1;
  const entry = chooseFailure(isOneBuild ? entries.slice(0, 1) : entries, kind, number);
  if (isAnswer(entry)) return entry;

  const [report] = buildsToRepeat(entry);
  const url = report?.header?.url;
  if (!report || !url) return refuseWith(replies.noBuildToRepeat());
  const control = controlFor(services, repository, url);
  if (!control) return refuseWith(replies.cannotFollow(kind, url));
  if (kind === "bisect" && !control.canBisect) return refuseWith(replies.cannotBisect());

  const earlier =
    kind === "rebuild" ? experiments.filter(({ build }) => build.url === url) : entry.experiments;
  const isRepeat = earlier.some((each) => each.kind === kind && !cameToNothing(each.ending));
  return isRepeat ? null : experimentOn(decision, kind, entry, report);
}

/** A suspect's pull request may never have heard of the builds that it is suspected of. */
async function decideWithBuilds(context: CommandContext): Promise<Decision> {
  const { services, origin, repository, row } = context;
  const { db } = services;
  const { number } = row;
  if ((await reportsOf(db, row.id)).length === 0) await readThread(context);
  const reports = await reportsOf(db, row.id);
  if (reports.length === 0) {
    for (const url of await buildUrlsSuspecting(db, repository.id, number))
      await attachBuild(services, origin, repository, { url, number, requestsComment: false });
  }
  // An action is about one failure, and the full log may show another than the excerpt does.
  for (const { buildUrl: url, build, logUrl } of reports) {
    const ci = url && build?.isAwaited && !logUrl && ciFor(services, repository, url);
    if (!ci) continue;
    await storeLogs({ db, ci }, repository.id, url, await findBuild(db, repository.id, url)).catch(
      (error: unknown) => {
        if (!(error instanceof CiError)) throw error;
      },
    );
  }
  return decide(await gather(services, repository, row));
}
