export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Things to do, taken in order of time. Those of one time keep the order in which they came. */
export class Agenda<Task> {
  /** Latest first, because most new entries are due soon and the end of an array is cheap. */
  readonly #entries: { at: number; task: Task }[] = [];

  add(at: number, task: Task): void {
    const later = this.#entries.findLastIndex((entry) => entry.at > at);
    this.#entries.splice(later + 1, 0, { at, task });
  }

  *until(end: number): Generator<{ at: number; task: Task }> {
    for (let next = this.#entries.at(-1); next && next.at <= end; next = this.#entries.at(-1)) {
      this.#entries.pop();
      yield next;
    }
  }
}
