import type { IncomingMessage } from "node:http";
import readBody from "raw-body";
import { z } from "zod";
import { EVENT_NAMES, eventsOf, type Event } from "../github/events.js";
import { acceptEvent } from "../app/intake/accept-event.js";
import type { Services } from "../app/services.js";
import { sendText, within, type Handler } from "./http.js";
import type { DeliveryOutcome, Metrics } from "./metrics.js";
import type { Readiness } from "./readiness.js";

/** GitHub's own limit. */
const LARGEST_BODY = 25 * 1024 * 1024;
/** GitHub waits ten seconds. */
const STORING_TIME = 8000;

const envelope = z.object({ installation: z.object({ id: z.number() }).optional() });

class Rejection extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/**
 * In place of Probot's middleware, which buffers a body of any size, and answers 202 after nine
 * seconds whether or not the job was stored.
 */
export function receiveWebhook(
  services: Services,
  metrics: Metrics,
  readiness: Readiness,
): Handler {
  return async (request, response) => {
    const id = headerOf(request, "x-github-delivery");
    const answer = (outcome: DeliveryOutcome, status: number, text: string) => {
      metrics.delivery(outcome);
      sendText(response, status, text, status === 413 ? { connection: "close" } : {});
    };
    try {
      const { installation, events } = await readWebhook(services, request);
      const accepting = events.map((event) => acceptEvent(services, { id, installation }, event));
      const accepted = await within(STORING_TIME, Promise.all(accepting));
      if (!accepted.includes(true)) return answer("ignored", 200, "Nothing to do");
      readiness.noteWrite(true);
      answer("accepted", 202, "Stored");
    } catch (err) {
      if (err instanceof Rejection) {
        services.log.warn({ delivery: id }, `Rejected a webhook: ${err.message}`);
        return answer("rejected", err.status, err.message);
      }
      readiness.noteWrite(false);
      services.log.error(
        { err, delivery: id },
        "Cannot store a webhook; it will be asked for again",
      );
      answer("failed", 503, "Cannot store the webhook");
    }
  };
}

async function readWebhook(
  { github }: Services,
  request: IncomingMessage,
): Promise<{ installation: number; events: Event[] }> {
  const length = request.headers["content-length"];
  const body = await readBody(request, { limit: LARGEST_BODY, length }).then(
    String,
    (error: unknown) => {
      const isTooLarge = (error as readBody.RawBodyError).type === "entity.too.large";
      throw isTooLarge
        ? new Rejection(413, "The body is over 25 MB")
        : new Rejection(400, "The body is cut short");
    },
  );
  const signature = headerOf(request, "x-hub-signature-256");
  if (!body || !signature || !(await github.probot.webhooks.verify(body, signature))) {
    throw new Rejection(401, "The signature does not match WEBHOOK_SECRET");
  }
  const name = EVENT_NAMES.find((each) => each === headerOf(request, "x-github-event"));
  try {
    const payload: unknown = JSON.parse(body);
    const installation = envelope.parse(payload).installation?.id;
    return name && installation
      ? { installation, events: eventsOf(name, payload) }
      : { installation: 0, events: [] };
  } catch (error) {
    const field = error instanceof z.ZodError ? error.issues[0]?.path.join(".") : null;
    throw new Rejection(
      400,
      field ? `The payload's ${field} is missing or wrong` : "The body is not a JSON object",
    );
  }
}

function headerOf({ headers }: IncomingMessage, name: string): string {
  return String(headers[name] ?? "").slice(0, 200);
}
