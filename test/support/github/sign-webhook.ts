import { createHmac, randomUUID } from "node:crypto";
import { appIdentity } from "./app-identity.js";

export interface Webhook {
  event: string;
  payload: {
    action?: string;
    installation?: { id: number };
    repository?: { id: number };
    [field: string]: unknown;
  };
}

export interface SignedWebhook {
  headers: Record<string, string>;
  body: string;
}

export function signWebhook(
  { event, payload }: Webhook,
  {
    guid = randomUUID(),
    secret = appIdentity.webhookSecret,
  }: { guid?: string; secret?: string } = {},
): SignedWebhook {
  const body = JSON.stringify(payload);
  const headers = {
    "content-type": "application/json",
    "user-agent": "GitHub-Hookshot/stand-in",
    "x-github-event": event,
    "x-github-delivery": guid,
    "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
  };
  return { headers, body };
}
