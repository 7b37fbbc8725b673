import { randomBytes } from "node:crypto";
import { found } from "../answer.js";
import { appIdentity } from "../app-identity.js";
import { appJson, deliveryJson, installationJson } from "../json/app-json.js";
import { timestamp } from "../timestamp.js";
import { succeeded } from "../webhooks.js";
import { link, page, pageSize } from "./listing.js";
import type { Call, Route } from "./route.js";

export const appRoutes = {
  "apps/get-authenticated": [
    "GET /app",
    ({ state }) => ({ status: 200, body: appJson(state.registration) }),
  ],

  "apps/list-installations": [
    "GET /app/installations",
    ({ state, url }) =>
      page(url, [...state.installations.values()], (installation) =>
        installationJson(installation, state.registration),
      ),
  ],

  "apps/get-repo-installation": [
    "GET /repos/:owner/:repo/installation",
    ({ state, params }) => {
      const repo = state.repos.get(`${params.owner}/${params.repo}`.toLowerCase());
      return { status: 200, body: installationJson(found(repo?.installation), state.registration) };
    },
  ],

  "apps/create-installation-access-token": [
    "POST /app/installations/:id/access_tokens",
    ({ state, params }) => {
      const installation = [...state.installations.values()].find(
        ({ id }) => `${id}` === params.id,
      );
      const token = `ghs_${randomBytes(18).toString("hex")}`;
      state.tokens.set(token, found(installation));
      const { permissions } = state.registration;
      const expiry = timestamp(Date.now() + 3_600_000);
      return { status: 201, body: { token, expires_at: expiry, permissions } };
    },
  ],

  "apps/get-webhook-config-for-app": [
    "GET /app/hook/config",
    ({ state }) => {
      const [url] = state.webhooks.targets;
      const body = { url, content_type: "json", secret: "********", insecure_ssl: "0" };
      return { status: 200, body };
    },
  ],

  "apps/list-webhook-deliveries": [
    "GET /app/hook/deliveries",
    ({ state, url }) => {
      const cursor = url.searchParams.get("cursor");
      const status = url.searchParams.get("status");
      const newestFirst = state.webhooks.deliveries
        .filter(({ id }) => !cursor || `v1_${id}` <= cursor)
        .filter((delivery) => !status || succeeded(delivery) === (status === "success"))
        .reverse();
      const next = newestFirst[pageSize(url)];
      const headers = next && { link: link(url, "next", "cursor", `v1_${next.id}`) };
      return { status: 200, headers, body: newestFirst.slice(0, pageSize(url)).map(deliveryJson) };
    },
  ],

  "apps/redeliver-webhook-delivery": [
    "POST /app/hook/deliveries/:id/attempts",
    ({ state: { webhooks }, params }) => {
      void webhooks.redeliver(found(webhooks.deliveries.find(({ id }) => id === params.id)));
      return { status: 202, body: {} };
    },
  ],

  "apps/create-from-manifest": [
    "POST /app-manifests/:code/conversions",
    ({ state }) => {
      const { privateKey, webhookSecret } = appIdentity;
      const secrets = { pem: privateKey, webhook_secret: webhookSecret, client_secret: "unused" };
      return { status: 201, body: { ...appJson(state.registration), ...secrets } };
    },
  ],
} satisfies Record<string, Route<Call>>;
