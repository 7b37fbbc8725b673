import { createHmac } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { ApplicationFunctionOptions, Probot } from "probot";
import type { PayloadReader, Webhook } from "../github/events.js";
import type { AppOptions } from "../index.js";
import { pathOf, sendFailure } from "./http.js";
import { withoutSecrets } from "./log.js";
import { createRoutes, isOwnPath } from "./routes.js";
import { startRuntime, type Runtime } from "./runtime.js";
import { readSettings } from "./settings.js";
import { capBody, storeWebhook } from "./webhooks.js";

type Handler = Parameters<ApplicationFunctionOptions["addHandler"]>[0];

const IDLE_POLL = 10;

/** Starts the App inside somebody else's Probot. Returns the function that stores a webhook. */
export async function start(probot: Probot, { addHandler, env, signal }: AppOptions) {
  await probot.ready();
  const settings = readSettings(env ?? process.env);
  const log = withoutSecrets(probot.log, settings);
  const runtime = await startRuntime(probot, settings, log);
  signal?.addEventListener("abort", () => {
    runtime.stop().catch((err: unknown) => log.error({ err }, "Cannot stop cleanly"));
  });

  const hasServer = tryToAdd(addHandler, createHandler(probot, runtime));
  runtime.workers.start();
  if (hasServer) {
    runtime.startChores();
    if (await hasDefaultSecret(probot))
      log.warn("WEBHOOK_SECRET is not set, so anybody can forge a webhook");
  }
  return async (reader: PayloadReader, webhook: Webhook): Promise<boolean> => {
    const isStored = await storeWebhook(runtime, reader, webhook);
    // Without a server nobody waits for an answer, and the process may end once this returns.
    if (!hasServer) await untilIdle(runtime);
    return isStored;
  };
}

/** Under `probot receive`, and in a test that only calls `probot.load`, `addHandler` throws. */
function tryToAdd(addHandler: AppOptions["addHandler"], handler: Handler): boolean {
  try {
    addHandler?.(handler);
    return addHandler !== undefined;
  } catch {
    return false;
  }
}

/** Returning false passes the request on to Probot's webhook handler, or to the host's routes. */
function createHandler(probot: Probot, runtime: Runtime): Handler {
  const routes = createRoutes(runtime);
  return async (request, response) => {
    // Only `createNodeMiddleware` lets an app see a webhook first. Its path may be any.
    if (request.method === "POST" && "x-github-event" in request.headers)
      return capBody(runtime, request, response);
    const path = pathOf(request);
    if (path === probot.webhookPath || !isOwnPath(path)) return false;
    await routes(request, response).catch((error: unknown) =>
      sendFailure(response, error, runtime.services.log),
    );
    return true;
  };
}

/** Probot silently uses `development` when it is given no secret. */
function hasDefaultSecret({ webhooks }: Probot): Promise<boolean> {
  const signature = createHmac("sha256", "development").update("{}").digest("hex");
  return webhooks.verify("{}", `sha256=${signature}`);
}

async function untilIdle({ queue }: Runtime): Promise<void> {
  for (;;) {
    const { ready, running } = await queue.stats();
    if (ready + running === 0) return;
    await sleep(IDLE_POLL);
  }
}
