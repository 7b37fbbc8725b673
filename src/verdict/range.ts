import type { Fingerprinted } from "../history/fingerprint.js";
import { subjectsOf } from "../history/subjects.js";
import { isBuildError } from "../log/failure.js";
import { doubtEarlyStops } from "./early-stops.js";
import { rank, type Ranking } from "./rank.js";
import type { Accused } from "./scene.js";
import type { Observation } from "./signals/signal.js";
import type { Commit, OtherBuild, ShownFailure, Timeline } from "./timeline.js";

/** A flaky test seldom fails this many times in a row. */
export const STEADY_STREAK = 3;

/** Another build, and what it says about one failure. */
export interface PlacedBuild extends OtherBuild {
  /** The index of its revision among the timeline's commits. */
  position: number;
  /** `unknown` also covers a build that another failure may have stopped before this one. */
  shows: "same" | "absent" | "unknown";
}

/** The commits that can have caused one failure. */
export interface Range {
  /** Oldest first. */
  commits: Commit[];
  /** The position of the last of them, which is the first revision known to fail. */
  end: number;
  /** The last build without the failure. */
  lastGood: PlacedBuild | null;
  /** False when the culprit may be older than the first commit, or missing from among them. */
  isWhole: boolean;
}

/** How one failure came and went around the build that showed it. */
export interface Course extends Pick<Timeline, "commits" | "source"> {
  /** Of the reported build's revision. */
  position: number;
  /** The reported build's. */
  worker: string | null;
  /** The builder's builds of older revisions, newest first. */
  before: PlacedBuild[];
  /** Its other builds of the same and newer revisions, oldest first. */
  after: PlacedBuild[];
  /** Other builders' builds, oldest first. */
  others: PlacedBuild[];
  /** Those that show the failure. */
  elsewhere: PlacedBuild[];
  /** Their red builds that may show it, as their logs were not read. */
  unreadElsewhere: PlacedBuild[];
  /** Its other builds that show the failure with no build free of it in between, oldest first. */
  streak: PlacedBuild[];
  /** Those of them with no build in between that is unread or failed only other tests. */
  inARow: PlacedBuild[];
  /** Another builder that showed it is free of it at a revision that still fails here. */
  outlastsOthers: boolean;
  /** The builds that were run to find the culprit, on any builder. */
  trials: PlacedBuild[];
  range: Range;
  ranking: Ranking;
}

/** A race shows as one of these, so a pass says little about the code. */
export function mayBeRace(failure: Fingerprinted): boolean {
  const { kind, location } = failure;
  const isBareCrash = kind === "crash" && location === null;
  const isSteadyKind = kind === "test-mismatch" || kind === "unexpected-pass" || kind === "crash";
  return isBareCrash || !(isSteadyKind || isBuildError(failure));
}

export function traceCourse(
  timeline: Timeline,
  revision: string | null,
  observation: Observation,
): Course | null {
  const { commits, source } = timeline;
  const { failure } = observation;
  const positions = new Map(commits.map(({ sha }, index) => [sha, index]));
  const position = source === "given" ? commits.length - 1 : (positions.get(revision ?? "") ?? -1);
  if (position < 0) return null;

  const placed = timeline.builds
    .flatMap((build): PlacedBuild[] => {
      const at = positions.get(build.revision);
      if (at === undefined) return [];
      // A spread is ten times slower here, and a busy master's timeline has hundreds of builds.
      return [Object.assign({}, build, { position: at, shows: showing(build, failure) })];
    })
    .sort((a, b) => a.position - b.position || a.finishedAt - b.finishedAt);
  const builds = doubtEarlyStops(placed, commits.slice(0, position), observation);
  const trials = trialsAround(position, builds);
  const trusted = builds.filter((build) => build.position >= position || isTrusted(build, trials));
  const own = trusted.filter(({ otherBuilder }) => otherBuilder === null);
  const others = trusted.filter(({ otherBuilder }) => otherBuilder !== null);
  const before = own.filter((build) => build.position < position).reverse();
  const after = own.filter((build) => build.position >= position);

  // One pass in a search for the culprit may be chance, so only a whole bisection draws on it.
  const isBound = ({ isTrial, shows }: PlacedBuild) =>
    !isTrial || shows !== "absent" || isBuildError(failure);
  const ownBounds = boundsOf(before, position, isBound);
  const bounds = narrow(ownBounds, others.filter(isBound), mayLastUntil(after, position));
  const range = {
    ...bounds,
    commits: commits.slice((bounds.lastGood?.position ?? -1) + 1, bounds.end + 1),
    isWhole: source === "given" || (source === "git" && bounds.lastGood !== null),
  };
  const elsewhere = others.filter(showsFailure);
  const lastRed = lastRedOf(after, position);
  const isMendedThere = ({ shows, position: at, otherBuilder }: PlacedBuild) =>
    shows === "absent" &&
    at <= lastRed &&
    elsewhere.some((red) => red.otherBuilder === otherBuilder && red.position < at);
  const untilGap = (some: PlacedBuild[]) =>
    takeUntil(some, (build) => build.failures === null || showing(build, failure) === "absent");
  const course = {
    ...{ commits, source, position, before, after, others, trials, range },
    worker: observation.report.header?.worker ?? null,
    elsewhere,
    unreadElsewhere: others.filter(({ failures }) => failures === null),
    outlastsOthers: others.some(isMendedThere),
    streak: [...untilAbsent(before).reverse(), ...untilAbsent(after)].filter(showsFailure),
    inARow: [...untilGap(before).reverse(), ...untilGap(after)].filter(showsFailure),
  };
  return { ...course, ranking: rank(range.commits, observation, holdsCulprit(course, failure)) };
}

type Unranked = Omit<Course, "ranking">;

/** Builds on both sides bound a failure that follows from the code. */
function holdsCulprit(course: Unranked, failure: Fingerprinted): boolean {
  const { source, range, inARow } = course;
  if (source !== "git" || !range.lastGood) return false;
  const isSteady = inARow.length + 1 >= STEADY_STREAK && !mayBeRace(failure);
  return isBuildError(failure) || (isSteady && couldHaveShown(range.lastGood, course));
}

/** A failure may be mended and come back. The trials of those other times say nothing of this one. */
function trialsAround(position: number, builds: PlacedBuild[]): PlacedBuild[] {
  const green = builds
    .filter(({ isTrial, otherBuilder, shows }) => !isTrial && !otherBuilder && shows === "absent")
    .map((build) => build.position);
  const first = green.findLast((at) => at < position) ?? 0;
  const end = green.find((at) => at > position) ?? Infinity;
  return builds.filter((build) => build.isTrial && build.position >= first && build.position < end);
}

/**
 * Some builders check out the newest commit, whatever they are asked for. So a trial that fails says
 * nothing about an older commit until another trial on its builder has passed.
 */
function isTrusted({ isTrial, otherBuilder }: PlacedBuild, trials: PlacedBuild[]): boolean {
  return (
    !isTrial || trials.some((each) => each.otherBuilder === otherBuilder && each.shows === "absent")
  );
}

export function showsFailure({ shows }: PlacedBuild): boolean {
  return shows === "same";
}

export function hasTwoOfOneBuilder(builds: PlacedBuild[]): boolean {
  return new Set(builds.map(({ otherBuilder }) => otherBuilder)).size < builds.length;
}

/** The builds of each other builder, in the order given. */
export function byOtherBuilder(others: PlacedBuild[]): PlacedBuild[][] {
  const names = new Set(others.map(({ otherBuilder }) => otherBuilder));
  return [...names].map((name) => others.filter(({ otherBuilder }) => otherBuilder === name));
}

/** The builder's own workers that are known to have shown the failure. */
export function workersShowing(course: Unranked): Set<string> {
  const builds = [...course.streak, ...course.trials].filter(
    (build) => build.otherBuilder === null && showsFailure(build),
  );
  return new Set([course, ...builds].flatMap(({ worker }) => worker ?? []));
}

/** Some failures show on one worker only, and then another worker's pass says nothing. */
export function couldHaveShown({ worker }: PlacedBuild, course: Unranked): boolean {
  const workers = workersShowing(course);
  return workers.size > 1 || (worker !== null && workers.has(worker));
}

/** The builder's red builds next to the reported one that show the failure, or may as they are unread. */
export function possibleStreak({ before, after }: Course): PlacedBuild[] {
  return [...untilAbsent(before), ...untilAbsent(after)].filter(mayShowFailure);
}

/** The builds up to the first that is free of the failure. */
export function untilAbsent(builds: PlacedBuild[]): PlacedBuild[] {
  return takeUntil(builds, ({ shows }) => shows === "absent");
}

function takeUntil(builds: PlacedBuild[], isEnd: (build: PlacedBuild) => boolean): PlacedBuild[] {
  const end = builds.findIndex(isEnd);
  return end < 0 ? [...builds] : builds.slice(0, end);
}

export function isCommitOf(
  { number, sha }: Pick<Accused, "number" | "sha">,
  commit: Commit,
): boolean {
  return commit.sha === sha || (number !== null && commit.number === number);
}

/** The position of the change's first commit, if the reported build held it. */
export function positionOf(accused: Accused, course: Course): number | null {
  const position = course.commits.findIndex((commit) => isCommitOf(accused, commit));
  return position >= 0 && position <= course.position ? position : null;
}

/** The commits that one of two positions holds and the other lacks. */
export function commitsBetween({ commits }: Course, one: number, other: number): Commit[] {
  return commits.slice(Math.min(one, other) + 1, Math.max(one, other) + 1);
}

/** The commits from the last build that showed the failure up to one that is free of it. */
export function commitsEnding(course: Course, free: PlacedBuild): Commit[] {
  return commitsBetween(course, lastRedOf(course.after, course.position), free.position);
}

/** How far the failure of a build at `position` went on in the builds after it. */
function lastRedOf(after: PlacedBuild[], position: number): number {
  return untilAbsent(after).findLast(showsFailure)?.position ?? position;
}

/** As `lastRedOf`, with the red builds that may show it as they are unread. */
export function mayLastUntil(after: PlacedBuild[], position: number): number {
  return untilAbsent(after).findLast(mayShowFailure)?.position ?? position;
}

export function mayShowFailure(build: PlacedBuild): boolean {
  return showsFailure(build) || build.failures === null;
}

export function showing(
  { outcome, failures }: Pick<OtherBuild, "outcome" | "failures">,
  failure: ShownFailure,
): PlacedBuild["shows"] {
  if (outcome === "passed") return "absent";
  if (failures === null || failures.length === 0) return "unknown";
  const tests = failure.tests.length > 0 ? subjectsOf(failure) : [];
  const alike = failures.filter(({ fingerprint }) => fingerprint === failure.fingerprint);
  if (alike.length > 0) {
    const failedThere = new Set(alike.flatMap(subjectsOf));
    return tests.every((test) => failedThere.has(test)) ? "same" : "unknown";
  }
  // Only a build that got as far as failing other tests has surely passed this point.
  const failedOtherTests = failures.every(
    (other) => other.tests.length > 0 && !subjectsOf(other).some((test) => tests.includes(test)),
  );
  return failedOtherTests && (tests.length > 0 || isBuildError(failure)) ? "absent" : "unknown";
}

type Bounds = Pick<Range, "lastGood" | "end">;

/** Walks back from a build that shows the failure. `earlier` is newest first. */
function boundsOf(
  earlier: PlacedBuild[],
  position: number,
  isBound: (build: PlacedBuild) => boolean = () => true,
): Bounds {
  const end = untilAbsent(earlier).findLast(showsFailure)?.position ?? position;
  const lastGood = earlier.find(
    (build) => build.shows === "absent" && build.position < end && isBound(build),
  );
  return { lastGood: lastGood ?? null, end };
}

/** Each builder that shows the failure has a range of its own, and the culprit lies in all. */
function narrow(own: Bounds, others: PlacedBuild[], lastRed: number): Bounds {
  let bounds = own;
  for (const theirs of boundsOfOthers(others, startOf(own), lastRed)) {
    bounds = {
      lastGood: (startOf(theirs) > startOf(bounds) ? theirs : bounds).lastGood,
      end: Math.min(bounds.end, theirs.end),
    };
  }
  // Ranges that do not overlap belong to an intermittent failure, or to two different ones.
  return startOf(bounds) < bounds.end ? bounds : own;
}

/**
 * The range of each other builder that shows the failure after `start`. `others` are oldest first.
 * What was mended there by `lastRed`, which still fails here, had another culprit.
 */
export function boundsOfOthers(others: PlacedBuild[], start: number, lastRed = start) {
  return byOtherBuilder(others).flatMap((builds) => {
    const free = builds.findLast(
      ({ shows, position }) => shows === "absent" && position <= lastRed,
    );
    const from = Math.max(start, free?.position ?? start);
    const red = builds.find((build) => showsFailure(build) && build.position > from);
    if (!red) return [];
    const earlier = builds.slice(0, builds.indexOf(red)).reverse();
    return { otherBuilder: red.otherBuilder, ...boundsOf(earlier, red.position) };
  });
}

export function startOf({ lastGood }: Bounds): number {
  return lastGood?.position ?? -1;
}
