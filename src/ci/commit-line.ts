import type { GitCommit, GitHistory } from "../git/history.js";

export type Direction = "older" | "newer";

/** The first-parent history around one commit. It grows as builds are placed on it. */
export class CommitLine {
  #commits: GitCommit[];
  readonly #tried = new Set<string>();

  constructor(
    private readonly git: GitHistory | null,
    readonly origin: GitCommit,
  ) {
    this.#commits = [origin];
  }

  /** How many commits after the origin a revision is. Negative before it, and null off the line. */
  positionOf(revision: string): number | null {
    const index = this.#commits.findIndex(({ sha }) => sha.startsWith(revision));
    return index < 0 ? null : index - this.#commits.indexOf(this.origin);
  }

  /** Extends the line to a revision, if git history has it in one of these directions. */
  async reach(revision: string, directions: Direction[]): Promise<number | null> {
    for (const direction of directions) {
      const attempt = `${direction} ${revision}`;
      if (this.positionOf(revision) !== null || this.#tried.has(attempt)) continue;
      this.#tried.add(attempt);
      const [oldest = this.origin, newest = this.origin] = [this.#commits[0], this.#commits.at(-1)];
      if (direction === "older") {
        const older = (await this.git?.listCommits(revision, oldest.sha)) ?? [];
        this.#commits = [...older.slice(0, -1), ...this.#commits];
      } else {
        const newer = (await this.git?.listCommits(newest.sha, revision)) ?? [];
        this.#commits = [...this.#commits, ...newer.slice(1)];
      }
    }
    return this.positionOf(revision);
  }

  /** The commits at these two positions, and those between. */
  slice(from: number, to: number): GitCommit[] {
    const origin = this.#commits.indexOf(this.origin);
    return this.#commits.slice(origin + from, origin + to + 1);
  }

  at(position: number): GitCommit {
    return this.slice(position, position)[0] ?? this.origin;
  }
}
