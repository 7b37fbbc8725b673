import { LRUCache } from "lru-cache";

/** Shares a lookup among all who ask while it runs, and keeps the results that cannot change. */
export class Memo {
  readonly #running = new Map<string, Promise<object>>();
  readonly #kept: LRUCache<string, object>;

  constructor(maxSize: number) {
    this.#kept = new LRUCache({
      maxSize,
      sizeCalculation: (value, key) => key.length + JSON.stringify(value).length,
    });
  }

  async get<T extends object>(
    key: string,
    load: () => Promise<T>,
    isFinal: (value: T) => boolean,
  ): Promise<T> {
    const known = this.#kept.get(key) ?? this.#running.get(key);
    if (known) return known as T | Promise<T>;
    const running = load();
    this.#running.set(key, running);
    try {
      const value = await running;
      // A copy, since a slice of a long log would keep the whole of it alive.
      if (isFinal(value)) this.#kept.set(key, structuredClone(value));
      return value;
    } finally {
      this.#running.delete(key);
    }
  }
}
