import type { Logger } from "pino";
import type { Probot } from "probot";
import { BuildbotClient } from "../ci/buildbot/buildbot-client.js";
import { BuildbotControl } from "../ci/buildbot/control.js";
import { GitHubApp } from "../github/github-app.js";
import { openQueue } from "../queue/open-queue.js";
import { Workers } from "../queue/workers.js";
import { claimSqlite } from "../store/claim-sqlite.js";
import { isSqlitePath, openDatabase } from "../store/open-database.js";
import { releaseAllThreads } from "../store/thread-lock.js";
import { loadCatalogue } from "../app/load-catalogue.js";
import { digestLogInWorker } from "../app/intake/read-in-worker.js";
import { runJob } from "../app/run-job.js";
import type { Job, Services } from "../app/services.js";
import { startChores } from "./chores.js";
import { secretsHider } from "./log.js";
import { createMetrics } from "./metrics.js";
import { Readiness } from "./readiness.js";
import { RightOfWay } from "./right-of-way.js";
import type { Settings } from "./settings.js";

/** Under the ten seconds that Docker allows between SIGTERM and SIGKILL. */
export const SHUTDOWN_GRACE = 7000;

export type Runtime = Awaited<ReturnType<typeof startRuntime>>;

/**
 * Opens the database and puts the App's parts together, alike for `serve` and for a Probot host.
 * The caller starts the workers and the chores. GitHub need not be reachable.
 */
export async function startRuntime(probot: Probot, settings: Settings, log: Logger) {
  // First, so that a newer release does not migrate the database under a server that still runs.
  const unclaim = isSqlitePath(settings.DATABASE_URL) ? claimSqlite(settings.DATABASE_URL) : null;
  const db = await openDatabase(settings.DATABASE_URL);
  if (unclaim) await releaseAllThreads(db);
  const queue = await openQueue<Job>(db, (err) => log.error({ err }, "The queue's upkeep failed"));
  const metrics = createMetrics();
  const github = await GitHubApp.signIn(probot, settings.GITHUB_WRITES_PER_MINUTE);

  const rightOfWay = new RightOfWay();
  const logFor = (job: Job | null) =>
    job ? log.child({ delivery: job.delivery, thread: job.about }) : log;
  const workers: Workers<Job> = new Workers(queue, {
    handle: (job, jobLog) => runJob({ ...services, log: jobLog }, job),
    attempts: settings.JOB_ATTEMPTS,
    logFor,
    hide: secretsHider(settings),
    giveWay: () => rightOfWay.giveWay(),
  });
  const buildbot = new BuildbotClient({ masters: settings.masters, digest: digestLogInWorker });
  const services: Services = {
    db,
    github,
    log,
    catalogue: loadCatalogue(),
    publicUrl: settings.PUBLIC_URL,
    watch: { masters: settings.watched, interval: settings.WATCH_SECONDS * 1000 },
    buildbot,
    buildbotControl: new BuildbotControl(buildbot, settings.control),
    followUpDelay: settings.FOLLOW_UP_SECONDS * 1000,
    recheckPeriod: settings.RECHECK_SECONDS * 1000,
    observe: metrics.observe,
    enqueue: (job, { lane = "live", runAt = Date.now(), key } = {}) =>
      workers.add({ job, lane, runAt, key, installation: job.installation }),
    discardJobs: (installation) => queue.discard(installation),
  };

  const readiness = new Readiness(services);
  const stopping = new AbortController();
  return {
    ...{ settings, services, queue, workers, metrics, readiness, rightOfWay },
    startChores: () => startChores(services, settings, readiness, stopping.signal),
    /** The database stays open until `requestsDone`, so that a webhook in hand can be stored. */
    async stop(requestsDone?: Promise<void>) {
      stopping.abort();
      await Promise.all([requestsDone, workers.stop(SHUTDOWN_GRACE)]);
      await queue.close();
      await db.destroy();
      unclaim?.();
    },
  };
}
