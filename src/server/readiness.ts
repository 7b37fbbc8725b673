import type { Services } from "../app/services.js";
import { within } from "./http.js";

const PROBE_TIME = 3000;
/** As large as a report, since a full disk may still have room for a few bytes. */
const PADDING = " ".repeat(65_536);

/** Whether a webhook could be stored now. */
export class Readiness {
  private lastWriteFailed = false;

  constructor(private readonly services: Services) {}

  noteWrite(succeeded: boolean): void {
    this.lastWriteFailed = !succeeded;
  }

  isReady(): Promise<boolean> {
    return within(PROBE_TIME, this.probe()).then(
      () => true,
      () => false,
    );
  }

  private async probe(): Promise<void> {
    await this.services.db.selectFrom("repositories").select("id").limit(1).execute();
    if (!this.lastWriteFailed) return;
    // A load balancer sends no webhooks here meanwhile, so recovery needs a write of its own.
    const origin = { installation: 0, delivery: null, about: null, receivedAt: Date.now() };
    await this.services.enqueue(
      { ...origin, type: "probe", padding: PADDING },
      { lane: "background" },
    );
    this.noteWrite(true);
  }
}
