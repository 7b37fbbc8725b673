import { makeFlakySymptom, type Risk } from "./breakages.js";
import type { Builder, Worker } from "./builders.js";
import { MIX } from "./mix.js";
import { repeat, type Random } from "./random.js";
import { canShow } from "./run-build.js";
import * as symptoms from "./symptoms.js";
import { REPOSITORY, type Commit, type Fault, type Period, type World } from "./world.js";

// Which workers show a fault, and when: a bad change's, an old flake's or a worker's own.

export function makeFault(random: Random, { builders }: World, culprit: Commit, risk: Risk): Fault {
  const { kind, symptom, canShowOn, isIntermittent } = risk;
  const { shareOfBuilders, onOneWorkerOnly, intermittentChance } = MIX.breakages;
  const able = builders.filter((builder) => canShow(builder, symptom) && canShowOn(builder));
  const isChoosy = random.chance(onOneWorkerOnly);
  const workers = pickBuilders(random, able, shareOfBuilders).flatMap((builder) =>
    isChoosy ? random.pick(builder.workers) : builder.workers,
  );
  return {
    kind,
    origin: "change",
    culprit,
    mendedBy: null,
    symptom,
    workers: new Set(workers),
    chance: isIntermittent ? random.spread(intermittentChance) : 1,
    period: null,
  };
}

export function makeOldFlakes(random: Random, { project, builders }: World): Fault[] {
  return repeat(MIX.flakes.count, () => {
    const { areas } = random.weighted(project.components, ({ flakiness }) => flakiness);
    const symptom = makeFlakySymptom(random, [random.pick(random.pick(areas).tests)]);
    const able = builders.filter((builder) => canShow(builder, symptom));
    const shownOn = pickBuilders(random, able, MIX.flakes.shareOfBuilders);
    return {
      kind: "old flake",
      origin: "old flake",
      culprit: null,
      mendedBy: null,
      symptom,
      workers: new Set(shownOn.flatMap(({ workers }) => workers)),
      chance: random.spread(MIX.flakes.chance),
      period: null,
    };
  });
}

export function makeWorkerFaults(random: Random, world: World): Fault[] {
  const { meanTimeBetweenFaults, faultLasts, faultChance, kinds } = MIX.workers;
  return world.builders
    .flatMap(({ workers }) => workers)
    .flatMap((worker) =>
      makePeriods(random, world, meanTimeBetweenFaults, faultLasts).map((period): Fault => {
        const kind = random.choose(kinds);
        return {
          kind,
          origin: "worker",
          culprit: null,
          mendedBy: null,
          symptom: makeWorkerSymptom(world, worker, kind),
          workers: new Set([worker]),
          chance: random.spread(faultChance),
          period,
        };
      }),
    );
}

function makeWorkerSymptom(
  { project }: World,
  { builder }: Worker,
  kind: keyof typeof MIX.workers.kinds,
): symptoms.Symptom {
  const areasOf = (names: string[]) =>
    project.components.flatMap(({ name, areas }) => (names.includes(name) ? areas : []));
  const files = areasOf(builder.compiles).flatMap((area) => area.files);
  switch (kind) {
    case "full disk":
      return symptoms.fullDisk(files);
    case "out of memory":
      return symptoms.outOfMemory(files);
    case "network":
      return symptoms.unreachableHost("checkout", null, `https://github.com/${REPOSITORY}.git/`);
    case "hung step":
      return symptoms.hungStep(null);
    case "broken GPU":
      return symptoms.gpuError(areasOf(["offload"]).flatMap(({ tests }) => tests.slice(0, 12)));
  }
}

export function makePeriods(
  random: Random,
  { start, end }: World,
  meanGap: number,
  lasts: readonly [number, number],
): Period[] {
  const periods: Period[] = [];
  for (let from = start + random.wait(meanGap); from < end; from += random.wait(meanGap)) {
    periods.push({ from, until: from + random.spread(lasts) });
  }
  return periods;
}

/** Some share of the builders, and at least one if there is any. */
function pickBuilders(
  random: Random,
  builders: Builder[],
  shares: readonly [number, number],
): Builder[] {
  const share = random.spread(shares);
  const picked = builders.filter(() => random.chance(share));
  return picked.length > 0 || builders.length === 0 ? picked : [random.pick(builders)];
}
