import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { LANES, type Claim, type Lane, type Queue, type Ticket } from "./queue.js";

const SLOTS: Record<Lane, number> = { live: 16, crowded: 6, buildbot: 6, background: 1 };
const LIVE_SLOTS_PER_INSTALLATION = 4;
const POLL_INTERVAL = 250;
const LONGEST_BACKOFF = 15 * 60_000;

/** A handler gives a time to be run again at, without that counting as a failure. */
export type Handler<Job> = (claim: Claim<Job>, log: Logger) => Promise<{ againAt: number } | null>;

export interface WorkerOptions<Job> {
  handle: Handler<Job>;
  /** After this many failures a job is set aside. */
  attempts: number;
  logFor: (job: Job | null) => Logger;
}

export class Workers<Job> {
  private readonly running = new Map<Claim<Job>, Promise<void>>();
  private readonly wakers = new Map<Lane, () => void>();
  private readonly woken = new Set<Lane>();
  private loops: Promise<void>[] = [];
  private isStopping = false;

  constructor(
    private readonly queue: Queue<Job>,
    private readonly options: WorkerOptions<Job>,
  ) {}

  async add(ticket: Omit<Ticket<Job>, "attempts" | "error">): Promise<void> {
    const lane = this.overflows(ticket) ? "crowded" : ticket.lane;
    await this.queue.add({ ...ticket, lane, attempts: 0, error: null });
    this.wake(lane);
  }

  start(): void {
    this.loops = LANES.map((lane) => this.serve(lane));
  }

  /** Lets the jobs in hand finish, and gives back those that take longer than `grace`. */
  async stop(grace: number): Promise<void> {
    this.isStopping = true;
    for (const lane of LANES) this.wake(lane);
    await Promise.all(this.loops);
    await Promise.race([Promise.all(this.running.values()), sleep(grace, null, { ref: false })]);
    await Promise.allSettled([...this.running.keys()].map((claim) => this.postpone(claim, {})));
  }

  private async serve(lane: Lane): Promise<void> {
    while (!this.isStopping) {
      this.woken.delete(lane);
      const free = SLOTS[lane] - this.count((claim) => claim.lane === lane);
      const claims = free > 0 ? await this.take(lane, free) : [];
      for (const claim of claims) {
        this.begin(claim);
        // SQLite never yields to the event loop, and webhooks must not wait for a backlog.
        await nextTurn();
      }
      if (claims.length === 0 && !this.woken.has(lane)) await this.rest(lane);
    }
  }

  private take(lane: Lane, most: number): Promise<Claim<Job>[]> {
    return this.queue.take(lane, most).catch(async (err: unknown) => {
      this.options.logFor(null).error({ err }, "Cannot read the queue");
      await sleep(1000);
      return [];
    });
  }

  private begin(claim: Claim<Job>): void {
    const log = this.options.logFor(claim.job);
    const work = this.overflows(claim)
      ? this.postpone(claim, { lane: "crowded" })
      : this.run(claim, log);
    const settled = work
      .catch(async (err: unknown) => {
        log.error({ err }, "Cannot update the queue, so the job will run again");
        await sleep(1000);
      })
      .finally(() => {
        this.running.delete(claim);
        this.wake(claim.lane);
      });
    this.running.set(claim, settled);
  }

  private async run(claim: Claim<Job>, log: Logger): Promise<void> {
    let again;
    try {
      again = await this.options.handle(claim, log);
    } catch (err) {
      return this.fail(claim, err as Error, log);
    }
    await (again ? this.postpone(claim, { runAt: again.againAt }) : this.queue.finish(claim));
  }

  private async fail(claim: Claim<Job>, err: Error, log: Logger): Promise<void> {
    const failure = { attempts: claim.attempts + 1, error: err.message.slice(0, 500) };
    if (failure.attempts >= this.options.attempts) {
      log.error({ err }, "A job keeps failing and is set aside; see `buildbot-triage jobs list`");
      return this.queue.setAside({ ...claim, ...failure });
    }
    const backoff = Math.min(1000 * 2 ** claim.attempts, LONGEST_BACKOFF);
    log.warn({ err }, `A job failed and will run again in about ${backoff / 1000} s`);
    const runAt = Date.now() + Math.round(backoff * (1 + Math.random() / 4));
    return this.postpone(claim, { ...failure, runAt });
  }

  private async postpone(claim: Claim<Job>, changes: Partial<Ticket<Job>>): Promise<void> {
    const { id, ...ticket } = claim;
    await this.queue.replace(claim, { ...ticket, ...changes });
    this.wake(changes.lane ?? claim.lane);
  }

  private overflows({ lane, installation }: Pick<Ticket<Job>, "lane" | "installation">): boolean {
    const isAlike = (claim: Claim<Job>) =>
      claim.lane === "live" && claim.installation === installation;
    return lane === "live" && this.count(isAlike) >= LIVE_SLOTS_PER_INSTALLATION;
  }

  private count(isCounted: (claim: Claim<Job>) => boolean): number {
    return [...this.running.keys()].filter(isCounted).length;
  }

  private wake(lane: Lane): void {
    this.woken.add(lane);
    this.wakers.get(lane)?.();
  }

  /** Until there is news, or it is time to look for what came due or what another process added. */
  private rest(lane: Lane): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, POLL_INTERVAL);
      this.wakers.set(lane, () => {
        clearTimeout(timer);
        resolve();
      });
    });
  }
}
