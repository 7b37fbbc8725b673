import { Agenda, HOUR } from "../world/agenda.js";
import { MASTER_URL, findBuild, type Build, type Commit, type World } from "../world/world.js";
import { logHostOf, LOGS_URL } from "./actions.js";
import { buildbotOf } from "./buildbot.js";
import { API_URL, gitHubOf, webhooksOf, type Webhook, type Writing } from "./github.js";
import { toResponse } from "./http.js";
import type { Scenario } from "./scenario.js";

/** The App with its queue taken out, so that days pass without waiting. */
export interface App {
  receive(webhook: Webhook, delivery: string): Promise<unknown>;
  /** The failed builds that a pull request's comment is about. */
  buildsOn?(pull: number): Promise<string[]>;
  close(): Promise<unknown>;
}

export interface Surroundings {
  env: Scenario["env"];
  /** Runs a job at a simulated time, and again at the time that it gives. */
  schedule(at: number, job: () => Promise<{ againAt: number } | null>): void;
}

/** All that the App did in one world. */
export interface Replay {
  scenario: Scenario;
  world: World;
  writings: Writing[];
  /** When the App heard of a failed build on a pull request, or put it there itself. */
  heard: { commit: Commit; build: Build; at: number }[];
  requests: { github: number; buildbot: number; githubByHour: number[] };
  /** Jobs that threw, and requests that the stand-ins do not know. A sound run has none. */
  errors: unknown[];
}

/** The clock stands still while these look at the App. */
export interface Observer<Started extends App> {
  onStart?(app: Started, schedule: Surroundings["schedule"]): void;
  /** Called after each job that wrote to GitHub. */
  onWriting?(writing: Writing, app: Started): Promise<void>;
  onEnd?(app: Started): Promise<void>;
}

/**
 * Sends a world's webhooks to the App and runs its jobs, each at its own time. It takes over
 * `Date.now` and `fetch` while it runs, so one process replays one world at a time.
 */
export async function replayWorld<Started extends App>(
  scenario: Scenario,
  start: (surroundings: Surroundings) => Promise<Started>,
  observer: Observer<Started> = {},
): Promise<Replay> {
  const { world, env } = scenario;
  const requests = { github: 0, buildbot: 0, githubByHour: [] };
  const replay: Replay = { scenario, world, writings: [], heard: [], requests, errors: [] };
  const hear = (commit: Commit, build: Build | null | undefined) => {
    if (build && !replay.heard.some((each) => each.commit === commit && each.build === build))
      replay.heard.push({ commit, build, at: now });
  };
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
    const app = await start({ env, schedule });
    observer.onStart?.(app, schedule);
    for (const [index, webhook] of [...webhooksOf(world).entries()].reverse()) {
      agenda.add(webhook.at, () => {
        for (const build of webhook.builds) hear(build.commit, build);
        return app.receive(webhook, `delivery-${index}`);
      });
    }
    for (const { at, task } of agenda.until(world.end)) {
      now = at;
      const known = replay.writings.length;
      await task();
      for (const writing of replay.writings.slice(known)) {
        const { commit } = writing;
        const urls = scenario.isWatched ? await app.buildsOn?.(commit.pull ?? 0) : [];
        for (const url of urls ?? []) hear(commit, findBuild(world, url));
        await observer.onWriting?.(writing, app);
      }
    }
    await observer.onEnd?.(app);
    await app.close();
    return replay;
  } finally {
    Date.now = real.now;
    globalThis.fetch = real.fetch;
  }
}

/** No request leaves the process. */
function fetchFrom({ scenario, world, writings, requests, errors }: Replay): typeof fetch {
  const github = gitHubOf(world, writings, scenario.config);
  const buildbot = buildbotOf(world);
  const logHost = logHostOf(world);
  return async (input, init = {}) => {
    const url = new URL(input instanceof Request ? input.url : input);
    try {
      if (url.origin === API_URL) {
        const hour = Math.floor((Date.now() - world.start) / HOUR);
        requests.github++;
        requests.githubByHour[hour] = (requests.githubByHour[hour] ?? 0) + 1;
        return toResponse(url, github(url, init));
      }
      if (url.origin === LOGS_URL) return logHost(url);
      if (!url.href.startsWith(MASTER_URL)) throw new Error(`The App called ${url.href}`);
      requests.buildbot++;
      return toResponse(url, buildbot(url, init));
    } catch (error) {
      errors.push(error);
      throw error;
    }
  };
}
