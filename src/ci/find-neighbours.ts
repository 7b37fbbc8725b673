import type { BuildSummary } from "../verdict/build.js";
import type { CommitLine, Direction } from "./commit-line.js";
import { hasFailed, type Neighbours } from "./provider.js";
import type { StepsOutcome } from "./step-outcomes.js";

/** This many passes in a row end a red streak. A failure that comes and goes is back by then. */
const PASSES_TO_SETTLE = 3;
/** A red build this far before the last pass is listed too, as the failure may come and go. */
const BUILDS_BEFORE_PASS = 5;

type Candidate = BuildSummary & { revision: string };

export interface NeighbourBuild extends StepsOutcome {
  build: BuildSummary;
  /** How many commits after the failed build's it is. */
  position: number;
}

export interface NeighbourSearch {
  own: BuildSummary;
  neighbours: Neighbours;
  line: CommitLine;
  /** Costs a request the first time that it is asked about a build. */
  judge: (build: BuildSummary) => Promise<StepsOutcome | null>;
  /** The failure may depend on the worker, so only that worker's pass settles it. */
  needsSameWorker: boolean;
}

/**
 * The builder's builds from its last pass to the end of the red streak, in the order of their
 * commits. Numbers only say where to look first: builds start out of order, and old revisions are
 * built again.
 */
export async function findNeighbours(search: NeighbourSearch) {
  const { own, neighbours, line, judge } = search;
  const candidates = neighbours.builds.filter((build) => isCandidate(build, own));
  const finished = candidates.filter(({ result }) => result !== "running");
  const placed = new Map<BuildSummary, NeighbourBuild>();
  const listed = () => [...placed.values()].sort(byCommit);
  const hasPassedBefore = () => listed().some((each) => each.position < 0 && hasPassed(each));
  const place = async (build: Candidate, directions: Direction[]) => {
    const position = await line.reach(build.revision, directions);
    if (position === null || isImpossible(search, build, position)) return;
    const outcome = await judge(build);
    if (outcome) placed.set(build, { build, position, ...outcome });
  };

  const earlier = finished.filter(({ number }) => number < own.number).reverse();
  for (const [index, build] of earlier.entries()) {
    if (hasPassedBefore()) {
      const rest = earlier.slice(index, index + BUILDS_BEFORE_PASS);
      for (const each of rest.slice(0, rest.findIndex(hasFailed) + 1)) await place(each, ["older"]);
      break;
    }
    await place(build, ["older", "newer"]);
  }
  for (const build of finished.filter(({ number }) => number > own.number)) {
    if (isSettled(search, listed())) break;
    await place(build, hasPassedBefore() ? ["newer"] : ["newer", "older"]);
  }
  // Whatever its number, no build of these commits may be left out.
  for (const build of finished) await place(build, []);

  const running = candidates.filter(({ result }) => result === "running");
  const builds = dropBeyondGaps(search, listed(), running);
  const isWaiting = running.some(({ revision }) => line.positionOf(revision) !== null);
  return { builds, isSettled: !isWaiting && isSettled(search, builds) };
}

export function hasPassed({ outcome }: StepsOutcome): boolean {
  return outcome === "passed";
}

function isCandidate(build: BuildSummary, own: BuildSummary): build is Candidate {
  if (build.url === own.url || build.revision === null) return false;
  const isOtherBranch = build.branch !== null && own.branch !== null && build.branch !== own.branch;
  return !isOtherBranch || build.revision === own.revision;
}

function byCommit(a: NeighbourBuild, b: NeighbourBuild): number {
  return a.position - b.position || a.build.number - b.build.number;
}

/** A build cannot hold a commit that was made after it ended, unless a clock is wrong. */
function isImpossible({ own, line }: NeighbourSearch, build: BuildSummary, position: number) {
  const endedBeforeCommit = ({ finishedAt }: BuildSummary) =>
    (finishedAt ?? Infinity) < (line.origin.committedAt ?? -Infinity);
  const isClockWrong = endedBeforeCommit(own);
  return position >= 0 && !isClockWrong && endedBeforeCommit(build);
}

function isSettled({ own, needsSameWorker }: NeighbourSearch, builds: NeighbourBuild[]): boolean {
  const later = builds.filter(({ position }) => position >= 0);
  const last = later.slice(-PASSES_TO_SETTLE);
  if (last.length < PASSES_TO_SETTLE || !last.every(hasPassed)) return false;
  return (
    !needsSameWorker || later.some((each) => hasPassed(each) && each.build.worker === own.worker)
  );
}

/** Leaves out the earlier builds that an unknown result separates from the failed one. */
function dropBeyondGaps(
  { neighbours, line }: NeighbourSearch,
  builds: NeighbourBuild[],
  running: Candidate[],
): NeighbourBuild[] {
  // A rebuild may be of a commit whose neighbours are too old to be listed.
  const oldest = line.positionOf(neighbours.builds.find((each) => each.revision)?.revision ?? "");
  const start = neighbours.hasOlder ? Math.min(oldest ?? -Infinity, 0) : -Infinity;
  // A running build may yet pass, and then an older failure is not this one.
  const gaps = running.flatMap(({ revision }) => line.positionOf(revision) ?? []);
  const gap = Math.max(...gaps.filter((position) => position < 0));
  const nearestBeyond = builds.findLast(({ position }) => position <= gap);
  const end = nearestBeyond && !hasPassed(nearestBeyond) ? gap + 1 : -Infinity;
  return builds.filter(({ position }) => position >= Math.max(start, end));
}
