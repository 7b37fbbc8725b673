import { sql, type Compilable, type CompiledQuery, type Expression } from "kysely";
import { LRUCache } from "lru-cache";
import { isPostgres } from "./migrate.js";
import type { Database } from "./tables.js";

/** A value with a placeholder for each of its strings and numbers. */
export type Slot<Value> = Placeholders<Value> & { readonly standsFor?: [Value] };

/** For a part that prepared queries share with others. */
export type Operand<Value> = Value | Expression<Value>;

type Placeholders<Value> = Value extends string | number
  ? Expression<Value>
  : Value extends object
    ? { [Key in keyof Value]: Placeholders<Value[Key]> }
    : Value;

type ValuesOf<Slots extends unknown[]> = {
  [At in keyof Slots]: Slots[At] extends { readonly standsFor?: [infer Value] } ? Value : never;
};

type Build<Slots extends unknown[], Row> = (
  db: Database,
  ...slots: Slots
) => { compile(db: Database): CompiledQuery<Row> };

const MOST_SHAPES = 100;

/** A query that adds one row to a table with an `id`. */
type BuildInsert<Slots extends unknown[]> = (
  db: Database,
  ...slots: Slots
) => Compilable & { returning(column: "id"): Compilable<{ id: number }> };

/**
 * For the queries that every report runs, as Kysely takes longer to build one than SQLite to answer
 * it. `build` runs once for each shape of input, such as each length of a list.
 */
export function prepared<Slots extends unknown[], Row>(build: Build<Slots, Row>) {
  const run = compileOnce(build);
  return async (db: Database, ...input: ValuesOf<Slots>) => (await run(db, input)).rows;
}

/** As `prepared`, for a query that finds one row or none. */
export function preparedRow<Slots extends unknown[], Row>(build: Build<Slots, Row>) {
  const run = compileOnce(build);
  return async (db: Database, ...input: ValuesOf<Slots>) => (await run(db, input)).rows.at(0);
}

/** As `prepared`, for a query that always gives one row. */
export function preparedOne<Slots extends unknown[], Row>(build: Build<Slots, Row>) {
  return preparedRow(build) as (db: Database, ...input: ValuesOf<Slots>) => Promise<Row>;
}

/**
 * As `prepared`, for an insert whose new id is wanted, as `returning` would double its cost in
 * SQLite. If a conflict turns the insert into an update, the id means nothing.
 */
export function preparedId<Slots extends unknown[]>(build: BuildInsert<Slots>) {
  const run = compileOnce((db, ...slots: Slots) => {
    const insert = build(db, ...slots);
    return (isPostgres(db) ? insert.returning("id") : insert) as Compilable<{ id: number }>;
  });
  return async (db: Database, ...input: ValuesOf<Slots>): Promise<number> => {
    const { rows, insertId } = await run(db, input);
    return rows[0]?.id ?? Number(insertId);
  };
}

function compileOnce<Slots extends unknown[], Row>(build: Build<Slots, Row>) {
  const queries = new LRUCache<string, CompiledQuery<Row>>({ max: MOST_SHAPES });
  return (db: Database, input: ValuesOf<Slots>) => {
    const values: unknown[] = [];
    const shape = `${isPostgres(db)}${collectValues(input, values)}`;
    let query = queries.get(shape);
    if (!query) {
      let count = 0;
      const slots = mapValues(input, () => slotFor(count++));
      query = build(db, ...(slots as Slots)).compile(db);
      queries.set(shape, query);
    }
    const parameters = query.parameters.map((each) =>
      each instanceof Placeholder ? values[each.index] : each,
    );
    return db.executeQuery<Row>({ ...query, parameters });
  };
}

class Placeholder {
  constructor(readonly index: number) {}
}

function slotFor(index: number): Expression<unknown> {
  return Object.assign(sql.val(new Placeholder(index)), {
    // The type checker allows any object in a template string.
    [Symbol.toPrimitive]() {
      throw new TypeError("A prepared query is built before its values are known");
    },
  });
}

/** Adds the input's strings and numbers to `values`, and describes what is left. */
function collectValues(input: unknown, values: unknown[]): string {
  if (typeof input === "string" || typeof input === "number") {
    values.push(input);
    return "?";
  }
  if (typeof input !== "object" || input === null) return String(input);
  let shape = "";
  if (Array.isArray(input)) for (const each of input) shape += `${collectValues(each, values)},`;
  else
    for (const key of Object.keys(input))
      shape += `${key}:${collectValues(input[key as keyof object], values)},`;
  return `(${shape})`;
}

function mapValues(input: unknown, replace: () => unknown): unknown {
  if (typeof input === "string" || typeof input === "number") return replace();
  if (typeof input !== "object" || input === null) return input;
  if (Array.isArray(input)) return input.map((each) => mapValues(each, replace));
  return Object.fromEntries(
    Object.entries(input).map(([key, each]) => [key, mapValues(each, replace)]),
  );
}
