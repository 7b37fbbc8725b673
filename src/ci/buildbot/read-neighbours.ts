import type { Build, Commit, OtherBuild } from "../../verdict/build.js";
import { linkToBuild, type BuildLink } from "./build-link.js";
import { NotFound } from "./buildbot-error.js";
import type { Limits } from "./limits.js";
import type { MasterApi } from "./master-api.js";
import { codeOf, hasFailed, hasPassed, type BuildResource, type Step } from "./resources.js";
import { commitsUpTo, timelineOf, type Placed, type Sourced, type Timeline } from "./timeline.js";

interface Sources {
  api: MasterApi;
  limits: Limits;
  fingerprintsOf: (link: BuildLink, build: BuildResource) => Promise<string[] | null>;
}

const GREEN = [codeOf("success"), codeOf("warnings")];
const FINISHED = [...GREEN, codeOf("failure")];
/** More than one, as the first may be a rebuild of older code. */
const GREEN_BUILDS_SOUGHT = 3;

export async function readNeighbours(
  sources: Sources,
  link: BuildLink,
): Promise<Pick<Build, "before" | "after">> {
  const { api, limits } = sources;
  const reported = await api.build(link);
  const failedSteps = (await api.steps(link, reported)).filter(hasFailed);
  const [origin] = await withTriggers(api, [reported]);
  if (!origin || !reported.properties.revision || failedSteps.length === 0) {
    return { before: [], after: [] };
  }

  const nearby = { results: FINISHED, limit: limits.neighbours };
  const [lower, higher] = await Promise.all([
    api.builds(link, { ...nearby, number__lt: link.number, order: "-number" }),
    api.builds(link, { ...nearby, number__gt: link.number, order: "number" }),
  ]);
  // The master may have pruned the older ones, which can only cast doubt.
  const older = await withTriggers(api, lower).catch((error: unknown) => {
    if (error instanceof NotFound) return [];
    throw error;
  });
  const place = async (builds: BuildResource[]) =>
    timelineOf(origin, [...older, ...(await withTriggers(api, builds))]);
  let timeline = await place(higher);
  const last = higher[limits.neighbours - 1];
  if (last && !timeline.holding.some(({ build }) => hasPassed(build))) {
    timeline = await place([...higher, ...(await endOfStreak(api, link, last))]);
  }

  const commitsOf = await readCommits(sources, timeline);
  const before = await judge(sources, link, failedSteps, timeline.older);
  const after = await judge(sources, link, failedSteps, timeline.holding);
  return {
    before: before.map(({ other }) => other),
    after: after.map(({ other, placed }) => ({ ...other, commits: commitsOf(placed) })),
  };
}

/** Leaves out builds that one revision does not describe: of a patch, or of several codebases. */
async function withTriggers(api: MasterApi, builds: BuildResource[]): Promise<Sourced[]> {
  const source = async (build: BuildResource): Promise<Sourced[]> => {
    const [stamp, ...more] = await api.sourceStamps(build);
    if (!stamp || stamp.patch || more.length > 0) return [];
    const [trigger = null] = await api.changesOf(stamp);
    return [{ build, trigger }];
  };
  return (await Promise.all(builds.map(source))).flat();
}

/** The first green builds past `last`, and the red one before them: the cure lies in between. */
async function endOfStreak(api: MasterApi, link: BuildLink, last: BuildResource) {
  const past = { number__gt: last.number };
  const green = await api.builds(link, {
    ...past,
    results: GREEN,
    order: "number",
    limit: GREEN_BUILDS_SOUGHT,
  });
  if (!green[0]) return [];
  const red = { results: codeOf("failure"), number__lt: green[0].number };
  return [...(await api.builds(link, { ...past, ...red, order: "-number", limit: 1 })), ...green];
}

async function readCommits({ api, limits }: Sources, { origin, holding }: Timeline) {
  const newest = holding.at(-1)?.change;
  const range = origin && newest ? await api.changesBetween(origin, newest, limits.commits) : [];
  return ({ change }: Placed): Commit[] | null =>
    change ? origin && commitsUpTo(change, origin, range) : [];
}

async function judge(sources: Sources, link: BuildLink, failedSteps: Step[], builds: Placed[]) {
  const { api, limits, fingerprintsOf } = sources;
  const deadline = Date.now() + limits.buildMs;
  const judged: { placed: Placed; other: OtherBuild }[] = [];
  let failures = 0;
  for (const placed of builds) {
    const { build } = placed;
    const itsLink = linkToBuild(link, build.number);
    const outcome = outcomeOf(await api.steps(itsLink, build), failedSteps);
    if (!outcome) continue;
    const isRead =
      outcome === "failed" && ++failures <= limits.fingerprinted && Date.now() < deadline;
    const fingerprints = isRead ? await fingerprintsOf(itsLink, build) : null;
    judged.push({
      placed,
      other: { number: build.number, url: itsLink.url, outcome, fingerprints },
    });
  }
  return judged;
}

/** Null for a build that skipped one of the steps and failed none: it shows nothing. */
function outcomeOf(steps: Step[], failedSteps: Step[]): OtherBuild["outcome"] | null {
  const passed = new Set(steps.filter(hasPassed).map(({ name }) => name));
  if (failedSteps.every(({ name }) => passed.has(name))) return "passed";
  return steps.some(hasFailed) ? "failed" : null;
}
