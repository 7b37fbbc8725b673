export interface Paging {
  page: number;
  perPage: number;
}

export interface Paged<T> extends Paging {
  items: T[];
  nextPage: number | null;
}

/** Asks for one row more than the page holds, to learn whether another page follows. */
export async function paged<Row, Item>(
  { page, perPage }: Paging,
  fetch: (limit: number, offset: number) => Promise<Row[]>,
  describe: (rows: Row[]) => Item[] | Promise<Item[]>,
): Promise<Paged<Item>> {
  const rows = await fetch(perPage + 1, (page - 1) * perPage);
  const items = rows.length > 0 ? await describe(rows.slice(0, perPage)) : [];
  return { items, page, perPage, nextPage: rows.length > perPage ? page + 1 : null };
}
