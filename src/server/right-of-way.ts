import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";

const LULL = 3;
const LONGEST_WAIT = 100;

/**
 * Webhooks go before jobs: GitHub waits ten seconds and never retries, while a stored job can wait.
 * Jobs start one to a turn of the event loop, and in a flood of webhooks ten to a second.
 */
export class RightOfWay {
  private readonly oneAtATime = pLimit(1);
  private lastWebhookAt = -Infinity;

  noteWebhook(): void {
    this.lastWebhookAt = performance.now();
  }

  giveWay(): Promise<void> {
    return this.oneAtATime(async () => {
      const deadline = performance.now() + LONGEST_WAIT;
      await nextTurn();
      while (performance.now() < Math.min(this.lastWebhookAt + LULL, deadline)) await sleep(LULL);
    });
  }
}
