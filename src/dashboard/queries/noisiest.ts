import { sql } from "kysely";
import { paged, type Paging } from "./paging.js";
import { isWithin, type Scope } from "./period.js";
import { totalOf, VERDICT_COUNTS, type Verdicts } from "./verdicts.js";

export type Machine = "builder" | "worker";

/** Builders or workers, by their failures. */
export function noisiest(scope: Scope, machine: Machine, paging: Paging) {
  const column = sql.ref(machine);
  const firstName = sql`select min(${column}) from failures where repository_id = ${scope.repository.id}`;
  // Hops from name to name in the index, and so reads only the period's part of it.
  const fetch = async (limit: number, offset: number) => {
    const { rows } = await sql<{ name: string; total: number }>`
      with recursive names (name) as (
        ${firstName}
        union all select (${firstName} and ${column} > name) from names where name is not null
      )
      select name, (select count(*) from failures where ${column} = name and ${isWithin(scope)}) as total
      from names order by total desc, name limit ${limit} offset ${offset}
    `.execute(scope.db);
    return rows.filter(({ total }) => total > 0);
  };
  const describe = async ({ name }: { name: string }) => {
    const { rows } = await sql<Verdicts>`
      select ${VERDICT_COUNTS} from failures where ${column} = ${name} and ${isWithin(scope)}
    `.execute(scope.db);
    return rows.map((verdicts) => ({ name, failures: totalOf(verdicts), verdicts }));
  };
  return paged(paging, fetch, async (rows) => (await Promise.all(rows.map(describe))).flat());
}
