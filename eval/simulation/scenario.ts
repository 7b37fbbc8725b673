import { generateWorld } from "../world/generate.js";
import type { World, WorldOptions } from "../world/world.js";

/** A seed decides the world, its reporter, and whether the App may call its master. */
export interface Scenario {
  world: World;
  mayCallMaster: boolean;
}

const FULL_SIZE = { days: 28, commitsPerDay: 100, builders: 40 };

/** Of five seeds in a row, three are like LLVM, one has a stock reporter, and one no master. */
export function makeScenario(seed: number, size: Partial<WorldOptions> = {}): Scenario {
  const reporter = seed % 5 === 4 ? "stock" : "llvm-ci";
  const world = generateWorld({ seed, reporter, ...FULL_SIZE, ...size });
  return { world, mayCallMaster: seed % 5 !== 0 };
}

export function describeScenario({ world, mayCallMaster }: Scenario): string {
  return `${world.options.reporter}, master ${mayCallMaster ? "called" : "not called"}`;
}
