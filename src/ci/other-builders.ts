import {
  boundsOfOthers,
  mayLastUntil,
  showing,
  showsFailure,
  startOf,
  type PlacedBuild,
} from "../verdict/range.js";
import type { OtherBuild, ShownFailure, Timeline } from "../verdict/timeline.js";

/** How many builders are kept for each thing that they can show. */
const BUILDERS_KEPT = 3;

/**
 * One commit can turn 200 builders red, and a timeline that listed them all would be too slow to
 * judge. So for each failure this keeps the builders that bound its range most closely at either
 * end, and those that showed it first. The range then comes out as it would with all of them.
 *
 * `failed` is the build that the timeline is about. Its failures are null if they are not known.
 */
export function keepTellingBuilders(
  timeline: Timeline,
  failed: Pick<OtherBuild, "revision" | "failures">,
): Timeline {
  const { commits, builds } = timeline;
  if (builds.every(({ otherBuilder }) => otherBuilder === null)) return timeline;
  const positions = new Map(commits.map(({ sha }, index) => [sha, index]));
  const positionOf = ({ revision }: typeof failed) => positions.get(revision) ?? -1;
  const inOrder = builds.toSorted(
    (a, b) => positionOf(a) - positionOf(b) || a.finishedAt - b.finishedAt,
  );
  const shown = failed.failures?.length
    ? failed.failures
    : builds.flatMap((it) => it.failures ?? []);

  const kept = new Set<string | null>([null]);
  for (const failure of distinct(shown)) {
    const placed = inOrder.map((build): PlacedBuild => {
      return { ...build, position: positionOf(build), shows: showing(build, failure) };
    });
    const others = placed.filter(({ otherBuilder }) => otherBuilder !== null);
    const lastGood = placed.findLast(
      ({ otherBuilder, isTrial, position, shows }) =>
        otherBuilder === null && !isTrial && shows === "absent" && position < positionOf(failed),
    );
    const since = placed.filter(
      ({ otherBuilder, position }) => otherBuilder === null && position >= positionOf(failed),
    );
    const lastRed = mayLastUntil(since, positionOf(failed));
    const bounds = boundsOfOthers(others, lastGood?.position ?? -1, lastRed);
    const isAlike = ({ failures }: OtherBuild) =>
      failures?.some(({ fingerprint }) => fingerprint === failure.fingerprint);
    const rankings = [
      bounds.toSorted((a, b) => a.end - b.end),
      bounds.toSorted((a, b) => startOf(b) - startOf(a)),
      others.filter(showsFailure),
      others.filter(isAlike),
    ];
    for (const ranking of rankings) {
      const builders = new Set(ranking.map(({ otherBuilder }) => otherBuilder));
      for (const builder of [...builders].slice(0, BUILDERS_KEPT)) kept.add(builder);
    }
  }
  return { ...timeline, builds: builds.filter(({ otherBuilder }) => kept.has(otherBuilder)) };
}

function distinct(failures: ShownFailure[]): ShownFailure[] {
  return [...new Map(failures.map((each) => [JSON.stringify(each), each])).values()];
}
