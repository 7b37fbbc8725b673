import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";

/**
 * Each lane has workers of its own. An installation with a backlog overflows from `live` into
 * `crowded`, which keeps `live` free for the others.
 */
export const LANES = ["live", "crowded", "buildbot", "background"] as const;
export type Lane = (typeof LANES)[number];
/** Holds the jobs that kept failing. It has no workers. */
export const SET_ASIDE = "set-aside";

/** A job, with what the queue needs to know about it. */
export interface Ticket<Job> {
  job: Job;
  lane: Lane;
  /** 0 for work that belongs to no installation. */
  installation: number;
  runAt: number;
  /**
   * Makes it a recurring job. Its lane holds one job with this key, however many replicas add it.
   * It recurs by asking to be run again, and is never set aside.
   */
  key?: string;
  /** How often it has failed, and the last reason. */
  attempts: number;
  error: string | null;
}

/** A ticket that a worker has taken. */
export interface ClaimedJob<Job> extends Ticket<Job> {
  id: string;
}

export interface QueueStats {
  ready: number;
  running: number;
  delayed: number;
  setAside: number;
  /** How long the oldest ready job has been due, in milliseconds. */
  oldestAge: number;
}

/** A durable queue. A job that is taken and never finished or replaced is given out again. */
export interface Queue<Job> {
  add(ticket: Ticket<Job>): Promise<void>;
  take(lane: Lane, most: number): Promise<ClaimedJob<Job>[]>;
  finish(claim: ClaimedJob<Job>): Promise<void>;
  /** Does nothing if the claim's job is gone. */
  replace(claim: ClaimedJob<Job>, next: Ticket<Job>): Promise<void>;
  setAside(claim: ClaimedJob<Job>): Promise<void>;
  listSetAside(): Promise<ClaimedJob<Job>[]>;
  /** Gives a job from `listSetAside` a fresh start. */
  retry(claim: ClaimedJob<Job>): Promise<void>;
  discard(installation: number): Promise<void>;
  stats(): Promise<QueueStats>;
  close(): Promise<void>;
}

const ticketSchema = z.object({
  job: z.unknown(),
  lane: z.enum(LANES),
  installation: z.number(),
  runAt: z.number(),
  key: z.string().optional(),
  attempts: z.number(),
  error: z.string().nullable(),
});

export function toClaim<Job>(row: { id: number | string; ticket: string }): ClaimedJob<Job> {
  const { job, ...ticket } = ticketSchema.parse(JSON.parse(row.ticket));
  // The queue does not look inside a job. It gives back what it was given.
  return { ...ticket, job: job as Job, id: String(row.id) };
}

/** The same job, due now and with its failures forgotten. */
export function freshTicket<Job>({ id, ...ticket }: ClaimedJob<Job>): Ticket<Job> {
  return { ...ticket, runAt: Date.now(), attempts: 0, error: null };
}

/**
 * Collects what arrives in one turn of the event loop, or during the last write, into one write.
 * A commit that waits for the disk costs the same for one job as for fifty.
 */
export function batchWrites<T>(write: (items: T[]) => Promise<unknown>) {
  let open: { items: T[]; written: Promise<unknown> } | null = null;
  let previous: Promise<unknown> = Promise.resolve();

  return async (item: T): Promise<void> => {
    if (!open) {
      const items: T[] = [];
      const written = previous
        .then(() => nextTurn())
        .then(() => {
          open = null;
          return write(items);
        });
      // A failed write is reported to its own callers. The next batch only waits for it.
      previous = written.catch(() => undefined);
      open = { items, written };
    }
    open.items.push(item);
    await open.written;
  };
}
