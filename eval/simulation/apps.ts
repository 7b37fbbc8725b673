import { generateKeyPairSync } from "node:crypto";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { pino } from "pino";
import { runJob } from "../../src/app/run-job.js";
import type { Job } from "../../src/app/services.js";
import { gather } from "../../src/app/sync/gather.js";
import type { Facts } from "../../src/decide/facts.js";
import type { WebhookHandler } from "../../src/github/events.js";
import { createProbot } from "../../src/github/github-app.js";
import { handleEvents } from "../../src/index.js";
import { startRuntime } from "../../src/server/runtime.js";
import { readSettings } from "../../src/server/settings.js";
import { storeWebhook } from "../../src/server/webhooks.js";
import { findRepository } from "../../src/store/repositories.js";
import { findThread } from "../../src/store/threads.js";
import { MINUTE } from "../world/agenda.js";
import { REPOSITORY } from "../world/world.js";
import { API_URL, APP_ID, INSTALLATION } from "./github.js";
import type { App, Surroundings } from "./replay.js";

export interface CurrentApp extends App {
  /** What `decide` would be given for this pull request now. */
  factsOf(pull: number): Promise<Facts>;
}

const log = pino({ level: "silent" });
const credentials = {
  appId: APP_ID,
  // The App signs in again every simulated hour, and a short key signs fastest.
  privateKey: generateKeyPairSync("rsa", { modulusLength: 1024 })
    .privateKey.export({ type: "pkcs8", format: "pem" })
    .toString(),
  secret: "simulated",
  baseUrl: API_URL,
};

/** The code in this checkout, put together as `serve` does it. */
export async function startCurrent({ masters, schedule }: Surroundings): Promise<CurrentApp> {
  const settings = readSettings({
    DATABASE_URL: ":memory:",
    BUILDBOT_URLS: masters.join(),
    GITHUB_WRITES_PER_MINUTE: "0",
  });
  const runtime = await startRuntime(createProbot(credentials), settings, log);
  const { services } = runtime;
  const { db } = services;
  services.enqueue = enqueueWith(schedule, (job: Job) => runJob(services, job));
  const handlers = new Map<string, WebhookHandler>();
  handleEvents(
    { on: (name, handler) => handlers.set(name, handler) },
    (reader) => (webhook) => storeWebhook(runtime, reader, webhook),
  );
  return {
    receive: async ({ name, payload }, id) => handlers.get(name)?.({ id, payload }),
    async factsOf(pull) {
      const repository = await findRepository(db, REPOSITORY);
      const thread = repository && (await findThread(db, repository.id, pull));
      if (!repository || !thread) throw new Error(`The App has not heard of pull request ${pull}`);
      return gather(services, repository, thread);
    },
    close: () => runtime.stop(),
  };
}

/** Release 6d15055, from a checkout of it in which `npm ci` has run. */
export function releaseIn(folder: string): (surroundings: Surroundings) => Promise<App> {
  const load = (path: string) => import(pathToFileURL(join(folder, "dist", `${path}.js`)).href);
  return async ({ masters, schedule }) => {
    const { acceptEvent } = await load("triage/accept-event");
    const { runJob } = await load("triage/run-job");
    const { eventsOf } = await load("github/events");
    const { GitHubApp } = await load("github/github-app");
    const { BuildbotClient } = await load("buildbot/buildbot-client");
    const { digestLogAside } = await load("triage/read-aside");
    const db = await (await load("store/open-database")).openDatabase(":memory:");
    const services: object = {
      db,
      log,
      publicUrl: null,
      followUpDelay: MINUTE,
      observe: { report: () => undefined, comment: () => undefined },
      github: new GitHubApp(credentials, log),
      catalogue: (await load("triage/load-catalogue")).loadCatalogue(),
      buildbot: new BuildbotClient({ masters, digest: digestLogAside }),
      enqueue: enqueueWith(schedule, (job) => runJob(services, job)),
    };
    return {
      async receive({ name, payload }, id) {
        for (const event of eventsOf(name, payload))
          await acceptEvent(services, { id, installation: INSTALLATION }, event);
      },
      close: () => db.destroy(),
    };
  };
}

/** A job passes through JSON, as it does in the real queue. */
function enqueueWith<Queued>(
  schedule: Surroundings["schedule"],
  run: (job: Queued) => Promise<{ againAt: number } | null>,
) {
  return (job: Queued, { runAt = Date.now() }: { runAt?: number } = {}) => {
    const stored = JSON.stringify(job);
    schedule(runAt, () => run(JSON.parse(stored) as Queued));
    return Promise.resolve();
  };
}
