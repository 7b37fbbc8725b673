import type { GitCommit, GitHistory } from "../git/history.js";
import { isBuildError } from "../log/failure.js";
import type { BuildStatus, BuildStep, BuildSummary } from "../verdict/build.js";
import type { Commit, OtherBuild, ShownFailure, Timeline } from "../verdict/timeline.js";
import { CommitLine } from "./commit-line.js";
import { findNeighbours, hasPassed, type NeighbourBuild } from "./find-neighbours.js";
import { keepTellingBuilders } from "./other-builders.js";
import { hasFailed, isGreen, type CiProvider } from "./provider.js";
import * as steps from "./step-outcomes.js";

/** On each side of the failed build. */
const MOST_LOGS_READ = 5;
const MOST_COMMITS_READ = 100;
const MOST_FAILURES_SOUGHT = 20;
/** A test that fails one build in 30 fails on two of this many builders at every seventh commit. */
const CROWD_OF_BUILDERS = 20;
const READ_LOGS_FOR_MS = 60_000;

/** All that a timeline is made from. A store can stand in for any of it. */
export interface TimelineSources {
  git: GitHistory | null;
  listNeighbours: CiProvider["listNeighbours"];
  readSteps: CiProvider["readSteps"];
  readChanges: CiProvider["readChanges"];
  readFailures: (build: BuildStatus, steps: BuildStep[]) => Promise<ShownFailure[] | null>;
  /**
   * Other builders' builds of these commits that are known without a request. It may leave out the
   * builders that showed none of the failures, if any are given.
   */
  findKnownBuilds?: (revisions: string[], failures: ShownFailure[]) => Promise<KnownBuild[]>;
  /** How many builders are known to have built any of these commits. */
  countBuilders?: (revisions: string[]) => Promise<number>;
}

export interface KnownBuild {
  build: BuildSummary;
  steps: BuildStep[];
  failuresOf: (steps: BuildStep[]) => ShownFailure[] | null;
}

export interface Surroundings {
  revision: string | null;
  timeline: Timeline | null;
  /** The failed steps that cannot fail their build. They are no failures. */
  harmlessSteps: string[];
  /** Later builds can add nothing. */
  isSettled: boolean;
}

export function sourcesOf(ci: CiProvider, git: GitHistory | null): TimelineSources {
  return {
    git,
    listNeighbours: (build) => ci.listNeighbours(build),
    readSteps: (build) => ci.readSteps(build),
    readChanges: (build) => ci.readChanges(build),
    readFailures: async (build, failed) => (await ci.readLogs(build, failed)).failures,
  };
}

/**
 * Reads the commits and the other builds around a failed build. The timeline also reaches to the
 * commits in `alsoHolding`, such as that of the pull request on which the build was reported.
 */
export async function readSurroundings(
  sources: TimelineSources,
  status: BuildStatus,
  alsoHolding: string[] = [],
): Promise<Surroundings> {
  const { git } = sources;
  const neighbours = await sources.listNeighbours(status);
  const listed = neighbours.builds.find(({ url }) => url === status.url);
  const own = { revision: null, branch: null, ...listed, ...status };
  const ownSteps = await sources.readSteps(own);
  const harmlessSteps = await findHarmlessSteps(sources, own, ownSteps, neighbours.builds);
  const failed = ownSteps.filter((step) => hasFailed(step) && !harmlessSteps.includes(step.name));
  const isRunning = own.result === "running";
  if (own.revision === null) {
    return { revision: null, timeline: null, harmlessSteps, isSettled: !isRunning };
  }

  const origin = (await git?.readCommit(own.revision)) ?? null;
  const line = new CommitLine(origin && git, origin ?? unknownCommit(own.revision));
  const failures = await sources.readFailures(own, failed);
  const watched = failed.map((step) => ({
    name: step.name,
    isCompile: steps.isCompileStep(step, failures),
  }));
  const { builds, isSettled } =
    watched.length === 0
      ? { builds: [], isSettled: true }
      : await findNeighbours({
          own,
          neighbours,
          line,
          judge: async (build) => steps.judgeSteps(watched, await sources.readSteps(build)),
          needsSameWorker: !failures?.every(isBuildError),
        });

  const held = [0];
  for (const sha of alsoHolding) held.push((await line.reach(sha, ["older", "newer"])) ?? 0);
  const commits =
    git && origin
      ? await readCommits(git, line, own, builds, held)
      : await readChanges(sources, own, line.origin);
  const sought = failures && failures.length <= MOST_FAILURES_SOUGHT ? failures : [];
  const revisions = commits.map(({ sha }) => sha);
  const known = (await sources.findKnownBuilds?.(revisions, sought)) ?? [];
  const elsewhere = known.filter(({ build }) => origin && build.builderUrl !== own.builderUrl);
  const ofOwnBuilder = await describeBuilds(sources, line, own, builds);
  const all = [...ofOwnBuilder, ...describeKnown(watched, elsewhere)];
  const isCrowded = ((await sources.countBuilders?.(revisions)) ?? 0) >= CROWD_OF_BUILDERS;
  const timeline = keepTellingBuilders(
    { source: origin ? "git" : "master", commits, builds: all, ...(isCrowded && { isCrowded }) },
    { revision: line.origin.sha, failures },
  );
  return { revision: line.origin.sha, timeline, harmlessSteps, isSettled: isSettled && !isRunning };
}

/** The nearest green build on each side shows which steps may fail without harm. */
export async function findHarmlessSteps(
  sources: TimelineSources,
  own: BuildSummary,
  ownSteps: BuildStep[],
  neighbours: BuildSummary[],
): Promise<string[]> {
  const green = ownSteps.filter(hasFailed).length > 1 ? neighbours.filter(isGreen) : [];
  const nearest = [
    green.findLast(({ number }) => number < own.number),
    green.find(({ number }) => number > own.number),
  ].filter((build) => build !== undefined);
  const others = await Promise.all(
    nearest.map(async (build) => ({ build, steps: await sources.readSteps(build) })),
  );
  return steps.findHarmlessSteps({ build: own, steps: ownSteps }, others);
}

/** Files are read for the range, and for the commits up to the pass that may clear the change. */
async function readCommits(
  git: GitHistory,
  line: CommitLine,
  own: BuildSummary,
  builds: NeighbourBuild[],
  held: number[],
): Promise<Commit[]> {
  const first = Math.min(builds[0]?.position ?? 0, ...held);
  const last = Math.max(builds.at(-1)?.position ?? 0, ...held);
  const passes = builds.filter(hasPassed);
  const before = passes.findLast(({ position }) => position < 0);
  const later = passes.filter(({ position }) => position >= 0);
  const after = later.find(({ build }) => build.worker === own.worker) ?? later[0];
  const from = Math.max((before?.position ?? first) + 1, 1 - MOST_COMMITS_READ);
  const wanted = line.slice(Math.min(from, 0), Math.min(after?.position ?? 0, MOST_COMMITS_READ));

  const commits: Commit[] = [];
  for (const listed of line.slice(first, last)) {
    const isWanted = wanted.includes(listed) && listed !== line.origin;
    const read = isWanted ? await git.readCommit(listed.sha) : null;
    const { parent, ...commit } = read ?? listed;
    commits.push(commit);
  }
  return commits;
}

async function readChanges(
  sources: TimelineSources,
  own: BuildSummary,
  built: GitCommit,
): Promise<Commit[]> {
  const changes = await sources.readChanges(own);
  const { parent, ...commit } = built;
  const end = changes.findIndex(({ sha }) => sha === commit.sha);
  return end < 0 ? [commit] : changes.slice(0, end + 1);
}

function unknownCommit(sha: string): GitCommit {
  const unknown = { author: null, number: null, url: null, parent: null, committedAt: null };
  return { sha, message: "", files: [], filesComplete: false, ...unknown };
}

/** Logs are read for the nearest red builds, and for those at the ends of a red streak. */
async function describeBuilds(
  sources: TimelineSources,
  line: CommitLine,
  own: BuildSummary,
  builds: NeighbourBuild[],
) {
  const red = builds.filter(({ failedSteps }) => failedSteps.length > 0);
  const isBesidePass = (each: NeighbourBuild) =>
    [-1, 1].some((side) => builds[builds.indexOf(each) + side]?.outcome === "passed");
  const wanted = new Set([
    ...red
      .filter(({ position }) => position < 0)
      .slice(-MOST_LOGS_READ)
      .reverse(),
    ...red.filter(({ position }) => position >= 0).slice(0, MOST_LOGS_READ),
    ...red.filter(isBesidePass).slice(0, MOST_LOGS_READ),
  ]);
  const deadline = Date.now() + READ_LOGS_FOR_MS;
  const read = new Map<NeighbourBuild, ShownFailure[] | null>();
  for (const each of wanted) {
    if (Date.now() > deadline) break;
    read.set(each, await sources.readFailures(each.build, each.failedSteps));
  }
  const all = [{ build: own, position: 0 }, ...builds];
  const wentBack = ({ build, position }: NeighbourBuild) =>
    all.some((other) => other.build.number < build.number && other.position > position);
  return builds.map((each) => ({
    ...toOtherBuild({ ...each.build, revision: line.at(each.position).sha }, each, read.get(each)),
    ...(wentBack(each) && { isTrial: true }),
  }));
}

/** How one finished build fared in the steps that failed another. */
export async function readTrial(ci: CiProvider, own: BuildStatus, build: BuildSummary) {
  const [ownSteps, itsSteps] = [await ci.readSteps(own), await ci.readSteps(build)];
  const harmless = steps.findHarmlessSteps({ build: own, steps: ownSteps }, [
    { build, steps: itsSteps },
  ]);
  const failed = ownSteps.filter((step) => hasFailed(step) && !harmless.includes(step.name));
  const { failures } = await ci.readLogs(own, failed);
  const watched = failed.map((step) => ({
    name: step.name,
    isCompile: steps.isCompileStep(step, failures),
  }));
  const judged = steps.judgeSteps(watched, itsSteps) ?? { outcome: "failed", failedSteps: [] };
  const shown = judged.failedSteps.length > 0 ? await ci.readLogs(build, judged.failedSteps) : null;
  return toOtherBuild(build, judged, shown?.failures);
}

function describeKnown(watched: steps.WatchedStep[], known: KnownBuild[]): OtherBuild[] {
  return known.flatMap(({ build, steps: itsSteps, failuresOf }) => {
    const judged = steps.judgeSteps(watched, itsSteps);
    if (!judged) return [];
    const other = toOtherBuild(build, judged, failuresOf(judged.failedSteps));
    return { ...other, otherBuilder: build.builder ?? build.builderUrl };
  });
}

function toOtherBuild(
  { number, url, worker, revision, finishedAt, result }: BuildSummary,
  { outcome, failedSteps }: steps.StepsOutcome,
  failures: ShownFailure[] | null = null,
): OtherBuild {
  // A step that only warned may show no test by name, and then what failed in it is not known.
  const isShown = failedSteps.every(hasFailed) || failures?.some(({ tests }) => tests.length > 0);
  return {
    ...{ number, url, worker, outcome, otherBuilder: null },
    ...(outcome === "passed" && hasFailed({ result }) && { failedOtherStep: true }),
    revision: revision ?? "",
    finishedAt: finishedAt ?? 0,
    failures: outcome === "passed" ? [] : isShown && failures?.length ? failures : null,
  };
}
