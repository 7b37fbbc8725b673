import type { BuildStatus } from "../verdict/build.js";
import { preparedRow, type Slot } from "./prepared.js";
import type { Database } from "./tables.js";

/** A poll that is later than this has met trouble. */
export const MOST_LAG = 15 * 60_000;

export function findWatch(db: Database, master: string) {
  return db.selectFrom("watches").selectAll().where("master", "=", master).executeTakeFirst();
}

/** `caughtUpAt` is a time by which every finished build of the master had been heard of. */
export async function saveWatch(
  db: Database,
  master: string,
  cursor: object,
  caughtUpAt: number,
  leftOut: string[] = [],
) {
  const values = {
    cursor: JSON.stringify(cursor),
    caught_up_at: caughtUpAt,
    left_out: JSON.stringify(leftOut),
  };
  await db
    .insertInto("watches")
    .values({ master, ...values })
    .onConflict((conflict) => conflict.column("master").doUpdateSet(values))
    .execute();
}

/** Notes that the App follows a builder from this build on, unless it did from an earlier one. */
export async function noteFollowed(
  db: Database,
  repository_id: number,
  { builderUrl: url, number }: BuildStatus,
) {
  if (((await firstFollowed(db, repository_id, url)) ?? Infinity) <= number) return;
  await db
    .insertInto("builders")
    .values({ repository_id, url, first_followed: number })
    .onConflict((it) =>
      it.columns(["repository_id", "url"]).doUpdateSet({ first_followed: number }),
    )
    .execute();
}

const selectBuilder = preparedRow((db, repositoryId: Slot<number>, url: Slot<string>) =>
  db
    .selectFrom("builders")
    .selectAll()
    .where("repository_id", "=", repositoryId)
    .where("url", "=", url),
);

export async function firstFollowed(db: Database, repositoryId: number, builderUrl: string) {
  return (await selectBuilder(db, repositoryId, builderUrl))?.first_followed ?? null;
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
