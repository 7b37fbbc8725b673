export type Row = Record<string, unknown>;
/** How each field of a resource is read from the world. */
export type Fields<T> = Record<string, (item: T) => unknown>;

export function toRow<T>(item: T, fields: Fields<T>): Row {
  return Object.fromEntries(Object.entries(fields).map(([name, read]) => [name, read(item)]));
}

export function toRows<T>(items: T[], fields: Fields<T>, query = new URLSearchParams()): Row[] {
  return select(items, fields, query).map((item) => toRow(item, fields));
}

const COMPARISONS: Record<string, (value: number, bound: number) => boolean> = {
  gt: (value, bound) => value > bound,
  ge: (value, bound) => value >= bound,
  lt: (value, bound) => value < bound,
  le: (value, bound) => value <= bound,
};

/** Buildbot's filters, order, offset and limit. */
export function select<T>(items: T[], fields: Fields<T>, query: URLSearchParams): T[] {
  let found = items;
  for (const key of new Set(query.keys())) {
    const [name = "", operator = ""] = key.split("__");
    const [read, compare, wanted] = [fields[name], COMPARISONS[operator], query.getAll(key)];
    const bound = Number(wanted[0]);
    if (!read) continue;
    found = found.filter((item) => {
      const value = read(item);
      if (!compare) return wanted.includes(String(value)) !== (operator === "ne");
      return value !== null && compare(Number(value), bound);
    });
  }
  for (const key of query.getAll("order").reverse()) {
    const [read, sign] = [fields[key.replace("-", "")], key.startsWith("-") ? -1 : 1];
    found = found.toSorted((a, b) => sign * (Number(read?.(a)) - Number(read?.(b))));
  }
  return pageOf(found, query);
}

export function pageOf<T>(items: T[], query: URLSearchParams): T[] {
  const offset = Number(query.get("offset"));
  return items.slice(offset, offset + Number(query.get("limit") ?? Infinity));
}
