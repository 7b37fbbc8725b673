import type { Logger } from "pino";
import { createProbot, type Credentials } from "../github/github-app.js";
import { listen, pathOf, WEBHOOK_PATH } from "./http.js";
import { createRoutes } from "./routes.js";
import { SHUTDOWN_GRACE, startRuntime } from "./runtime.js";
import type { Settings } from "./settings.js";
import { createWebhookRoute } from "./webhooks.js";

/** Runs the App in an HTTP server of its own. Returns the function that stops it. */
export async function serve(
  settings: Settings,
  credentials: Credentials,
  log: Logger,
): Promise<() => Promise<void>> {
  const probot = createProbot(credentials);
  const runtime = await startRuntime(probot, settings, log);
  const webhookRoute = createWebhookRoute(probot, runtime);
  const routes = createRoutes(runtime);
  const { url, close } = await listen(settings, log, (request, response) =>
    (pathOf(request) === WEBHOOK_PATH ? webhookRoute : routes)(request, response),
  );
  runtime.workers.start();
  runtime.startChores();
  log.info(`Listening on ${url}`);
  if (settings.WEBHOOK_PROXY_URL)
    await forwardWebhooks(settings.WEBHOOK_PROXY_URL, url + WEBHOOK_PATH, log);
  return () => runtime.stop(close(SHUTDOWN_GRACE));
}

async function forwardWebhooks(source: string, target: string, log: Logger): Promise<void> {
  const { SmeeClient } = await import("smee-client");
  const logger = {
    info: () => undefined,
    error: () => log.warn("The webhook proxy is not working"),
  };
  void new SmeeClient({ source, target, logger }).start().catch(logger.error);
}
