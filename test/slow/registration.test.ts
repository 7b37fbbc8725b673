import { once } from "node:events";
import { mkdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { readManifest } from "../../src/server/settings.js";
import { commentWebhook, faults, signWebhook } from "../support/github/index.js";
import { answered, report, statusOf, useDeployment } from "../server/deployment.js";

const deployment = useDeployment();
const UNREGISTERED = { APP_ID: undefined, PRIVATE_KEY: undefined, WEBHOOK_SECRET: undefined };
const CONVERT = "apps/create-from-manifest";

async function formOf(app) {
  const page = await (await fetch(app.url)).text();
  const attribute = (name) =>
    new RegExp(`${name}="([^"]*)"`)
      .exec(page)[1]
      .replaceAll("&quot;", '"')
      .replaceAll("&#39;", "'")
      .replaceAll("&amp;", "&");
  return { page, action: new URL(attribute("action")), manifest: JSON.parse(attribute("value")) };
}

/** Where GitHub sends the browser once the App is made. */
function comeBack({ manifest, action }, state = action.searchParams.get("state")) {
  return fetch(`${manifest.redirect_url}?code=abc&state=${state}`, { redirect: "manual" });
}

test("with no APP_ID, it registers an App from app.yml that works after a restart", async () => {
  const app = await deployment.addReplica(UNREGISTERED);
  const form = await formOf(app);
  expect(form.action.pathname).toBe("/settings/apps/new");
  expect(form.manifest).toMatchObject({
    ...readManifest(),
    hook_attributes: { url: app.webhookUrl },
  });
  expect(form.page).toContain("GitHub may not be able to reach that address");
  expect(await statusOf(app, "/readyz")).toBe(503);

  expect((await comeBack(form, "guessed")).status).toBe(400);
  expect((await comeBack(form)).headers.get("location")).toMatch(/\/installations\/new$/);
  expect((await comeBack(form)).status).toBe(503);
  const envFile = join(app.folder, ".env");
  expect(statSync(envFile).mode & 0o777).toBe(0o600);
  expect(readFileSync(envFile, "utf8").match(/^\w+/gm)).toEqual([
    "REGISTRATION_STATE",
    "APP_ID",
    "WEBHOOK_SECRET",
    "PRIVATE_KEY",
    "GHE_HOST",
    "GHE_PROTOCOL",
  ]);

  await app.restart({ GHE_HOST: undefined, GHE_PROTOCOL: undefined });
  await answered(await deployment.reportedPull());
});

test("PUBLIC_URL and GH_ORG are used, and the one-time code is kept until .env can be written", async () => {
  const PUBLIC_URL = "https://triage.example.org/";
  const app = await deployment.addReplica({ ...UNREGISTERED, PUBLIC_URL, GH_ORG: "acme" });
  const form = await formOf(app);
  expect(form.action.pathname).toBe("/organizations/acme/settings/apps/new");
  expect(form.manifest.hook_attributes.url).toBe(`${PUBLIC_URL}api/github/webhooks`);

  rmSync(join(app.folder, ".env"));
  mkdirSync(join(app.folder, ".env"));
  expect((await comeBack(form)).status).toBe(500);
  expect(deployment.github.requestsTo(CONVERT)).toEqual([]);
  rmdirSync(join(app.folder, ".env"));
  expect((await comeBack(form)).status).toBe(302);
});

test("it goes on after a restart and a fault at GitHub, and says what to do about a stale code", async () => {
  const app = await deployment.addReplica(UNREGISTERED);
  const form = await formOf(app);
  await app.restart();
  const pageAfter = async (status) => {
    deployment.github.inject(faults.status(status), { on: CONVERT, times: 1 });
    return (await comeBack(form)).text();
  };
  expect(await pageAfter(404)).toMatch(/expired[^]*\/settings\/apps"[^]*start again/);

  const [, retry] = /href="([^"]*)">Try again/.exec(await pageAfter(502));
  const response = await fetch(app.url + retry.replace("&amp;", "&"), { redirect: "manual" });
  expect(response.headers.get("location")).toMatch(/\/installations\/new$/);
  expect(await (await fetch(app.url)).text()).toContain("install the App");
});

test("webhooks arrive through WEBHOOK_PROXY_URL", async () => {
  const channel = createServer();
  await once(channel.listen(0, "127.0.0.1"), "listening");
  const subscribed = once(channel, "request");
  await deployment.addReplica({
    WEBHOOK_PROXY_URL: `http://127.0.0.1:${channel.address().port}/a`,
  });
  const [, events] = await subscribed;

  const pull = deployment.newPull();
  const webhook = commentWebhook("created", pull, pull.addComment("llvm-ci", report()));
  const event = { ...signWebhook(webhook).headers, body: webhook.payload, query: {} };
  events.writeHead(200, { "content-type": "text/event-stream" });
  events.write(`data: ${JSON.stringify(event)}\n\n`);
  await answered(pull).finally(() => channel.close().closeAllConnections());
});
