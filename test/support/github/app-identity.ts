import { generateKeyPairSync } from "node:crypto";

const keys = generateKeyPairSync("rsa", {
  // Each test file makes a key, and a short one is made ten times faster.
  modulusLength: 1024,
  publicKeyEncoding: { type: "spki", format: "pem" },
  privateKeyEncoding: { type: "pkcs1", format: "pem" },
});

/** The one App that is registered with the stand-in. */
export const appIdentity = {
  id: 4242,
  clientId: "Iv1.stand-in",
  slug: "buildbot-triage",
  login: "buildbot-triage[bot]",
  webhookSecret: "stand-in-webhook-secret",
  ...keys,
};

/** What its owner may change in the App's settings. */
export interface Registration {
  permissions: Record<string, "read" | "write">;
  events: string[];
}

export function defaultRegistration(): Registration {
  return {
    permissions: {
      actions: "read",
      contents: "read",
      issues: "write",
      metadata: "read",
      pull_requests: "write",
    },
    events: ["issue_comment", "issues", "pull_request", "push", "workflow_run", "repository"],
  };
}
