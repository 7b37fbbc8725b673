import type { TimelineSources } from "../../ci/read-timeline.js";
import type { GitHistory } from "../../git/history.js";
import * as results from "../../store/build-results.js";
import { findCommits, isFetched, saveCommits, walkCommits } from "../../store/commits.js";
import type { Database } from "../../store/tables.js";

/** Puts the store in front of a timeline's sources, so that each fact is fetched only once. */
export function withStore(
  db: Database,
  repositoryId: number,
  sources: TimelineSources,
): TimelineSources {
  return {
    git: sources.git && storedHistory(db, repositoryId, sources.git),
    readChanges: sources.readChanges,

    async listNeighbours(build) {
      const neighbours = await sources.listNeighbours(build);
      await results.saveResults(db, repositoryId, neighbours.builds);
      return neighbours;
    },

    async readSteps(build) {
      const known = await results.findResult(db, repositoryId, build.url);
      if (known?.steps) return known.steps;
      const steps = await sources.readSteps(build);
      if (build.result !== "running") await results.saveSteps(db, repositoryId, build.url, steps);
      return steps;
    },

    async readFailures(build, steps) {
      const known = (await results.findResult(db, repositoryId, build.url))?.failures;
      const key = results.keyOfSteps(steps);
      if (known?.[key]) return known[key];
      const failures = await sources.readFailures(build, steps);
      if (failures && build.result !== "running") {
        await results.saveFailures(db, repositoryId, build.url, { ...known, [key]: failures });
      }
      return failures;
    },

    countBuilders: (revisions) => results.countBuilders(db, repositoryId, revisions),

    async findKnownBuilds(revisions, shown) {
      const known = await results.findResultsWithSteps(db, repositoryId, revisions, shown);
      return known.map(({ build, steps, failures }) => ({
        build,
        steps: steps ?? [],
        failuresOf: (failed) => failures[results.keyOfSteps(failed)] ?? null,
      }));
    },
  };
}

export function storedHistory(db: Database, repositoryId: number, git: GitHistory): GitHistory {
  return {
    async listCommits(base, head) {
      const known = await walkCommits(db, repositoryId, base, head);
      if (known[0]?.sha === base) return known;
      const missing = await git.listCommits(base, known[0]?.sha ?? head);
      if (!missing) return null;
      await saveCommits(db, repositoryId, missing);
      return [...missing, ...known.slice(1)];
    },

    async readCommit(revision) {
      const [known] = await findCommits(db, repositoryId, [revision]);
      if (known && isFetched(known)) return known;
      const commit = await git.readCommit(revision);
      if (commit) await saveCommits(db, repositoryId, [commit]);
      return commit;
    },
  };
}
