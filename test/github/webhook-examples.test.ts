import { createRequire } from "node:module";
import { handleEvents } from "../../src/index.js";
import { readManifest } from "../../src/server/settings.js";
import { linesOf, useSharedApp } from "../server/deployment.js";
import { signWebhook } from "../support/github/index.js";

const SENT_TO_EVERY_APP = ["installation", "installation_repositories"];
const examples = createRequire(import.meta.url)("@octokit/webhooks-examples").flatMap(
  ({ name, examples }) => examples.map((payload) => ({ event: name, payload })),
);
const readers = new Map();
handleEvents({ on: (name, reader) => readers.set(name, reader) }, (reader) => reader);
const deployment = useSharedApp();

test("app.yml subscribes to the events that the App reads, and no others", () => {
  expect(new Set([...readManifest().default_events, ...SENT_TO_EVERY_APP])).toEqual(
    new Set(readers.keys()),
  );
});

test.each([
  ["issue_comment", "created", "comment"],
  ["issue_comment", "edited", "comment"],
  ["issue_comment", "deleted", "comment"],
  ["issues", "opened", "issue"],
  ["repository", "renamed", "repository"],
  ["repository", "privatized", "repository"],
  ["installation", "created", "install"],
  ["installation", "deleted", "uninstall"],
  ["installation_repositories", "added", "install"],
  ["installation_repositories", "removed", "uninstall"],
])("GitHub's examples of %s.%s are read as %s", (name, action, type) => {
  const events = examples
    .filter(({ event, payload }) => event === name && payload.action === action)
    .flatMap(({ payload }) => readers.get(name)(payload));
  expect(new Set(events.map((event) => event.type))).toEqual(new Set([type]));
});

test("the server takes every example of every event, and no job fails over one", async () => {
  const { app, github } = deployment;
  const installation = { id: github.addRepo("Codertocat/Hello-World").installation.id };
  const statuses = new Set();
  for (const { event, payload } of examples) {
    const request = signWebhook({ event, payload: { ...payload, installation } });
    const response = await fetch(app.webhookUrl, { ...request, method: "POST" });
    statuses.add(`${response.status} ${(await response.text()).trim()}`);
  }
  await app.idle();

  expect(statuses).toEqual(new Set(["200 Nothing to do", "202 Stored"]));
  expect(linesOf(app).filter(({ msg }) => /failed|failing/.test(msg))).toEqual([]);
});
