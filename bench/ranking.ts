import type { Commit } from "../src/verdict/timeline.js";
import { triage } from "../eval/culprits/measure.js";
import { editRoutine } from "../eval/world/changes.js";
import { makeProject, pickComponent, pickRoutine } from "../eval/world/project.js";
import { Random, repeat } from "../eval/world/random.js";
import { LOGS } from "../test/support/sample-logs.js";
import { median, printTable, timeOnce } from "./measure.js";

const BYTES_PER_COMMIT = 50_000;
const RUNS = 5;

export function benchRanking(): void {
  const commits = makeCommits(1000);
  const tenths = repeat(10, (index) => commits.slice(100 * index, 100 * (index + 1)));
  const small = repeat(RUNS, () => timeRanking(tenths.slice(0, 1)));
  // These two take turns and leave as much garbage, so that a busy machine slows them alike.
  const pairs = repeat(RUNS, () => ({ split: timeRanking(tenths), whole: timeRanking([commits]) }));
  const growth = median(pairs.map(({ split, whole }) => whole.ranking / split.ranking));
  printTable("Ranking and judging a range", [
    {
      measure: "100 commits, 5 MB of patches",
      result: describe(small),
      target: "under 500 ms",
      met: median(small.map(({ ranking }) => ranking)) < 500,
    },
    { measure: "1,000 commits, 50 MB", result: describe(pairs.map(({ whole }) => whole)) },
    {
      measure: "The same, beside ten ranges of 100",
      result: `${growth.toFixed(2)} times as long`,
      target: "linear, within a fifth",
      met: growth < 1.2,
    },
  ]);
}

function describe(runs: ReturnType<typeof timeRanking>[]): string {
  const ranking = median(runs.map((run) => run.ranking));
  const scanning = median(runs.map((run) => run.scanning));
  return `${ranking.toFixed(0)} ms, beside ${scanning.toFixed(0)} ms to list the patches' words`;
}

/** Each run gets new objects, as what is read of a commit is cached. */
function timeRanking(given: Commit[][]) {
  const ranges = structuredClone(given);
  const patches = ranges.flat().flatMap(({ files }) => files.map(({ patch = "" }) => patch));
  return {
    ranking: timeOnce(() => ranges.map((commits) => triage(LOGS["compile error"], commits))),
    scanning: timeOnce(() => patches.map((patch) => new Set(patch.match(/\w+/g)))),
  };
}

function makeCommits(count: number): Commit[] {
  const random = new Random(1);
  const project = makeProject(random);
  return repeat(count, (index) => {
    const patches = new Map<string, string[]>();
    const area = random.pick(pickComponent(random, project).areas);
    for (let size = 0; size < BYTES_PER_COMMIT;) {
      const { path, patch } = editRoutine(random, pickRoutine(random, area));
      patches.set(path, [...(patches.get(path) ?? []), patch]);
      size += patch.length;
    }
    return {
      ...{ sha: random.hex(40), message: `Change ${index}`, author: null, number: index + 1 },
      ...{ committedAt: null, url: null, filesComplete: true },
      files: [...patches].map(([path, hunks]) => ({ path, patch: hunks.join("\n") })),
    };
  });
}
