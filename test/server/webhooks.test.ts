import { once } from "node:events";
import { request } from "node:http";
import { commentWebhook, signWebhook } from "../support/github/index.js";
import { answered, metricsOf, report, useSharedApp } from "./deployment.js";

const deployment = useSharedApp();
const MB = 1024 * 1024;

const post = async (signed) =>
  (await fetch(deployment.app.webhookUrl, { ...signed, method: "POST" })).status;

function reportWebhook() {
  const pull = deployment.newPull();
  return commentWebhook("created", pull, pull.addComment("llvm-ci", report()));
}

test("a wrong or missing signature, and a damaged payload, get 4xx and store nothing", async () => {
  const webhook = reportWebhook();
  const { headers, body } = signWebhook(webhook);
  const { "x-hub-signature-256": signature, ...unsigned } = headers;
  const statuses = [
    await post(signWebhook(webhook, { secret: "development" })),
    await post({ headers: unsigned, body }),
    await post({ headers: { ...unsigned, "x-hub-signature-256": signature.slice(0, 9) }, body }),
    await post({ headers, body: "" }),
    await post(signWebhook({ ...webhook, payload: { ...webhook.payload, comment: null } })),
    await post(signWebhook({ ...webhook, payload: [] })),
  ];
  expect(statuses).toEqual([401, 401, 401, 401, 400, 400]);
  expect(await metricsOf(deployment.app)).toMatchObject({
    'deliveries_total{outcome="rejected"}': 6,
    'deliveries_total{outcome="accepted"}': 0,
  });
});

test("a body that is announced as too large gets 413 before any of it is sent", async () => {
  const headers = { "content-length": 26 * MB };
  const upload = request(deployment.app.webhookUrl, { method: "POST", headers });
  upload.on("error", () => {}).flushHeaders();
  const [response] = await once(upload, "response");
  expect(response.statusCode).toBe(413);
  upload.destroy();
});

test("a body of no stated length gets 413 as it passes the limit, with no end in sight", async () => {
  const upload = request(deployment.app.webhookUrl, { method: "POST" });
  upload.on("error", () => {}).write(Buffer.alloc(25 * MB + 1));
  const [response] = await once(upload, "response");
  expect(response.statusCode).toBe(413);
  upload.destroy();
});

test("a report that is delivered several times at once gets one comment", async () => {
  const pull = deployment.newPull();
  const signed = signWebhook(commentWebhook("created", pull, pull.addComment("llvm-ci", report())));
  expect(await Promise.all([signed, signed, signed].map(post))).toEqual([202, 202, 202]);
  await answered(pull);
  await deployment.app.idle();
  expect(pull.appComments).toHaveLength(1);
});
