import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { LANES, type ClaimedJob, type Lane, type Queue, type Ticket } from "./queue.js";
import { Turns } from "./turns.js";

/** How many claims of each lane a server holds. Those from `live` then wait for their turn. */
const MOST_CLAIMED: Record<Lane, number> = { live: 256, crowded: 6, buildbot: 6, background: 1 };
const POLL_INTERVAL = 250;
const DATABASE_RETRY = 1000;
const LONGEST_BACKOFF = 15 * 60_000;
const LONGEST_RECURRING_BACKOFF = 60_000;

/** A time to be run again at, without that counting as a failure. */
export type Again = { againAt: number } | null;

export interface WorkerOptions<Job> {
  handle: (job: Job, log: Logger) => Promise<Again>;
  /** After this many failures a job is set aside. */
  attempts: number;
  logFor: (job: Job | null) => Logger;
  /** Takes the secrets out of an error before it is stored. */
  hide: (text: string) => string;
  /** Awaited before each job, so that more urgent work can go first. */
  giveWay: () => Promise<void>;
}

type NewTicket<Job> = Omit<Ticket<Job>, "attempts" | "error">;

/** Tells the queue what became of a claim. */
type QueueUpdate = () => Promise<void>;

export class Workers<Job> {
  private readonly claimed = new Map<ClaimedJob<Job>, Promise<void>>();
  private readonly turns = new Turns();
  private readonly listeners = new Map<Lane, () => void>();
  private readonly notified = new Set<Lane>();
  private loops: Promise<void>[] = [];
  private isStopping = false;

  constructor(
    private readonly queue: Queue<Job>,
    private readonly options: WorkerOptions<Job>,
  ) {}

  async add(ticket: NewTicket<Job>): Promise<void> {
    const lane = this.overflows(ticket) ? "crowded" : ticket.lane;
    await this.queue.add({ ...ticket, lane, attempts: 0, error: null });
    this.notify(lane);
  }

  start(): void {
    this.loops = LANES.map((lane) => this.serve(lane));
  }

  /** Lets the running jobs finish, and gives back those that take longer than `grace`. */
  async stop(grace: number): Promise<void> {
    this.isStopping = true;
    for (const lane of LANES) this.notify(lane);
    await Promise.all(this.loops);
    await Promise.race([Promise.all(this.claimed.values()), sleep(grace, null, { ref: false })]);
    await Promise.allSettled([...this.claimed.keys()].map((claim) => this.putBack(claim)()));
  }

  private async serve(lane: Lane): Promise<void> {
    while (!this.isStopping) {
      this.notified.delete(lane);
      const held = [...this.claimed.keys()].filter((claim) => claim.lane === lane).length;
      const claims = await this.take(lane, MOST_CLAIMED[lane] - held);
      for (const claim of claims) this.begin(claim);
      if (claims.length === 0 && !this.notified.has(lane)) await this.waitForJobs(lane);
    }
  }

  private async take(lane: Lane, most: number): Promise<ClaimedJob<Job>[]> {
    if (most === 0) return [];
    return this.queue.take(lane, most).catch((err: unknown) => {
      this.options.logFor(null).error({ err }, "Cannot read the queue");
      return sleep(DATABASE_RETRY, []);
    });
  }

  private begin(claim: ClaimedJob<Job>): void {
    const log = this.options.logFor(claim.job);
    const run = () => this.run(claim, log);
    const outcome = this.overflows(claim)
      ? Promise.resolve(this.putBack(claim, { lane: "crowded" }))
      : claim.lane === "live"
        ? this.turns.inTurn(claim.installation, run)
        : run();
    const settled = outcome
      .then((settle) => this.settleWithRetries(settle, log))
      .finally(() => {
        this.claimed.delete(claim);
        this.notify(claim.lane);
      });
    this.claimed.set(claim, settled);
  }

  private async run(claim: ClaimedJob<Job>, log: Logger): Promise<QueueUpdate> {
    await this.options.giveWay();
    if (this.isStopping) return this.putBack(claim);
    try {
      const again = await this.options.handle(claim.job, log);
      if (!again) return () => this.queue.finish(claim);
      // Only failures in a row count, or a long backfill would be set aside for a few hiccups.
      return this.putBack(claim, { runAt: again.againAt, attempts: 0, error: null });
    } catch (err) {
      return this.afterFailure(claim, err, log);
    }
  }

  private afterFailure(claim: ClaimedJob<Job>, err: unknown, log: Logger): QueueUpdate {
    const reason = this.options.hide(err instanceof Error ? err.message : String(err));
    const failure = { attempts: claim.attempts + 1, error: reason.slice(0, 500) };
    const recurs = claim.key !== undefined;
    if (failure.attempts >= this.options.attempts && !recurs) {
      log.error({ err }, "A job keeps failing and is set aside; see `buildbot-triage jobs list`");
      return () => this.queue.setAside({ ...claim, ...failure });
    }
    const longest = recurs ? LONGEST_RECURRING_BACKOFF : LONGEST_BACKOFF;
    const backoff = Math.min(1000 * 2 ** claim.attempts, longest);
    log.warn({ err }, `A job failed and will run again in about ${backoff / 1000} s`);
    const runAt = Date.now() + Math.round(backoff * (1 + Math.random() / 4));
    return this.putBack(claim, { ...failure, runAt });
  }

  private putBack(claim: ClaimedJob<Job>, changes: Partial<Ticket<Job>> = {}): QueueUpdate {
    const { id, ...ticket } = claim;
    return async () => {
      await this.queue.replace(claim, { ...ticket, ...changes });
      this.notify(changes.lane ?? claim.lane);
    };
  }

  /** Keeps the claim while the disk is full, or its job would call GitHub over and over. */
  private async settleWithRetries(settle: QueueUpdate, log: Logger): Promise<void> {
    for (let tries = 0; ; tries++) {
      try {
        await settle();
        return;
      } catch (err) {
        if (tries === 0) log.error({ err }, "Cannot update the queue, and will keep trying");
        if (this.isStopping) return;
        await sleep(DATABASE_RETRY);
      }
    }
  }

  private overflows({ lane, key, installation }: NewTicket<Job>): boolean {
    return lane === "live" && key === undefined && this.turns.isCrowded(installation);
  }

  private notify(lane: Lane): void {
    this.notified.add(lane);
    this.listeners.get(lane)?.();
  }

  /** Ends when this process adds a job. Delayed jobs and other processes' jobs need a poll. */
  private waitForJobs(lane: Lane): Promise<void> {
    return new Promise((resolve) => {
      // Idle workers must not keep the process alive, or `probot receive` would never end.
      const timer = setTimeout(resolve, POLL_INTERVAL).unref();
      this.listeners.set(lane, () => {
        clearTimeout(timer);
        resolve();
      });
    });
  }
}
