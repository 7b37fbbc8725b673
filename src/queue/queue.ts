/**
 * Each lane has workers of its own. An installation with a backlog overflows from `live` into
 * `crowded`, which keeps `live` free for the others.
 */
export const LANES = ["live", "crowded", "buildbot", "background"] as const;
export type Lane = (typeof LANES)[number];
/** Where jobs that kept failing lie, with no workers. */
export const SET_ASIDE = "set-aside";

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

export interface Claim<Job> extends Ticket<Job> {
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

/** Durable, and at least once: a claim that is never settled comes round again. */
export interface Queue<Job> {
  add(ticket: Ticket<Job>): Promise<void>;
  take(lane: Lane, most: number): Promise<Claim<Job>[]>;
  finish(claim: Claim<Job>): Promise<void>;
  /** Does nothing if the claim's job is gone. */
  replace(claim: Claim<Job>, next: Ticket<Job>): Promise<void>;
  setAside(claim: Claim<Job>): Promise<void>;
  listSetAside(): Promise<Claim<Job>[]>;
  /** Gives a job from `listSetAside` a fresh start. */
  retry(claim: Claim<Job>): Promise<void>;
  discard(installation: number): Promise<void>;
  stats(): Promise<QueueStats>;
  close(): Promise<void>;
}

export function toClaim<Job>({ id, ticket }: { id: number | string; ticket: string }): Claim<Job> {
  return { ...(JSON.parse(ticket) as Ticket<Job>), id: String(id) };
}

export function afresh<Job>({ id, ...ticket }: Claim<Job>): Ticket<Job> {
  return { ...ticket, runAt: Date.now(), attempts: 0, error: null };
}
