import pLimit, { type LimitFunction } from "p-limit";

const MOST_AT_ONCE = 32;
const MOST_AT_ONCE_PER_INSTALLATION = 4;
/** More than a commit that breaks every builder brings, so such a burst never joins a backlog. */
const CROWD = 64;

/** Shares the workers out, so that an installation's jobs wait only for its own. */
export class Turns {
  private readonly everyone = pLimit(MOST_AT_ONCE);
  private readonly lines = new Map<number, { limit: LimitFunction; length: number }>();

  isCrowded(installation: number): boolean {
    return (this.lines.get(installation)?.length ?? 0) >= CROWD;
  }

  inTurn<T>(installation: number, work: () => Promise<T>): Promise<T> {
    const line = this.lines.get(installation) ?? {
      limit: pLimit(MOST_AT_ONCE_PER_INSTALLATION),
      length: 0,
    };
    this.lines.set(installation, line);
    line.length++;
    return line
      .limit(() => this.everyone(work))
      .finally(() => {
        if (--line.length === 0) this.lines.delete(installation);
      });
  }
}
