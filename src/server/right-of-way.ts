import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";

/** Each webhook holds the jobs back for this many milliseconds. */
const LULL = 3;
/** In a flood those add up, but to no more than this. */
const LONGEST_LULL = 30;
const LONGEST_WAIT = 200;

/**
 * Webhooks go before jobs: GitHub waits ten seconds and never retries, while a stored job can wait.
 * Jobs start one to a turn of the event loop, and in a flood of webhooks five to a second.
 */
export class RightOfWay {
  private readonly oneAtATime = pLimit(1);
  private busyUntil = -Infinity;

  noteWebhook(): void {
    const now = performance.now();
    this.busyUntil = Math.min(Math.max(this.busyUntil, now) + LULL, now + LONGEST_LULL);
  }

  giveWay(): Promise<void> {
    return this.oneAtATime(async () => {
      const deadline = performance.now() + LONGEST_WAIT;
      await nextTurn();
      while (performance.now() < Math.min(this.busyUntil, deadline)) await sleep(LULL);
    });
  }
}
