import { randomUUID } from "node:crypto";
import { appendFileSync, chmodSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Logger } from "pino";
import { tokenConnection } from "../github/connection.js";
import { Refused } from "../github/errors.js";
import { listen, pathOf, sendText, WEBHOOK_PATH } from "./http.js";
import { registeredPage, registrationPage, setbackPage } from "./registration-pages.js";
import { readManifest, type Settings } from "./settings.js";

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
  const appsUrl = `${settings.webUrl}${owner}/settings/apps`;
  // It ties GitHub's answer to the form that this server gave out, also after a restart.
  const state = settings.REGISTRATION_STATE ?? randomUUID();
  if (settings.REGISTRATION_STATE === null) keepState(state, log);
  let installUrl: string | null = null;

  const showForm = (request: IncomingMessage, response: ServerResponse) => {
    const base = addressOf(request, settings);
    const manifest = {
      ...readManifest(),
      url: settings.PUBLIC_URL ?? base,
      hook_attributes: { url: webhookUrl ?? base + WEBHOOK_PATH },
      redirect_url: base + CALLBACK_PATH,
    };
    const action = `${appsUrl}/new?state=${state}`;
    sendPage(
      response,
      200,
      registrationPage({ manifest, action, isReachable: webhookUrl !== null }),
    );
  };

  const finish = async ({ url = "" }: IncomingMessage, response: ServerResponse) => {
    const query = new URL(url, "http://localhost").searchParams;
    const setback = (status: number, problem: string, retryUrl: string | null) =>
      sendPage(response, status, setbackPage({ problem, retryUrl, appsUrl }));
    if (query.get("state") !== state)
      return setback(400, "This is not the registration that was begun here", null);
    try {
      installUrl = `${await saveCredentials(settings, query.get("code") ?? "")}/installations/new`;
    } catch (err) {
      log.error({ err }, "Cannot finish the registration");
      if (err instanceof Refused) return setback(400, "GitHub's code is used up or expired", null);
      return setback(500, (err as Error).message, `${CALLBACK_PATH}?${query.toString()}`);
    }
    log.info("The App is registered, and its credentials are in .env. Restart the server.");
    sendText(response, 302, "Now install it.", { location: installUrl });
  };

  const { url, close } = await listen(settings, log, async (request, response) => {
    const path = pathOf(request);
    if (path === "/healthz") return sendText(response, 200, "ok");
    if (installUrl !== null) return sendPage(response, 503, registeredPage(installUrl));
    if (path === CALLBACK_PATH) return finish(request, response);
    if (path === "/" || path === "/probot") return showForm(request, response);
    sendText(response, 503, "The App is not registered yet. Open / to begin.");
  });
  log.info(`APP_ID is not set. Open ${url} to register the App with GitHub.`);
  return () => close(1000);
}

function sendPage(response: ServerResponse, status: number, page: string): void {
  response.writeHead(status, { "content-type": "text/html; charset=utf-8" }).end(page);
}

/** This server's address as the operator's browser sees it, which behind a proxy is over HTTPS. */
function addressOf({ headers: { host = "" } }: IncomingMessage, { PUBLIC_URL }: Settings): string {
  return PUBLIC_URL !== null && new URL(PUBLIC_URL).host === host ? PUBLIC_URL : `http://${host}`;
}

function keepState(state: string, log: Logger): void {
  try {
    addToEnvFile({ REGISTRATION_STATE: state });
  } catch (err) {
    log.warn({ err }, "Cannot write .env, where the App's credentials will be saved");
  }
}

/** Returns the App's page on GitHub. */
async function saveCredentials(settings: Settings, code: string): Promise<string> {
  const { apiUrl, GHE_HOST, GHE_PROTOCOL, PUBLIC_URL } = settings;
  // GitHub gives the credentials only once, so first make sure that they can be kept.
  addToEnvFile({});
  const { client } = tokenConnection(apiUrl, null);
  const { data } = await client.request("POST /app-manifests/{code}/conversions", { code });
  addToEnvFile({
    APP_ID: String(data.id),
    WEBHOOK_SECRET: data.webhook_secret ?? "",
    PRIVATE_KEY: data.pem,
    // The App was registered with these, so it needs them on every later start too.
    ...(GHE_HOST !== null && { GHE_HOST, GHE_PROTOCOL }),
    ...(PUBLIC_URL !== null && { PUBLIC_URL }),
    ...(settings.WEBHOOK_PROXY_URL !== null && { WEBHOOK_PROXY_URL: settings.WEBHOOK_PROXY_URL }),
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
