import { CiError, type StartResult } from "../../ci/provider.js";
import type { Decision } from "../../decide/decide.js";
import { planActions, type Request, type ActionStep } from "../../decide/plan-actions.js";
import { Refused } from "../../github/errors.js";
import { DAY } from "../../history/incident.js";
import * as actions from "../../store/actions.js";
import { durably } from "../../store/open-database.js";
import type { Ending, Experiment } from "../../verdict/experiment.js";
import { attachBuild } from "../intake/attach-build.js";
import { followAction } from "../intake/follow-action.js";
import { controlFor } from "../services.js";
import { draftRevert } from "./draft-revert.js";
import { decideThread } from "./store-verdict.js";
import type { ActionContext } from "./sync-context.js";

type StartBuild = Extract<ActionStep, { type: "start-build" }>;

/** Takes the steps that a decision calls for, and returns the decision that holds afterwards. */
export async function takeActions(context: ActionContext, first: Decision): Promise<Decision> {
  const { services, repository, config, row } = context;
  for (let decision = first; ; decision = await decideThread(services, repository, row)) {
    // Before any call, so that somebody looks for its effect even if this process is killed.
    const open = [
      ...decision.experiments.filter(({ isOwn, ending }) => isOwn && !ending),
      ...decision.reverts.filter(({ outcome }) => !outcome),
    ];
    for (const { key } of open) await followAction(context, key);

    let hasChanged = false;
    for (const step of planActions(decision, config))
      hasChanged = (await take(context, step)) || hasChanged;
    if (!hasChanged) return decision;
  }
}

/** Stores what was asked for. False if the key is taken, by an earlier attempt or another thread. */
export function beginAction(
  { services, repository, row }: ActionContext,
  request: Request,
  asker: { login: string; command: string } | null,
): Promise<boolean> {
  const command = asker?.command ?? null;
  const common = {
    ...{ threadId: row.id, at: Date.now() },
    requestedBy: asker?.login ?? null,
    outcome: null,
  };
  if (request.kind === "revert") {
    const action = { ...common, ...request, request: { command, number: row.number ?? 0 } };
    return actions.claimAction(services.db, repository.id, action);
  }
  const { build, ...rest } = request;
  const byHand = controlFor(services, repository, build.url)?.whyByHand(build.url) ?? null;
  const action = { ...common, ...rest, request: { command, build, byHand } };
  return actions.claimAction(services.db, repository.id, action);
}

/** True if it stored something. */
async function take(context: ActionContext, step: ActionStep): Promise<boolean> {
  switch (step.type) {
    case "begin":
      return mayBeginUnasked(context, step.request) && beginAction(context, step.request, null);
    case "start-build":
      return startBuild(context, step);
    case "end":
      await tellCulprit(context, step);
      return end(context, step.experiment, step.ending);
    case "draft-revert":
      return draftRevert(context, step);
  }
}

function mayBeginUnasked({ services, repository, row }: ActionContext, request: Request): boolean {
  if (row.is_muted) return false;
  if (request.kind === "revert") return true;
  const control = controlFor(services, repository, request.build.url);
  return control?.canBisect === true && control.whyByHand(request.build.url) === null;
}

async function startBuild(context: ActionContext, step: StartBuild): Promise<boolean> {
  const { services, repository, config, row } = context;
  const { key, experiment, revision } = step;
  const { build, fingerprint, requestedBy, kind } = experiment;
  const stop = (problem: string) => end(context, experiment, { type: "stopped", problem });
  if (config.mode === "dry-run") return end(context, experiment, { type: "dry-run", revision });
  const control = controlFor(services, repository, build.url);
  if (!control) return stop("The App may no longer call that server.");

  // Only a build that starts after this one can be the answer to the call.
  const later = await control.listLaterRuns(build.url).catch(asRefusal);
  if (later instanceof Error) return stop(`${later.message}.`);
  const action: actions.BuildAction = {
    ...{ key, kind: "build", fingerprint, requestedBy, threadId: row.id, at: Date.now() },
    request: { experiment: experiment.key, revision, after: later.at(-1)?.number ?? 0 },
    outcome: null,
  };
  const isClaimed = await durably(services.db, (on) =>
    actions.claimAction(on, repository.id, action),
  );
  if (!isClaimed) return false;

  const asker = requestedBy ? `asked for by ${requestedBy}` : "automatic";
  const result =
    (await overCap(context)) ??
    (await control.start(build.url, revision, `buildbot-triage ${kind}, ${asker}`));
  services.log.info({ revision, result: result.state }, "Asked for a build");
  if (result.state !== "unknown")
    await actions.saveOutcome(services.db, repository.id, action, result);
  return true;
}

/** Counted with the new build stored, so that two replicas cannot both take the last one. */
async function overCap(context: ActionContext): Promise<StartResult | null> {
  const { services, repository, config } = context;
  const today = await actions.actionsSince(services.db, repository.id, "build", Date.now() - DAY);
  const started = today.filter(({ outcome }) => !(outcome && "problem" in outcome));
  if (started.length <= config.buildsPerDay) return null;
  const problem = `The App may start ${config.buildsPerDay} builds a day here (\`buildsPerDay\`).`;
  return { state: "failed", problem };
}

async function end(context: ActionContext, experiment: Experiment, ending: Ending) {
  const { services, repository } = context;
  const action = await actions.findAction(services.db, repository.id, experiment.key);
  if (!action || !actions.isExperiment(action) || action.outcome) return true;
  await actions.saveOutcome(services.db, repository.id, action, ending);
  return true;
}

async function tellCulprit(
  { services, origin, repository, row }: ActionContext,
  { experiment, culprit: number }: Extract<ActionStep, { type: "end" }>,
) {
  // For a watched build that nobody asked about, the watcher knows who may be told.
  if (!number || number === row.number || row.type === "build") return;
  const attachment = { url: experiment.build.url, number, requestsComment: true, isBlamed: true };
  await attachBuild(services, { ...origin, receivedAt: Date.now() }, repository, attachment);
}

function asRefusal(error: unknown): Error {
  if (error instanceof CiError || error instanceof Refused) return error;
  throw error;
}
