import type { Breakage } from "../../src/decide/breakage.js";
import { trialsOf, type Experiment } from "../../src/verdict/experiment.js";
import { MINUTE } from "../world/agenda.js";
import { faultsOf, findBuild, urlOf, type Fault, type World } from "../world/world.js";
import type { CurrentApp } from "./apps.js";
import type { Observer } from "./replay.js";
import { firstSightings } from "./score.js";

/** What the App made of a watched master, beside its comments. */
export interface Watched {
  /** For each fault that a change brought in: was it on the page soon after its first red build? */
  onPage: boolean[];
  /** The pages that ever cleared a culprit of its own failure, as the commit and the build. */
  wronglyCleared: string[];
  bisections: Bisection[];
}

export interface Bisection {
  /** How many commits lie between the builder's last build without the fault and its first with it. */
  suspects: number;
  builds: number;
  outcome: "right" | "wrong" | "none";
}

const TIME_TO_SHOW = 2 * MINUTE;
const TIME_BETWEEN_LOOKS = 10 * MINUTE;

/** Reads "red now" as a person would, and fills in `watched`. */
export function observeWatching(world: World, watched: Watched): Observer<CurrentApp> {
  const look = async (app: CurrentApp) => {
    const breakages = await app.breakages();
    const cleared = breakages.flatMap((breakage) => clearedCulprit(world, breakage) ?? []);
    watched.wronglyCleared = [...new Set([...watched.wronglyCleared, ...cleared])];
    return breakages;
  };
  return {
    onStart(app, schedule) {
      schedule(world.start, async () => {
        await look(app);
        return { againAt: Date.now() + TIME_BETWEEN_LOOKS };
      });
      for (const { build, culprit } of firstSightings(world)) {
        if (culprit.at >= world.judgedUntil) continue;
        schedule(build.finishedAt + TIME_TO_SHOW, async () => {
          const streaks = (await look(app)).flatMap((breakage) => breakage.streaks);
          watched.onPage.push(streaks.some(({ first }) => first.url === urlOf(build)));
          return null;
        });
      }
    },
    async onEnd(app) {
      const ended = (await app.experiments()).filter(({ ending }) => ending !== null);
      watched.bisections = ended.map((experiment) => judgeBisection(world, experiment));
    },
  };
}

function clearedCulprit(world: World, { buildUrl, failure, suspects }: Breakage): string | null {
  const isOfFailure = ({ symptom: { tests } }: Fault) =>
    tests.length + failure.tests.length === 0 ||
    tests.some(({ name }) => failure.tests.includes(name));
  // A harmless error line may stand beside the culprit's failure, and is a breakage of its own.
  const faults = failure.workerFault ? [] : faultsAt(world, buildUrl).filter(isOfFailure);
  const cleared = suspects.find(
    ({ sha, blame }) =>
      blame === "not-this-change" && faults.some(({ culprit }) => culprit?.sha === sha),
  );
  return cleared ? `${world.options.seed}:${cleared.number ?? cleared.sha} in ${buildUrl}` : null;
}

function judgeBisection(world: World, experiment: Experiment): Bisection {
  const { build, ending } = experiment;
  const faults = faultsAt(world, build.url);
  const found = ending?.type === "proven" ? ending.sha : null;
  const fault = faults.find(({ culprit }) => culprit?.sha === found);
  const { builder } = findBuild(world, build.url)?.worker ?? {};
  const built = world.builds
    .filter(({ worker, isForced }) => worker.builder === builder && !isForced)
    .map(({ commit }) => commit.index);
  const at = fault?.culprit?.index ?? NaN;
  const [good, bad] = [built.findLast((index) => index < at), built.find((index) => index >= at)];
  return {
    suspects: (bad ?? 0) - (good ?? 0),
    builds: trialsOf(experiment).length,
    outcome: found === null ? "none" : fault ? "right" : "wrong",
  };
}

function faultsAt(world: World, url: string): Fault[] {
  const build = findBuild(world, url);
  return build ? faultsOf(build) : [];
}
