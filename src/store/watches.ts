import type { Database } from "./tables.js";

/** A poll that is later than this has met trouble. */
export const MOST_LAG = 15 * 60_000;

export function findWatch(db: Database, master: string) {
  return db.selectFrom("watches").selectAll().where("master", "=", master).executeTakeFirst();
}

/** `caughtUpAt` is a time by which every finished build of the master had been heard of. */
export async function saveWatch(db: Database, master: string, cursor: object, caughtUpAt: number) {
  const values = { cursor: JSON.stringify(cursor), caught_up_at: caughtUpAt };
  await db
    .insertInto("watches")
    .values({ master, ...values })
    .onConflict((conflict) => conflict.column("master").doUpdateSet(values))
    .execute();
}

/** How far the App is behind a master, in milliseconds. Null until its first poll is done. */
export async function lagOf(db: Database, master: string): Promise<number | null> {
  const watch = await findWatch(db, master);
  if (!watch) return null;
  const { oldest } = await db
    .selectFrom("finished_builds")
    .select((it) => it.fn.min<number | null>("finished_at").as("oldest"))
    .where("url", "like", `${master}#%`)
    .executeTakeFirstOrThrow();
  return Math.max(0, Date.now() - Math.min(watch.caught_up_at, oldest ?? Infinity));
}
