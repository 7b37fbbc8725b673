import type { IncomingMessage, ServerResponse } from "node:http";
import type { Probot } from "probot";
import readBody from "raw-body";
import { z } from "zod";
import { acceptEvent } from "../app/intake/accept-event.js";
import type { PayloadReader, Webhook, WebhookHandler } from "../github/events.js";
import { handleEvents } from "../index.js";
import { sendText, within, type RequestHandler } from "./http.js";
import type { Runtime } from "./runtime.js";

/** GitHub's own limit. */
const LARGEST_BODY = 25 * 1024 * 1024;
/** GitHub waits ten seconds, and Probot answers 202 after nine whatever happens next. */
const STORING_TIME = 8000;

const envelope = z.object({ installation: z.object({ id: z.number() }).optional() });

/** A webhook that was not stored. Probot, too, answers with an error's `status`. */
class WebhookError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The work of every handler in `index.ts`. Returns false if the webhook is of no interest. */
export async function storeWebhook(
  runtime: Runtime,
  read: PayloadReader,
  { id, payload }: Webhook,
): Promise<boolean> {
  const { services, metrics, readiness, rightOfWay } = runtime;
  const { installation, events } = parsePayload(runtime, id, () => {
    const installation = envelope.parse(payload).installation?.id ?? 0;
    return { installation, events: installation === 0 ? [] : read(payload) };
  });
  try {
    const accepting = events.map((event) => acceptEvent(services, { id, installation }, event));
    const isStored = (await within(STORING_TIME, Promise.all(accepting))).includes(true);
    if (isStored) readiness.noteWrite(true);
    metrics.delivery(isStored ? "accepted" : "ignored");
    return isStored;
  } catch (err) {
    readiness.noteWrite(false);
    metrics.delivery("failed");
    services.log.error({ err, delivery: id }, "Cannot store a webhook; it will be asked for again");
    throw new WebhookError(503, "Cannot store the webhook");
  } finally {
    rightOfWay.noteWebhook();
  }
}

/**
 * What `serve` has in place of Probot's middleware, which reads a body of any size and builds an
 * Octokit for each webhook. It calls the handlers of `index.ts` itself.
 */
export function createWebhookRoute({ webhooks }: Probot, runtime: Runtime): RequestHandler {
  const handlers = new Map<string, WebhookHandler>();
  handleEvents(
    { on: (name, handler) => handlers.set(name, handler) },
    (reader) => (webhook) => storeWebhook(runtime, reader, webhook),
  );

  return async (request, response) => {
    if (request.method !== "POST")
      return sendText(response, 405, "GitHub POSTs its webhooks here", { allow: "POST" });
    try {
      const id = headerOf(request, "x-github-delivery");
      const body = await readCappedBody(runtime, request);
      const signature = headerOf(request, "x-hub-signature-256");
      if (!body || !signature || !(await webhooks.verify(body, signature)))
        throw reject(runtime, id, 401, "The signature does not match WEBHOOK_SECRET");

      const payload = parsePayload(runtime, id, (): unknown => JSON.parse(body));
      const handler = handlers.get(headerOf(request, "x-github-event"));
      const isStored = await (handler?.({ id, payload }) ??
        storeWebhook(runtime, () => [], { id, payload }));
      sendText(response, isStored ? 202 : 200, isStored ? "Stored" : "Nothing to do");
    } catch (error) {
      sendError(response, error);
    }
  };
}

/** Reads the body for Probot's middleware, up to the limit. Returns true if it has answered. */
export async function capBody(
  runtime: Runtime,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<boolean> {
  // The host has a body parser of its own, or Probot has already dealt with the request.
  if (request.readableEnded || response.headersSent) return response.headersSent;
  try {
    Object.assign(request, { body: await readCappedBody(runtime, request) });
    return false;
  } catch (error) {
    sendError(response, error);
    return true;
  }
}

async function readCappedBody(runtime: Runtime, request: IncomingMessage): Promise<string> {
  const length = request.headers["content-length"];
  try {
    return String(await readBody(request, { limit: LARGEST_BODY, length }));
  } catch (error) {
    const id = headerOf(request, "x-github-delivery");
    throw (error as readBody.RawBodyError).type === "entity.too.large"
      ? reject(runtime, id, 413, "The body is over 25 MB")
      : reject(runtime, id, 400, "The body is cut short");
  }
}

function parsePayload<T>(runtime: Runtime, id: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    const field = error instanceof z.ZodError ? error.issues[0]?.path.join(".") : null;
    const problem = field
      ? `The payload's ${field} is missing or wrong`
      : "The body is not a JSON object";
    throw reject(runtime, id, 400, problem);
  }
}

/** Counts and logs a webhook that is the sender's fault, and returns the error to throw. */
function reject({ metrics, services }: Runtime, id: string, status: number, problem: string) {
  metrics.delivery("rejected");
  services.log.warn({ delivery: id }, `Rejected a webhook: ${problem}`);
  return new WebhookError(status, problem);
}

function sendError(response: ServerResponse, error: unknown): void {
  if (!(error instanceof WebhookError)) throw error;
  const { status, message } = error;
  sendText(response, status, message, status === 413 ? { connection: "close" } : {});
}

function headerOf({ headers }: IncomingMessage, name: string): string {
  return String(headers[name] ?? "").slice(0, 200);
}
