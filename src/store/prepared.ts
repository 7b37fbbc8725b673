import type { CompiledQuery } from "kysely";
import { LRUCache } from "lru-cache";
import { isPostgres } from "./migrate.js";
import type { Database } from "./tables.js";

type Build<Input extends unknown[], Row> = (
  db: Database,
  ...input: Input
) => { compile(db: Database): CompiledQuery<Row> };

const MOST_SHAPES = 100;

/**
 * For the queries that every report runs, as Kysely takes longer to build one than SQLite to answer
 * it. `build` runs once for each shape of input, with symbols in place of its strings and numbers:
 * it may place them in the query, but not compute with them.
 */
export function prepared<Input extends unknown[], Row>(build: Build<Input, Row>) {
  const queries = new LRUCache<string, CompiledQuery<Row>>({ max: MOST_SHAPES });
  return async (db: Database, ...input: Input): Promise<Row[]> => {
    const values: unknown[] = [];
    const layout = mapValues(input, (value) => values.push(value));
    const shape = JSON.stringify([isPostgres(db), layout]);
    let query = queries.get(shape);
    if (!query) {
      query = build(db, ...(mapValues(layout, Symbol) as Input)).compile(db);
      queries.set(shape, query);
    }
    const parameters = query.parameters.map((each) =>
      typeof each === "symbol" ? values[Number(each.description) - 1] : each,
    );
    return (await db.executeQuery<Row>({ ...query, parameters })).rows;
  };
}

/** The same, for a query that finds one row or none. */
export function preparedRow<Input extends unknown[], Row>(build: Build<Input, Row>) {
  const run = prepared(build);
  return async (db: Database, ...input: Input) => (await run(db, ...input)).at(0);
}

/** The same, for an insert that always returns its row. */
export function preparedInsert<Input extends unknown[], Row>(build: Build<Input, Row>) {
  return preparedRow(build) as (db: Database, ...input: Input) => Promise<Row>;
}

function mapValues(input: unknown, replace: (value: string | number) => unknown): unknown {
  if (typeof input === "string" || typeof input === "number") return replace(input);
  if (typeof input !== "object" || input === null) return input;
  if (Array.isArray(input)) return input.map((each) => mapValues(each, replace));
  return Object.fromEntries(
    Object.entries(input).map(([key, each]) => [key, mapValues(each, replace)]),
  );
}
