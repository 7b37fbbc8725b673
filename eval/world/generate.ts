import { Agenda, DAY, HOUR, SECOND } from "./agenda.js";
import { makeFault, makeOldFlakes, makePeriods, makeWorkerFaults } from "./faults.js";
import { draftChange } from "./breakages.js";
import { makeBuilders, type Builder, type Worker } from "./builders.js";
import { runChecks } from "./checks.js";
import { writeComments } from "./comments.js";
import { chooseMend, writeMend, writeReland, writeRevert, writeTestUpdate } from "./mends.js";
import { MIX } from "./mix.js";
import { makeProject } from "./project.js";
import { itemAt, Random } from "./random.js";
import { runBuild } from "./run-build.js";
import {
  faultsOf,
  type Change,
  type Commit,
  type Fault,
  type World,
  type WorldOptions,
} from "./world.js";

/** A Monday. */
const START = Date.UTC(2026, 0, 5);

export function generateWorld(options: WorldOptions): World {
  return new History(options).unfold();
}

/** Plays out commits, builds and mends in order of time, as each depends on what came before. */
class History {
  readonly #random: Random;
  readonly #world: World;
  readonly #agenda = new Agenda<() => void>();
  readonly #queues = new Map<Builder, { waiting: Commit[]; idle: Worker[]; started: number }>();
  /** How many more builds must show a fault before somebody sets out to mend it. */
  readonly #patience = new Map<Fault, number>();
  readonly #pulls = new Set<number>();
  #now = START;

  constructor(options: WorldOptions) {
    const random = (this.#random = new Random(options.seed));
    const project = makeProject(random);
    const builders = makeBuilders(random, project, options.builders);
    const judgedUntil = START + options.days * DAY;
    const end = judgedUntil + options.daysAfter * DAY;
    const events = { commits: [], faults: [], builds: [], comments: [], runs: [], outages: [] };
    this.#world = { options, start: START, end, judgedUntil, project, builders, ...events };
    for (const builder of builders)
      this.#queues.set(builder, { waiting: [], idle: [...builder.workers], started: 0 });
  }

  unfold(): World {
    const [random, world] = [this.#random, this.#world];
    const flakes = makeOldFlakes(random, world);
    world.faults.push(...flakes, ...makeWorkerFaults(random, world));
    for (const flake of flakes.filter(() => random.chance(MIX.flakes.fixed))) {
      this.#after(random.next() * 28 * DAY, () => {
        flake.mendedBy = this.#land(writeTestUpdate(random, flake));
      });
    }
    this.#awaitChange();
    for (const { at, task } of this.#agenda.until(world.end)) {
      this.#now = at;
      task();
    }
    const { meanTimeBetweenOutages, outageLasts } = MIX.master;
    world.outages = makePeriods(random, world, meanTimeBetweenOutages, outageLasts);
    if (world.options.reporter === "actions") world.runs = runChecks(random, world);
    else world.comments = writeComments(random, world);
    return world;
  }

  #after(delay: number, task: () => void): void {
    this.#agenda.add(this.#now + Math.ceil(delay / SECOND) * SECOND, task);
  }

  /** Commits come three times as fast by day as by night, and slowly at the weekend. */
  #awaitChange(): void {
    const random = this.#random;
    const elapsed = this.#now - START;
    const byHour = 1 + Math.sin((2 * Math.PI * elapsed) / DAY) / 2;
    const byDay = Math.floor(elapsed / DAY) % 7 < 5 ? 1.2 : 0.5;
    // Reverts, fixes and relands make up the other tenth.
    const perDay = 0.9 * this.#world.options.commitsPerDay * byHour * byDay;
    this.#after(random.wait(DAY / perDay), () => {
      const { change, risk } = draftChange(random, this.#world);
      const commit = this.#land(change);
      if (risk && random.chance(MIX.breakages.rate))
        this.#world.faults.push(makeFault(random, this.#world, commit, risk));
      else if (random.chance(MIX.commits.revertedAnyway))
        this.#after(random.spread([HOUR, 3 * DAY]), () => this.#land(writeRevert(random, commit)));
      this.#awaitChange();
    });
  }

  #land(change: Change): Commit {
    const [random, { commits }] = [this.#random, this.#world];
    const { lacksPatch, lacksDiff, pushedDirectly } = MIX.commits;
    const commit: Commit = {
      ...change,
      index: commits.length,
      sha: random.hex(40),
      at: this.#now,
      author: `developer-${Math.floor(random.spread([1, 300]))}`,
      pull: random.chance(pushedDirectly) ? null : this.#numberPull(),
      directories: [...new Set(change.edits.map(({ path }) => itemAt(path.split("/"), 0)))],
      withheld: random.chance(lacksPatch) ? "patch" : random.chance(lacksDiff) ? "diff" : null,
    };
    commits.push(commit);
    for (const [builder, { waiting }] of this.#queues) {
      if (!commit.directories.some((name) => builder.watches.includes(name))) continue;
      waiting.push(commit);
      this.#after(10 * SECOND, () => this.#startBuild(builder));
    }
    return commit;
  }

  /** Pull requests are not merged in the order of their numbers. */
  #numberPull(): number {
    let number = 100_000 + 2 * this.#world.commits.length - this.#random.between(0, 400);
    while (this.#pulls.has(number)) number++;
    this.#pulls.add(number);
    return number;
  }

  #startBuild(builder: Builder): void {
    const { builds, faults } = this.#world;
    const queue = this.#queues.get(builder);
    const worker = queue?.waiting.length ? queue.idle.shift() : undefined;
    if (!queue || !worker) return;
    const changes = queue.waiting.splice(0, builder.batches ? Infinity : 1);
    const seed = this.#random.between(0, 2 ** 30);
    const run = runBuild(faults, {
      worker,
      commit: itemAt(changes, -1),
      startedAt: this.#now,
      seed,
    });
    builds.push(Object.assign(run, { id: builds.length + 1, number: ++queue.started, changes }));
    this.#after(run.finishedAt - this.#now, () => {
      queue.idle.push(worker);
      if (run.result === "retry") queue.waiting.unshift(...changes);
      for (const fault of faultsOf(run)) this.#notice(fault);
      this.#startBuild(builder);
    });
  }

  #notice(fault: Fault): void {
    const { culprit } = fault;
    if (!culprit) return;
    const [random, mix] = [this.#random, MIX.mends];
    const patience =
      this.#patience.get(fault) ??
      (fault.chance < 1 ? Math.round(random.spread(mix.intermittentSightings)) : 1);
    this.#patience.set(fault, patience - 1);
    if (patience !== 1) return;
    const kind = chooseMend(random, fault);
    this.#after(random.spread(kind === "test update" ? mix.testUpdateDelay : mix.delay), () => {
      const mend = (fault.mendedBy = this.#land(writeMend(random, kind, fault, culprit)));
      if (!kind.endsWith("revert") || !random.chance(mix.relanded)) return;
      this.#after(random.spread(mix.relandDelay), () => {
        const reland = this.#land(writeReland(random, culprit, mend));
        if (random.chance(mix.relandedStillBroken))
          this.#world.faults.push({ ...fault, kind: "reland", culprit: reland, mendedBy: null });
      });
    });
  }
}
