import { generateKeyPairSync } from "node:crypto";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { pino } from "pino";
import { runJob } from "../../src/app/run-job.js";
import type { Job } from "../../src/app/services.js";
import { gather } from "../../src/app/sync/gather.js";
import { listBreakages } from "../../src/app/watch/list-breakages.js";
import { startWatching } from "../../src/app/watch/poll-master.js";
import type { Breakage } from "../../src/decide/breakage.js";
import type { Facts } from "../../src/decide/facts.js";
import type { WebhookHandler } from "../../src/github/events.js";
import { createProbot } from "../../src/github/github-app.js";
import { handleEvents } from "../../src/index.js";
import { startRuntime } from "../../src/server/runtime.js";
import { readSettings } from "../../src/server/settings.js";
import { storeWebhook } from "../../src/server/webhooks.js";
import { allActions, toExperiments } from "../../src/store/actions.js";
import { findRepository } from "../../src/store/repositories.js";
import { findThread } from "../../src/store/threads.js";
import type { Experiment } from "../../src/verdict/experiment.js";
import { MINUTE } from "../world/agenda.js";
import { REPOSITORY } from "../world/world.js";
import { API_URL, APP_ID, INSTALLATION } from "./github.js";
import type { App, Surroundings } from "./replay.js";

export interface CurrentApp extends App {
  /** What `decide` would be given for this pull request now. */
  factsOf(pull: number): Promise<Facts>;
  /** What the dashboard shows as red now. */
  breakages(): Promise<Breakage[]>;
  /** Every bisection and rebuild so far. */
  experiments(): Promise<Experiment[]>;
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
export async function startCurrent({ env, schedule }: Surroundings): Promise<CurrentApp> {
  const settings = readSettings({
    DATABASE_URL: ":memory:",
    GITHUB_WRITES_PER_MINUTE: "0",
    ...env,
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
  await startWatching(services);

  const findOwn = () => findRepository(db, REPOSITORY);
  const findPull = async (pull: number) => {
    const repository = await findOwn();
    const thread = repository && (await findThread(db, repository.id, pull));
    if (!repository || !thread) throw new Error(`The App has not heard of pull request ${pull}`);
    return { repository, thread };
  };
  return {
    receive: async ({ name, payload }, id) => handlers.get(name)?.({ id, payload: payload() }),
    async buildsOn(pull) {
      const { thread } = await findPull(pull);
      const reports = db
        .selectFrom("reports")
        .select("build_url")
        .where("thread_id", "=", thread.id);
      return (await reports.execute()).flatMap(({ build_url }) => build_url ?? []);
    },
    async factsOf(pull) {
      const { repository, thread } = await findPull(pull);
      return gather(services, repository, thread);
    },
    async breakages() {
      const repository = await findOwn();
      return repository ? listBreakages(db, repository) : [];
    },
    async experiments() {
      const repository = await findOwn();
      const actions = repository ? await allActions(db, repository.id) : [];
      return toExperiments(actions, 0);
    },
    close: () => runtime.stop(),
  };
}

/** Release 6d15055, from a checkout of it in which `npm ci` has run. */
export function releaseIn(folder: string): (surroundings: Surroundings) => Promise<App> {
  const load = (path: string) => import(pathToFileURL(join(folder, "dist", `${path}.js`)).href);
  return async ({ env, schedule }) => {
    const masters = env.BUILDBOT_URLS ? [new URL(env.BUILDBOT_URLS)] : [];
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
        for (const event of eventsOf(name, payload()))
          await acceptEvent(services, { id, installation: INSTALLATION }, event);
      },
      close: () => db.destroy(),
    };
  };
}

/** As in the real queue, a job passes through JSON, and only one with each key is held. */
function enqueueWith<Queued>(
  schedule: Surroundings["schedule"],
  run: (job: Queued) => Promise<{ againAt: number } | null>,
) {
  const keys = new Set<string | undefined>();
  return (job: Queued, { runAt = Date.now(), key }: { runAt?: number; key?: string } = {}) => {
    if (keys.has(key)) return Promise.resolve();
    if (key !== undefined) keys.add(key);
    const stored = JSON.stringify(job);
    schedule(runAt, async () => {
      const again = await run(JSON.parse(stored) as Queued);
      if (!again) keys.delete(key);
      return again;
    });
    return Promise.resolve();
  };
}
