import type { Logger } from "pino";
import { BuildbotClient } from "../ci/buildbot/buildbot-client.js";
import { GitHubApp, type Credentials } from "../github/github-app.js";
import { openQueue } from "../queue/open-queue.js";
import { Workers } from "../queue/workers.js";
import { claimSqlite } from "../store/claim-sqlite.js";
import { isSqlitePath, openDatabase } from "../store/open-database.js";
import { releaseAllThreads } from "../store/thread-lock.js";
import { loadCatalogue } from "../app/load-catalogue.js";
import { digestLogAside } from "../app/intake/read-aside.js";
import { runJob } from "../app/run-job.js";
import type { Job, Services } from "../app/services.js";
import { startChores } from "./chores.js";
import { secretsHider } from "./hide-secrets.js";
import { listen, WEBHOOK_PATH } from "./http.js";
import { createMetrics } from "./metrics.js";
import { Readiness } from "./readiness.js";
import { RightOfWay } from "./right-of-way.js";
import { router } from "./router.js";
import type { Settings } from "./settings.js";

/** Under the ten seconds that Docker allows between SIGTERM and SIGKILL. */
const SHUTDOWN_GRACE = 7000;

/** Runs the App, and gives the function that stops it. It needs its database to start, but not GitHub. */
export async function serve(
  settings: Settings,
  credentials: Credentials,
  log: Logger,
): Promise<() => Promise<void>> {
  // First, so that a newer release does not migrate the database under a server that still runs.
  const unclaim = isSqlitePath(settings.DATABASE_URL) ? claimSqlite(settings.DATABASE_URL) : null;
  const db = await openDatabase(settings.DATABASE_URL);
  if (unclaim) await releaseAllThreads(db);
  const queue = await openQueue<Job>(db, (err) => log.error({ err }, "The queue's upkeep failed"));
  const metrics = createMetrics();
  const github = new GitHubApp(credentials, log, settings.GITHUB_WRITES_PER_MINUTE);
  await github.probot.ready();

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
  const services: Services = {
    db,
    github,
    log,
    catalogue: loadCatalogue(),
    publicUrl: settings.PUBLIC_URL,
    buildbot: new BuildbotClient({ masters: settings.masters, digest: digestLogAside }),
    followUpDelay: settings.FOLLOW_UP_SECONDS * 1000,
    recheckPeriod: settings.RECHECK_SECONDS * 1000,
    observe: metrics.observe,
    enqueue: (job, { lane = "live", runAt = Date.now() } = {}) =>
      workers.add({ job, lane, runAt, installation: job.installation }),
    discardJobs: (installation) => queue.discard(installation),
  };

  const readiness = new Readiness(services);
  const routes = router(services, settings, { queue, metrics, readiness, rightOfWay });
  const { url, close } = await listen(settings, log, routes);
  const stopping = new AbortController();
  workers.start();
  startChores(services, settings, readiness, stopping.signal);
  log.info(`Listening on ${url}`);
  if (settings.WEBHOOK_PROXY_URL)
    await forwardWebhooks(settings.WEBHOOK_PROXY_URL, url + WEBHOOK_PATH, log);

  return async () => {
    stopping.abort();
    await Promise.all([close(SHUTDOWN_GRACE), workers.stop(SHUTDOWN_GRACE)]);
    await queue.close();
    await db.destroy();
    unclaim?.();
  };
}

async function forwardWebhooks(source: string, target: string, log: Logger): Promise<void> {
  const { SmeeClient } = await import("smee-client");
  const logger = {
    info: () => undefined,
    error: () => log.warn("The webhook proxy is not working"),
  };
  void new SmeeClient({ source, target, logger }).start().catch(logger.error);
}
