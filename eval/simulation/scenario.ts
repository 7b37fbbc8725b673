import { generateWorld } from "../world/generate.js";
import { MASTER_URL, type World, type WorldOptions } from "../world/world.js";

/** A world, and how the App is set up in it. */
export interface Scenario {
  name: string;
  world: World;
  env: Record<string, string | undefined>;
  /** The text of the repository's config file. */
  config: string | null;
  isWatched: boolean;
}

export const SETUPS = ["comments", "watching", "bisecting", "premerge"] as const;
export type Setup = (typeof SETUPS)[number];

export type Size = Partial<Pick<WorldOptions, "days" | "daysAfter" | "builders">>;

const LLVM = { commitsPerDay: 100, reporter: "llvm-ci" } as const;

export function makeScenario(setup: Setup, seed: number, size: Size = {}): Scenario {
  const worldOf = (options: Required<Size> & Partial<WorldOptions>) =>
    generateWorld({ seed, ...LLVM, ...options, ...size, days: size.days ?? options.days });
  switch (setup) {
    case "comments": {
      // Of five seeds in a row, three are like LLVM, one has a stock reporter, and one no master.
      const reporter = seed % 5 === 4 ? "stock" : "llvm-ci";
      const mayCallMaster = seed % 5 !== 0;
      return {
        name: `${reporter}, master ${mayCallMaster ? "called" : "not called"}`,
        world: worldOf({ days: 28, daysAfter: 2, builders: 40, reporter }),
        env: { BUILDBOT_URLS: mayCallMaster ? MASTER_URL : undefined },
        ...{ config: null, isWatched: false },
      };
    }
    case "watching":
      return {
        name: "master watched",
        world: worldOf({ days: 10, daysAfter: 0.5, builders: 200 }),
        env: { BUILDBOT_WATCH: MASTER_URL },
        ...{ config: null, isWatched: true },
      };
    case "bisecting":
      return {
        name: "master watched, automatic bisection",
        world: worldOf({ days: 11, daysAfter: 1, builders: 20 }),
        env: { BUILDBOT_WATCH: MASTER_URL, BUILDBOT_CONTROL: MASTER_URL },
        ...{ config: "autoBisect: true\n", isWatched: true },
      };
    case "premerge":
      return {
        name: "GitHub Actions, open pull requests",
        world: worldOf({ days: 14, daysAfter: 0.5, builders: 8, reporter: "actions" }),
        ...{ env: {}, config: "actions: true\n", isWatched: false },
      };
  }
}
