import type { Commit } from "../src/verdict/timeline.js";
import { triage } from "../eval/culprits/measure.js";
import { editRoutine } from "../eval/world/changes.js";
import { makeProject, pickComponent, pickRoutine } from "../eval/world/project.js";
import { Random, repeat } from "../eval/world/random.js";
import { LOGS } from "../test/support/sample-logs.js";
import { percentile, printTable, timeOnce } from "./measure.js";

const BYTES_PER_COMMIT = 50_000;
const RUNS = 5;

export function benchRanking(): void {
  const [small, large] = [measure(100), measure(1000)];
  const describe = ({ ranking, scanning }: typeof small) =>
    `${ranking.toFixed(0)} ms, beside ${scanning.toFixed(0)} ms to list the patches' words`;
  printTable("Ranking and judging a range", [
    {
      measure: "100 commits, 5 MB of patches",
      result: describe(small),
      target: "under 500 ms",
      met: small.ranking < 500,
    },
    {
      measure: "1,000 commits, 50 MB",
      result: describe(large),
      target: "linear, within a fifth",
      met: large.ranking < 12 * small.ranking,
    },
  ]);
}

/** Each run gets new objects, as what is read of a commit is cached. */
function measure(count: number) {
  const range = makeCommits(count);
  const runs = repeat(RUNS, () => {
    const commits = structuredClone(range);
    const patches = commits.flatMap(({ files }) => files.map(({ patch = "" }) => patch));
    return {
      ranking: timeOnce(() => triage(LOGS["compile error"], commits)),
      scanning: timeOnce(() => patches.map((patch) => new Set(patch.match(/\w+/g)))),
    };
  });
  const median = (key: "ranking" | "scanning") =>
    percentile(
      runs.map((run) => run[key]),
      0.5,
    );
  return { ranking: median("ranking"), scanning: median("scanning") };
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
