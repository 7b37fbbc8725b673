import { itemAt } from "../world/random.js";
import { runBuild } from "../world/run-build.js";
import type { Build, World } from "../world/world.js";

/** A world's builds as its master lists them, and the builds that the App adds. */
export class Master {
  readonly #byBuilder: Build[][];
  readonly #byEnd: Build[];

  constructor(private readonly world: World) {
    this.#byBuilder = world.builders.map(() => []);
    for (const build of world.builds) this.buildsOf(build.worker.builder.id).push(build);
    this.#byEnd = world.builds.toSorted((a, b) => a.finishedAt - b.finishedAt);
  }

  /** By number, also those that have not started yet. */
  buildsOf(builderId: number): Build[] {
    return this.#byBuilder[builderId - 1] ?? [];
  }

  finishedSince(time: number): Build[] {
    return this.#byEnd.slice(this.#countFinishedBy(time - 1), this.#countFinishedBy(Date.now()));
  }

  /** The build waits for its worker, but does not hold up the regular builds that follow. */
  force(builderId: number, revision: string): Build {
    const { world } = this;
    const commit = world.commits.find(({ sha }) => sha === revision);
    if (!commit) throw new Error(`The App asked for a build of ${revision}, which is no commit`);
    const own = this.buildsOf(builderId);
    const id = world.builds.length + 1;
    const { workers } = itemAt(world.builders, builderId - 1);
    const worker = itemAt(workers, id % workers.length);
    const busy = own.filter(
      (each) => each.worker === worker && (each.isForced || each.startedAt <= Date.now()),
    );
    const startedAt = Math.max(Date.now(), ...busy.map(({ finishedAt }) => finishedAt)) + 1;
    const run = runBuild(world.faults, { worker, commit, startedAt, seed: id });

    const number = own.filter((each) => each.startedAt < startedAt).length + 1;
    const build = { ...run, id, number, changes: [], isForced: true };
    for (const later of own.slice(number - 1)) later.number++;
    own.splice(number - 1, 0, build);
    this.#byEnd.splice(this.#countFinishedBy(build.finishedAt), 0, build);
    world.builds.push(build);
    return build;
  }

  #countFinishedBy(time: number): number {
    let [low, high] = [0, this.#byEnd.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (itemAt(this.#byEnd, middle).finishedAt <= time) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
