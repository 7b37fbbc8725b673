import { Agenda } from "../world/agenda.js";
import { MASTER_URL, type Comment, type World } from "../world/world.js";
import { buildbotOf } from "./buildbot.js";
import { API_URL, gitHubOf, webhooksOf, type Webhook, type Writing } from "./github.js";
import { toResponse } from "./http.js";

/** The App with its queue taken out, so that days pass without waiting. */
export interface App {
  receive(webhook: Webhook, delivery: string): Promise<unknown>;
  close(): Promise<unknown>;
}

export interface Surroundings {
  masters: URL[];
  /** Runs a job at a simulated time, and again at the time that it gives. */
  schedule(at: number, job: () => Promise<{ againAt: number } | null>): void;
}

/** All that the App did in one world. */
export interface Replay {
  world: World;
  writings: Writing[];
  /** When the App first heard of each comment. */
  heardAt: Map<Comment, number>;
  requests: { github: number; buildbot: number };
  /** Jobs that threw, and requests that the stand-ins do not know. A sound run has none. */
  errors: unknown[];
}

export interface ReplayOptions<Started extends App> {
  start(surroundings: Surroundings): Promise<Started>;
  mayCallMaster: boolean;
  /** Called after each job that wrote to GitHub, while the clock stands still. */
  onWriting?(writing: Writing, app: Started): Promise<void>;
}

/**
 * Sends a world's webhooks to the App and runs its jobs, each at its own time. It takes over
 * `Date.now` and `fetch` while it runs, so one process replays one world at a time.
 */
export async function replayWorld<Started extends App>(
  world: World,
  options: ReplayOptions<Started>,
): Promise<Replay> {
  const requests = { github: 0, buildbot: 0 };
  const replay: Replay = { world, writings: [], heardAt: new Map(), requests, errors: [] };
  const agenda = new Agenda<() => Promise<unknown>>();
  let now = world.start;

  const schedule: Surroundings["schedule"] = (at, job) =>
    agenda.add(Math.max(at, now), async () => {
      const again = await job().catch((error: unknown) => {
        replay.errors.push(error);
        return null;
      });
      if (again) schedule(again.againAt, job);
    });

  const real = { now: Date.now, fetch: globalThis.fetch };
  Date.now = () => now;
  globalThis.fetch = fetchFrom(replay);
  try {
    const masters = options.mayCallMaster ? [new URL(MASTER_URL)] : [];
    const app = await options.start({ masters, schedule });
    for (const [index, webhook] of [...webhooksOf(world).entries()].reverse()) {
      agenda.add(webhook.at, () => {
        const { comment } = webhook;
        if (comment && !replay.heardAt.has(comment)) replay.heardAt.set(comment, now);
        return app.receive(webhook, `delivery-${index}`);
      });
    }
    for (const { at, task } of agenda.until(world.end)) {
      now = at;
      const known = replay.writings.length;
      await task();
      for (const writing of replay.writings.slice(known)) await options.onWriting?.(writing, app);
    }
    await app.close();
    return replay;
  } finally {
    Date.now = real.now;
    globalThis.fetch = real.fetch;
  }
}

/** No request leaves the process. */
function fetchFrom({ world, writings, requests, errors }: Replay): typeof fetch {
  const github = gitHubOf(world, writings);
  const buildbot = buildbotOf(world);
  return async (input, init = {}) => {
    const url = new URL(input instanceof Request ? input.url : input);
    try {
      if (url.origin === API_URL) {
        requests.github++;
        return toResponse(url, github(url, init));
      }
      if (!url.href.startsWith(MASTER_URL)) throw new Error(`The App called ${url.href}`);
      requests.buildbot++;
      return toResponse(url, buildbot(url));
    } catch (error) {
      errors.push(error);
      throw error;
    }
  };
}
