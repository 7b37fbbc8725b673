import { releaseIn, startCurrent } from "./apps.js";
import { replayWorld, type Replay } from "./replay.js";
import type { Scenario, Setup, Size } from "./scenario.js";
import { judgeReplay, type Case } from "./score.js";
import { observeWatching, type Watched } from "./watch-page.js";

/** How one App did in one world, as plain data. */
export interface Outcome extends Watched, Pick<Replay, "requests"> {
  cases: Case[];
  seconds: number;
  /** Of the whole process, which also holds the world. */
  megabytes: { before: number; peak: number };
}

/** What a process of its own is to replay. */
export interface RunOrder extends Size {
  setup: Setup;
  seed: number;
  baseline?: string;
  /** A SQLite file to use. The process then also keeps its heap small, as a server does. */
  database?: string;
}

/** `baseline` is a built checkout of release 6d15055, which then takes this checkout's place. */
export async function runScenario(scenario: Scenario, baseline?: string): Promise<Outcome> {
  const { world, isWatched } = scenario;
  const watched: Watched = { onPage: [], wronglyCleared: [], bisections: [] };
  const peakMegabytes = () => process.resourceUsage().maxRSS / 1024;
  const before = peakMegabytes();
  const startedAt = performance.now();
  const replay = baseline
    ? await replayWorld(scenario, releaseIn(baseline))
    : await replayWorld(scenario, startCurrent, isWatched ? observeWatching(world, watched) : {});
  const { errors, requests } = replay;
  if (errors.length > 0)
    throw new Error(`Seed ${world.options.seed} had ${errors.length} errors`, { cause: errors[0] });
  const seconds = (performance.now() - startedAt) / 1000;
  const megabytes = { before, peak: peakMegabytes() };
  return { ...watched, requests, seconds, megabytes, cases: judgeReplay(replay) };
}
