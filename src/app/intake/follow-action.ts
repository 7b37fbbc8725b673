import { CiError, type LaterRun } from "../../ci/provider.js";
import { DERIVATION_VERSION } from "../../decide/read-report.js";
import { Refused } from "../../github/errors.js";
import { Reverts } from "../../github/reverts.js";
import { DAY } from "../../history/incident.js";
import type { Again } from "../../queue/workers.js";
import * as actions from "../../store/actions.js";
import { findBuild, trustedFacts } from "../../store/builds.js";
import { getRepository, type Repository } from "../../store/repositories.js";
import { getThread } from "../../store/threads.js";
import { originOf, requestSync } from "../request-sync.js";
import { controlFor, remoteOf, type Job, type Services } from "../services.js";
import type { ActionContext } from "../sync/sync-context.js";
import { requestReview } from "../watch/finished-builds.js";

// This job only looks, and stores what it finds. The thread's next sync takes the next step.

const LONGEST_WAIT_DAYS = 2;
/** A builder that stays idle for this many looks is not going to start the build. */
const IDLE_LOOKS = 20;
const MOST_READ_AT_ONCE = 10;

type ActionJob = Extract<Job, { type: "action" }>;

/** What one look has at hand. */
interface Look {
  services: Services;
  repository: Repository;
}

/** `waiting` needs no sync. After `news` or `ended`, all threads that show the failure get one. */
type Finding = "waiting" | "due" | "news" | "ended";

/** Sees that somebody keeps looking until the action has ended. */
export function followAction({ services, origin, repository }: ActionContext, key: string) {
  return services.enqueue(
    { ...originOf(origin), type: "action", repositoryId: repository.id, key },
    {
      lane: "buildbot",
      key: `action ${repository.id} ${key}`,
      runAt: Date.now() + services.followUpDelay,
    },
  );
}

export async function lookAtAction(services: Services, job: ActionJob): Promise<Again> {
  const { db, log } = services;
  const repository = await getRepository(db, job.repositoryId);
  const action = repository && (await actions.findAction(db, repository.id, job.key));
  if (!repository?.installation || !action) return null;

  const finding = await lookAt({ services, repository }, action).catch((error: unknown) => {
    if (!(error instanceof CiError || error instanceof Refused)) throw error;
    log.warn(`Could not look for the result of an action: ${error.message}`);
    return "waiting";
  });
  const others = ["news", "ended"].includes(finding) && action.kind !== "revert";
  const showing = others ? await actions.threadsShowing(db, repository.id, action) : [];
  for (const id of new Set(finding === "waiting" ? [] : [action.threadId, ...showing])) {
    const thread = await getThread(db, id);
    if (thread) await requestSync(services, job, thread);
  }
  await requestReview(services, job, repository.id, showing);
  return finding === "ended" ? null : { againAt: Date.now() + services.followUpDelay };
}

async function lookAt(look: Look, action: actions.StoredAction): Promise<Finding> {
  if (action.kind === "revert") return lookForDraft(look, action);
  if (!actions.isExperiment(action) || action.outcome) return "ended";

  const { services, repository } = look;
  const builds = await actions.buildsOfExperiment(services.db, repository.id, action.key);
  if (Date.now() - (builds.at(-1) ?? action).at > LONGEST_WAIT_DAYS * DAY) {
    const problem = `No build came of it in ${LONGEST_WAIT_DAYS} days.`;
    await actions.saveOutcome(services.db, repository.id, action, { type: "stopped", problem });
    return "ended";
  }
  const pending = builds.find(({ outcome }) => !outcome || outcome.state === "requested");
  const isByHand = action.request.byHand ?? builds.some((it) => it.outcome?.state === "refused");
  if (!pending && !isByHand) return "due";

  const { url } = action.request.build;
  const runs = (await controlFor(services, repository, url)?.listLaterRuns(url)) ?? [];
  return pending
    ? lookForBuild(look, pending, runs)
    : lookForManualBuilds(look, action, builds, runs);
}

async function lookForBuild(
  { services: { db, followUpDelay }, repository }: Look,
  pending: actions.BuildAction,
  runs: LaterRun[],
): Promise<Finding> {
  const { revision, after } = pending.request;
  const answers = runs.filter(
    (run) => run.number > after && (revision === null ? run.isRepeat : run.revision === revision),
  );
  // Buildbot starts a build again by itself when its worker was lost.
  const run = answers.find(({ result }) => result !== "retry");
  if (run && run.result !== "running") {
    await actions.saveOutcome(db, repository.id, pending, finished(await run.read()));
    return "news";
  }
  const busyUntil = Math.max(pending.at, ...runs.map(({ finishedAt }) => finishedAt ?? Infinity));
  if (Date.now() - busyUntil < IDLE_LOOKS * followUpDelay) return "waiting";
  const problem = pending.outcome
    ? "The build never started. The builder's workers may be offline, or the request was cancelled."
    : "The request got no clear answer, and the build never started. The App does not ask twice.";
  await actions.saveOutcome(db, repository.id, pending, { state: "failed", problem });
  return "news";
}

async function lookForManualBuilds(
  { services: { db }, repository }: Look,
  experiment: actions.ExperimentAction,
  builds: actions.BuildAction[],
  runs: LaterRun[],
): Promise<Finding> {
  const { key, kind, fingerprint, threadId, request } = experiment;
  const stored = await findBuild(db, repository.id, request.build.url);
  const { timeline, revision: built } = stored ? trustedFacts(stored.facts) : {};
  const shas = timeline?.commits.map(({ sha }) => sha) ?? [];
  const upToBuilt = shas.slice(0, shas.indexOf(built ?? "") + 1);

  const found = runs.flatMap((run) => {
    // A person may type only the start of a commit's name.
    const revision = upToBuilt.find((sha) => run.revision !== null && sha.startsWith(run.revision));
    const isWanted = kind === "rebuild" ? run.isRepeat : revision !== undefined;
    const isNew = builds.every((build) => build.key !== `${key}/${run.url}`);
    return isWanted && isNew && !["running", "retry"].includes(run.result) ? { run, revision } : [];
  });
  for (const { run, revision = run.revision ?? "" } of found.slice(0, MOST_READ_AT_ONCE)) {
    await actions.claimAction(db, repository.id, {
      ...{ key: `${key}/${run.url}`, kind: "manual-build", fingerprint, threadId, at: Date.now() },
      requestedBy: null,
      request: { experiment: key, revision, after: 0 },
      outcome: finished({ ...(await run.read()), revision }),
    });
  }
  return found.length > 0 ? "news" : "due";
}

async function lookForDraft(
  { services, repository }: Look,
  action: actions.RevertAction,
): Promise<Finding> {
  const { outcome, request, at } = action;
  if (!outcome) return Date.now() - at > DAY ? "ended" : "waiting";
  if (outcome.type !== "requested") return "ended";

  const { laterCommits, command } = outcome;
  const reverts = new Reverts(remoteOf(services, repository).connection.client, repository.name);
  const open = await reverts.findOpen({ number: request.number, mergeCommit: null, mergedAt: at });
  if (!open && Date.now() - outcome.at < services.recheckPeriod) return "waiting";
  const problem = "GitHub gave no clear answer, and no draft appeared. The App does not ask twice.";
  await actions.saveOutcome(
    services.db,
    repository.id,
    action,
    open ? { type: "drafted", ...open, laterCommits } : { type: "stopped", problem, command },
  );
  return "ended";
}

function finished(trial: Awaited<ReturnType<LaterRun["read"]>>) {
  return { state: "finished", trial, fingerprintVersion: DERIVATION_VERSION } as const;
}
