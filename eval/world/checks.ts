import { DAY, HOUR, MINUTE } from "./agenda.js";
import { makeFault } from "./faults.js";
import { draftChange } from "./breakages.js";
import { MIX } from "./mix.js";
import type { Random } from "./random.js";
import { runBuild } from "./run-build.js";
import type { Attempt, Build, Commit, Fault, WorkflowRun, World } from "./world.js";

/**
 * One workflow, with a job for each builder, that checks every commit of the main branch and some
 * pull requests that are still open. Those never land, so that each is judged before its merge.
 */
export function runChecks(random: Random, world: World): WorkflowRun[] {
  const { openPullsPerDay, brokenRate, rerun } = MIX.checks;
  const checked = world.commits.map((commit) => ({ commit, faults: world.faults }));
  const wait = () => Math.round(random.wait(DAY / openPullsPerDay));
  for (let at = world.start + HOUR; at < world.judgedUntil; at += wait()) {
    const base = world.commits.findLast((commit) => commit.at <= at);
    if (!base) continue;
    const { change, risk } = draftChange(random, world);
    const commit: Commit = {
      ...{ ...base, ...change, base, at },
      ...{ sha: random.hex(40), pull: 200_000 + checked.length, withheld: null },
    };
    const own = risk && random.chance(brokenRate) ? [makeFault(random, world, commit, risk)] : [];
    checked.push({ commit, faults: [...world.faults, ...own] });
  }

  let jobId = 0;
  const attempt = (commit: Commit, faults: Fault[], startedAt: number, former?: Attempt) => {
    const jobs = world.builders.map(({ workers }, index): Build => {
      const done = former?.jobs[index];
      if (done?.result === "success") return done;
      const [worker, seed] = [random.pick(workers), random.between(0, 2 ** 30)];
      const run = runBuild(faults, { worker, commit, startedAt, seed });
      return { ...run, id: ++jobId, number: jobId, changes: [commit] };
    });
    return { jobs, startedAt, finishedAt: Math.max(...jobs.map((job) => job.finishedAt)) };
  };
  return checked
    .sort((a, b) => a.commit.at - b.commit.at)
    .map(({ commit, faults }, index) => {
      const first = attempt(commit, faults, commit.at);
      const isRerun = commit.base && hasFailed(first) && random.chance(rerun);
      const pause = Math.round(random.spread([5 * MINUTE, 3 * HOUR]));
      const second = isRerun ? [attempt(commit, faults, first.finishedAt + pause, first)] : [];
      return { id: index + 1, commit, attempts: [first, ...second] };
    });
}

export function hasFailed({ jobs }: Attempt): boolean {
  return jobs.some(({ result }) => result !== "success");
}
