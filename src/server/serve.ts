import type { Logger } from "pino";
import { BuildbotClient } from "../buildbot/buildbot-client.js";
import { createDashboard } from "../dashboard/dashboard.js";
import { GitHubApp, type Credentials } from "../github/github-app.js";
import { openQueue } from "../queue/open-queue.js";
import type { Queue } from "../queue/queue.js";
import { Workers } from "../queue/workers.js";
import { claimSqlite } from "../store/claim-sqlite.js";
import { isPostgresUrl, openDatabase } from "../store/open-database.js";
import { releaseAllThreads } from "../store/thread-lock.js";
import { loadCatalogue } from "../triage/load-catalogue.js";
import { digestLogAside } from "../triage/read-aside.js";
import { runJob } from "../triage/run-job.js";
import type { Job, Services } from "../triage/services.js";
import { startChores } from "./chores.js";
import { listen, pathOf, sendText, WEBHOOK_PATH, within, type Handler } from "./http.js";
import { createMetrics, type Metrics } from "./metrics.js";
import { Readiness } from "./readiness.js";
import { receiveWebhook } from "./receive-webhook.js";
import type { Settings } from "./settings.js";

/** Under the ten seconds that Docker allows between SIGTERM and SIGKILL. */
const SHUTDOWN_GRACE = 7000;

/** Runs the App, and gives the function that stops it. It needs its database to start, but not GitHub. */
export async function serve(
  settings: Settings,
  credentials: Credentials,
  log: Logger,
): Promise<() => Promise<void>> {
  const db = await openDatabase(settings.DATABASE_URL);
  const unclaim = isPostgresUrl(settings.DATABASE_URL) ? null : claimSqlite(settings.DATABASE_URL);
  if (unclaim) await releaseAllThreads(db);
  const queue = await openQueue<Job>(db, (err) => log.error({ err }, "The queue's upkeep failed"));
  const metrics = createMetrics();
  const github = new GitHubApp(credentials, log, settings.GITHUB_WRITES_PER_MINUTE);
  await github.probot.ready();

  const logFor = (job: Job | null) =>
    job ? log.child({ delivery: job.delivery, thread: job.about }) : log;
  const workers: Workers<Job> = new Workers(queue, {
    handle: ({ job }, jobLog) => runJob({ ...services, log: jobLog }, job),
    attempts: settings.JOB_ATTEMPTS,
    logFor,
  });
  const services: Services = {
    db,
    github,
    log,
    catalogue: loadCatalogue(),
    publicUrl: settings.PUBLIC_URL,
    buildbot: new BuildbotClient({ masters: settings.masters, digest: digestLogAside }),
    followUpDelay: settings.FOLLOW_UP_SECONDS * 1000,
    observe: metrics.observe,
    enqueue: (job, { lane = "live", runAt = Date.now() } = {}) =>
      workers.add({ job, lane, runAt, installation: job.installation }),
    discardJobs: (installation) => queue.discard(installation),
  };

  const readiness = new Readiness(services);
  const { server, url } = await listen(
    settings,
    log,
    router(services, settings, queue, metrics, readiness),
  );
  const stopping = new AbortController();
  workers.start();
  startChores(services, settings, readiness, stopping.signal);
  log.info(`Listening on ${url}`);
  if (settings.WEBHOOK_PROXY_URL)
    await forwardWebhooks(settings.WEBHOOK_PROXY_URL, url + WEBHOOK_PATH, log);

  return async () => {
    stopping.abort();
    server.close();
    await workers.stop(SHUTDOWN_GRACE);
    server.closeAllConnections();
    await queue.close();
    await db.destroy();
    unclaim?.();
  };
}

function router(
  services: Services,
  settings: Settings,
  queue: Queue<Job>,
  metrics: Metrics,
  readiness: Readiness,
): Handler {
  const { db, catalogue, github } = services;
  const webhook = receiveWebhook(services, metrics, readiness);
  const dashboard = createDashboard({ db, catalogue, token: settings.DASHBOARD_TOKEN });

  return async (request, response) => {
    switch (pathOf(request)) {
      case WEBHOOK_PATH:
        if (request.method === "POST") return webhook(request, response);
        return sendText(response, 405, "GitHub POSTs its webhooks here", { allow: "POST" });
      case "/healthz":
        return sendText(response, 200, "ok");
      case "/readyz":
        if (await readiness.isReady()) return sendText(response, 200, "ok");
        return sendText(response, 503, "The database is down, or cannot be written to");
      case "/metrics": {
        const stats = await within(3000, queue.stats()).catch(() => null);
        const text = await metrics.render(stats, await github.lowestQuota());
        return sendText(response, 200, text.trimEnd(), { "content-type": metrics.contentType });
      }
      default:
        return dashboard(request, response);
    }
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
