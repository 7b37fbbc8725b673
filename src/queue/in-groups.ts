import { setImmediate as nextTurn } from "node:timers/promises";

/**
 * Collects what arrives in one turn of the event loop, or during the last write, into one write.
 * A synced commit costs the same for one job as for fifty.
 */
export function inGroups<T>(write: (items: T[]) => Promise<unknown>): (item: T) => Promise<void> {
  let open: { items: T[]; written: Promise<unknown> } | null = null;
  let previous: Promise<unknown> = Promise.resolve();

  return async (item) => {
    if (!open) {
      const items: T[] = [];
      const written = previous
        .then(() => nextTurn())
        .then(() => {
          open = null;
          return write(items);
        });
      // Its own callers hear of a failed write; the next group only waits for it.
      previous = written.catch(() => undefined);
      open = { items, written };
    }
    open.items.push(item);
    await open.written;
  };
}
