import type { CiProvider, Neighbours } from "../../ci/provider.js";
import { isGreen } from "../../ci/provider.js";
import { sourcesOf, type TimelineSources } from "../../ci/read-timeline.js";
import type { GitHistory } from "../../git/history.js";
import { resultsOfBuilder } from "../../store/build-results.js";
import type { Repository } from "../../store/repositories.js";
import type { BuildStatus, BuildSummary } from "../../verdict/build.js";
import { withStore } from "../intake/stored-sources.js";
import type { Archive } from "../services.js";

const BUILDS_BEFORE = 30;
const BUILDS_BEFORE_GREEN = 5;
/** A pull request's comment follows a red builder for this many builds. */
const BUILDS_AFTER = 400;

/** What it takes to follow one repository's builds. The App and `status` each make one. */
export interface Tracker extends Archive {
  repository: Repository;
  git: GitHistory | null;
  ciOf: (url: string) => CiProvider | null;
}

/** The builder's finished builds around this one that the App has heard of, by rising number. */
export function storedNeighbours({ db, repository }: Tracker, { builderUrl, number }: BuildStatus) {
  const [from, to] = [number - BUILDS_BEFORE, number + BUILDS_AFTER];
  return resultsOfBuilder(db, repository.id, builderUrl, from, to);
}

/** A watched builder's builds are stored, so the CI system is asked only when some are missing. */
export function sourcesFor(tracker: Tracker, ci: CiProvider): TimelineSources {
  const sources = withStore(tracker.db, tracker.repository.id, sourcesOf(ci, tracker.git));
  return {
    ...sources,
    listNeighbours: async (build) =>
      wholeRun(await storedNeighbours(tracker, build), build) ?? sources.listNeighbours(build),
  };
}

/** Null if a number is missing, as that build may be running, or if the list starts too late. */
function wholeRun(stored: BuildSummary[], own: BuildStatus): Neighbours | null {
  const isAfterGap = ({ number }: BuildSummary, index: number) =>
    number > (stored[index - 1]?.number ?? -1) + 1;
  const builds = stored.slice(Math.max(stored.findLastIndex(isAfterGap), 0));
  const first = builds[0]?.number ?? Infinity;
  const green = builds.findLast(
    (each) => each.number < own.number && isGreen(each) && !each.isTrial,
  );
  const needed = Math.max(
    1,
    own.number - BUILDS_BEFORE,
    (green?.number ?? 0) - BUILDS_BEFORE_GREEN,
  );
  return first <= needed ? { builds, hasOlder: first > 1 } : null;
}
