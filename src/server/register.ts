import { randomUUID } from "node:crypto";
import { appendFileSync, chmodSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import type { Logger } from "pino";
import { tokenConnection } from "../github/connection.js";
import { listen, pathOf, sendText, WEBHOOK_PATH } from "./http.js";
import { readManifest } from "./manifest.js";
import { registrationPage } from "./registration-page.js";
import type { Settings } from "./settings.js";

const CALLBACK_PATH = "/probot/setup";

/**
 * Leads the operator through GitHub's manifest registration, and writes the credentials to `.env`.
 * Probot's own wizard points webhooks at `/`, and finds app.yml only in the working directory.
 */
export async function register(
  settings: Settings,
  wantsSmee: boolean,
  log: Logger,
): Promise<() => Promise<void>> {
  const proxyUrl = settings.WEBHOOK_PROXY_URL ?? (wantsSmee ? await openSmeeChannel() : null);
  const webhookUrl = proxyUrl ?? (settings.PUBLIC_URL && settings.PUBLIC_URL + WEBHOOK_PATH);
  const owner = settings.GH_ORG ? `/organizations/${encodeURIComponent(settings.GH_ORG)}` : "";
  // Ties GitHub's answer to the form that this process served, and works once.
  let state: string | null = randomUUID();

  const { url, close } = await listen(settings, log, async (request, response) => {
    const base = addressOf(request, settings);
    const path = pathOf(request);
    if (path === "/healthz") return sendText(response, 200, "ok");
    if (state === null)
      return sendText(response, 503, "The App is registered. Restart the server.");

    if (path === CALLBACK_PATH) {
      const query = new URL(request.url ?? "", "http://localhost").searchParams;
      if (query.get("state") !== state)
        return sendText(response, 400, "This is not the registration that was begun here.");
      const appUrl = await saveCredentials(settings, query.get("code") ?? "");
      state = null;
      log.info("The App is registered, and its credentials are in .env. Restart the server.");
      return sendText(response, 302, "Now install it.", {
        location: `${appUrl}/installations/new`,
      });
    }
    if (path !== "/" && path !== "/probot")
      return sendText(response, 503, "The App is not registered yet. Open / to begin.");

    const manifest = {
      ...readManifest(),
      url: settings.PUBLIC_URL ?? base,
      hook_attributes: { url: webhookUrl ?? base + WEBHOOK_PATH },
      redirect_url: base + CALLBACK_PATH,
    };
    const action = `${settings.webUrl}${owner}/settings/apps/new?state=${state}`;
    const page = registrationPage({ manifest, action, isReachable: webhookUrl !== null });
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page);
  });
  log.info(`APP_ID is not set. Open ${url} to register the App with GitHub.`);
  return () => close(1000);
}

/** As the operator's browser sees this server, which behind a proxy is over HTTPS. */
function addressOf({ headers: { host = "" } }: IncomingMessage, { PUBLIC_URL }: Settings): string {
  return PUBLIC_URL !== null && new URL(PUBLIC_URL).host === host ? PUBLIC_URL : `http://${host}`;
}

async function saveCredentials({ apiUrl }: Settings, code: string): Promise<string> {
  // GitHub tells the credentials only once, so first make sure that they can be kept.
  addToEnvFile({});
  const { client } = tokenConnection(apiUrl, null);
  const { data } = await client.request("POST /app-manifests/{code}/conversions", { code });
  addToEnvFile({
    APP_ID: String(data.id),
    WEBHOOK_SECRET: data.webhook_secret ?? "",
    PRIVATE_KEY: data.pem,
  });
  return data.html_url;
}

async function openSmeeChannel(): Promise<string> {
  const { SmeeClient } = await import("smee-client");
  const channel = await SmeeClient.createChannel();
  addToEnvFile({ WEBHOOK_PROXY_URL: channel });
  return channel;
}

function addToEnvFile(values: Record<string, string>): void {
  const lines = Object.entries(values).map(([name, value]) => `${name}=${JSON.stringify(value)}\n`);
  appendFileSync(".env", `\n${lines.join("")}`, { mode: 0o600 });
  chmodSync(".env", 0o600);
}
