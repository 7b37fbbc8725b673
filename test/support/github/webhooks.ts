import { randomUUID } from "node:crypto";
import { signWebhook, type Webhook } from "./sign-webhook.js";
import { timestamp } from "./timestamp.js";

/** One attempt. A redelivery has a new `id` and the same `guid`. */
export interface Delivery extends Webhook {
  id: string;
  guid: string;
  redelivery: boolean;
  deliveredAt: string;
  status: number;
}

/** The status of a webhook that got no answer, or was not sent. */
export const NO_ANSWER = 0;
const ANSWER_WITHIN_MS = 10_000;

export class Webhooks {
  /** Taken in turns, passing over any that refuses the connection, as a load balancer does. */
  targets: string[] = [];
  /** Oldest first. */
  readonly deliveries: Delivery[] = [];
  sent = 0;
  inFlight = 0;
  #silent = false;
  #turn = 0;
  // Past 2^53, so that a client that reads ids as doubles gets them wrong.
  #lastId = 2n ** 61n;

  constructor(private readonly record: boolean) {}

  async deliver(webhook: Webhook): Promise<number> {
    return this.#silent ? NO_ANSWER : this.#attempt(webhook, randomUUID(), false);
  }

  /** Sends nothing for what `act` does before it returns. It must not await between actions. */
  silently(act: () => unknown): void {
    const wasSilent = this.#silent;
    this.#silent = true;
    try {
      act();
    } finally {
      this.#silent = wasSilent;
    }
  }

  redeliver(delivery: Delivery): Promise<number> {
    return this.#attempt(delivery, delivery.guid, true);
  }

  async #attempt({ event, payload }: Webhook, guid: string, redelivery: boolean): Promise<number> {
    this.sent++;
    this.inFlight++;
    const status = await this.#post(signWebhook({ event, payload }, { guid }));
    this.inFlight--;
    const id = String(++this.#lastId);
    const delivery = { id, guid, event, payload, redelivery, status, deliveredAt: timestamp() };
    if (this.record) this.deliveries.push(delivery);
    return status;
  }

  async #post(request: RequestInit): Promise<number> {
    const first = this.#turn++ % this.targets.length;
    for (const target of [...this.targets.slice(first), ...this.targets.slice(0, first)]) {
      try {
        const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
        const response = await fetch(target, { ...request, method: "POST", signal });
        await response.arrayBuffer();
        return response.status;
      } catch (error) {
        if ((error as { cause?: { code?: string } }).cause?.code !== "ECONNREFUSED") break;
      }
    }
    return NO_ANSWER;
  }
}

export function succeeded({ status }: Delivery): boolean {
  return status >= 200 && status < 400;
}
