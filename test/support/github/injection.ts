import type { Fault } from "./faults.js";
import type { Repo } from "./repo.js";
import type { Operation } from "./routes/match-route.js";

/** Without any of these, a fault strikes every request until it is lifted. */
export interface FaultScope {
  on?: Operation;
  repo?: Repo;
  times?: number;
}

export class Injection {
  hits = 0;
  readonly lifted: Promise<void>;
  #isLifted = false;
  #release = () => {};

  constructor(
    readonly fault: Fault,
    private readonly scope: FaultScope,
  ) {
    this.lifted = new Promise((resolve) => (this.#release = resolve));
  }

  /** Ends the fault, and releases the requests that it holds. */
  lift(): void {
    this.#isLifted = true;
    this.#release();
  }

  covers(operation: Operation | null, repo: Repo | undefined): boolean {
    const { on = operation, repo: onRepo = repo, times = Infinity } = this.scope;
    return !this.#isLifted && this.hits < times && on === operation && onRepo === repo;
  }
}
