/** A seeded source of chance (Mulberry32), so that one seed always gives one world. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b1);
  }

  /** From 0 up to, but not including, 1. */
  next(): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** A whole number, with both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  /** A number whose order of magnitude is spread evenly between the two. */
  spread([least, most]: readonly [number, number]): number {
    return least * (most / least) ** this.next();
  }

  /** The wait for the next of some events that come independently of each other. */
  wait(mean: number): number {
    return -Math.log(1 - this.next()) * mean;
  }

  pick<T>(items: readonly T[]): T {
    return itemAt(items, Math.floor(this.next() * items.length));
  }

  /** Favours the first items, as work favours a few files. */
  favour<T>(items: readonly T[]): T {
    return itemAt(items, Math.floor(this.next() ** 2 * items.length));
  }

  weighted<T>(items: readonly T[], weightOf: (item: T) => number): T {
    let left = this.next() * items.reduce((sum, item) => sum + weightOf(item), 0);
    return items.find((item) => (left -= weightOf(item)) < 0) ?? itemAt(items, 0);
  }

  /** One of the keys, each as often as its value says. */
  choose<Key extends string>(shares: Readonly<Record<Key, number>>): Key {
    return this.weighted(Object.keys(shares) as Key[], (key) => shares[key]);
  }

  hex(digits: number): string {
    return repeat(digits, () => this.between(0, 15).toString(16)).join("");
  }
}

export function repeat<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function itemAt<T>(items: readonly T[], index: number): T {
  const item = items.at(index);
  if (item === undefined) throw new Error(`No item ${index} among ${items.length}`);
  return item;
}
