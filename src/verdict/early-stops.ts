import { areOfOneSuite, subjectsOf } from "../history/subjects.js";
import { isBuildError } from "../log/failure.js";
import { claimsAbout } from "./mends.js";
import type { PlacedBuild } from "./range.js";
import type { Observation } from "./signals/signal.js";
import type { Commit } from "./timeline.js";

/**
 * Many runners stop at their first failure, or after the suite that holds it. So a build that failed
 * only other tests has surely run this one only if some build shows those failures and this one
 * together. Short of proving a culprit, it is enough that lit runs them as one suite, or that the
 * culprit was reverted. `builds` are oldest first, and `earlier` are the commits before the one that
 * was reported.
 */
export function doubtEarlyStops(
  builds: PlacedBuild[],
  earlier: Commit[],
  { failure, report }: Observation,
): PlacedBuild[] {
  if (isBuildError(failure)) return builds;
  const red = builds.filter(({ shows }) => shows === "same");
  const beside = [report, ...red].flatMap(({ failures }) => failures ?? []);
  const failedBeside = new Set(beside.flatMap(subjectsOf));
  const mayHaveStopped = ({ shows, failures, isTrial = false }: PlacedBuild) =>
    shows === "absent" &&
    failures?.some(
      (other) =>
        (isTrial || !areOfOneSuite(other, failure)) &&
        subjectsOf(other).some((test) => !failedBeside.has(test)),
    );
  return builds.map((build) =>
    mayHaveStopped(build) && !followsRevert(build, builds, earlier)
      ? { ...build, shows: "unknown" }
      : build,
  );
}

/** The only suspect was reverted since its builder last showed the failure. A fix may not have worked. */
function followsRevert(build: PlacedBuild, builds: PlacedBuild[], earlier: Commit[]): boolean {
  if (build.isTrial || build.position >= earlier.length) return false;
  const before = builds.filter(
    ({ otherBuilder, position }) =>
      otherBuilder === build.otherBuilder && position < build.position,
  );
  const lastRed = before.findLast(({ shows }) => shows === "same")?.position;
  if (lastRed === undefined) return false;
  const passed = before.findLast(
    ({ outcome, position }) => outcome === "passed" && position < lastRed,
  );
  const start = passed?.position ?? -1;
  const firstRed = before.find(({ shows, position }) => shows === "same" && position > start);
  const suspects = earlier.slice(start + 1, (firstRed?.position ?? lastRed) + 1);
  const since = earlier.slice(lastRed + 1, build.position + 1);
  const claims = since.flatMap((commit) => claimsAbout(commit, suspects));
  return suspects.length === 1 && claims.some(({ kind }) => kind === "reverted");
}
