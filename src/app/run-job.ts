import { RateLimited, Refused } from "../github/errors.js";
import type { Again } from "../queue/workers.js";
import { getRepository } from "../store/repositories.js";
import { applyEvent } from "./intake/apply-event.js";
import { lookAtChecksAgain } from "./intake/apply-run.js";
import { backfillOf, stepBackfill } from "./intake/backfill.js";
import { lookAtAction } from "./intake/follow-action.js";
import { followBuild } from "./intake/follow-build.js";
import { withFreshConfig } from "./repository-config.js";
import { refreshThread } from "./request-sync.js";
import { remoteOf, type Job, type Services } from "./services.js";
import { recheckThread } from "./sync/recheck.js";
import { syncThread } from "./sync/sync-thread.js";
import { nudgeTracking, trackRepository } from "./watch/finished-builds.js";
import { pollMaster } from "./watch/poll-master.js";
import { updateWorkersComment } from "./watch/tell.js";

const QUOTA_FOR_LIVE_REPLIES = 0.4;

/** Throws only what is worth a retry. */
export async function runJob(services: Services, job: Job): Promise<Again> {
  try {
    return await dispatch(services, job);
  } catch (error) {
    if (error instanceof RateLimited) {
      services.log.info(error.message);
      return { againAt: error.until };
    }
    if (!(error instanceof Refused)) throw error;
    services.log.warn(`Stopped this work. ${error.message}`);
    return null;
  }
}

async function dispatch(services: Services, job: Job): Promise<Again> {
  switch (job.type) {
    case "event":
      return applyEvent(services, job, job.event).then(() => null);
    case "thread":
      return syncThread(services, job);
    case "refresh":
      return refreshThread(services, job).then(() => null);
    case "checks":
      return lookAtChecksAgain(services, job).then(() => null);
    case "recheck":
      return recheckThread(services, job);
    case "build":
      return followBuild(services, job).then(() => null);
    case "watch":
      return pollMaster(services, job);
    case "track":
      return trackRepository(services, job, job.repositoryId);
    case "nudge":
      return nudgeTracking(services, job, job.repositoryId).then(() => null);
    case "workers":
      return updateWorkersComment(services, job.repositoryId);
    case "action":
      return lookAtAction(services, job);
    case "backfill":
      return continueBackfill(services, job.repositoryId);
    case "probe":
      return null;
  }
}

/** A step at a time, so that repositories take turns. */
async function continueBackfill(services: Services, repositoryId: number): Promise<Again> {
  const stored = await getRepository(services.db, repositoryId);
  const state = stored && backfillOf(stored);
  if (!state || state.phase === "done") return null;
  const remote = remoteOf(services, stored);
  const repository = await withFreshConfig(services.db, stored, remote);
  const warn = (problem: string) => services.log.warn(problem);
  const { phase } = await stepBackfill(
    { ...services, repository, remote, spare: QUOTA_FOR_LIVE_REPLIES, warn },
    state,
  );
  if (phase !== "done") return { againAt: Date.now() };
  services.log.info("The backfill is done");
  return null;
}
