import type { Commit, OtherBuild, ShownFailure } from "../verdict/timeline.js";

/** For each failure and each end of its range. */
const BUILDERS_PER_END = 3;

/**
 * One commit can turn 200 builders red, and a timeline that listed them all would be too slow to
 * judge. They matter where they bound a failure's range. So this keeps the builds of those that
 * showed it at the oldest commits, and of those that were free of it the longest.
 *
 * `failures` are the failed build's own, or null if they are not known.
 */
export function keepTellingBuilders(
  builds: OtherBuild[],
  commits: Commit[],
  failures: ShownFailure[] | null,
): OtherBuild[] {
  const positions = new Map(commits.map(({ sha }, index) => [sha, index]));
  const positionOf = (build?: OtherBuild) => positions.get(build?.revision ?? "") ?? -1;
  const byBuilder = new Map<string | null, OtherBuild[]>();
  for (const build of builds.toSorted((a, b) => positionOf(a) - positionOf(b)))
    byBuilder.set(build.otherBuilder, [...(byBuilder.get(build.otherBuilder) ?? []), build]);

  const wanted = failures?.length ? failures : builds.flatMap((build) => build.failures ?? []);
  const telling = [...new Set(wanted.map(({ fingerprint }) => fingerprint))].flatMap((own) => {
    const onsets = [...byBuilder].flatMap(([builder, its]) => {
      const index = its.findIndex((build) => build.failures?.some((it) => it.fingerprint === own));
      if (index < 0) return [];
      const lastGood = its.slice(0, index).findLast((build) => build.failures !== null);
      return { builder, good: positionOf(lastGood), red: positionOf(its[index]) };
    });
    return [
      ...onsets.toSorted((a, b) => a.red - b.red).slice(0, BUILDERS_PER_END),
      ...onsets.toSorted((a, b) => b.good - a.good).slice(0, BUILDERS_PER_END),
    ];
  });
  const kept = new Set(telling.map(({ builder }) => builder));
  return builds.filter(({ otherBuilder }) => kept.has(otherBuilder));
}
