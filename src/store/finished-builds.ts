import type { FinishedBuild } from "../verdict/build.js";
import { saveResults } from "./build-results.js";
import { inChunks } from "./commits.js";
import { atomically } from "./open-database.js";
import { finishedBuildSchema } from "./schemas.js";
import type { Database } from "./tables.js";

// The builds that the App has heard of and has yet to look at.

export const BATCH = 200;

export function saveFinishedBuilds(db: Database, repositoryId: number, builds: FinishedBuild[]) {
  return atomically(db, async (on) => {
    for (const chunk of inChunks(builds)) {
      await saveResults(on, repositoryId, chunk);
      const rows = chunk.map((build) => ({
        repository_id: repositoryId,
        url: build.url,
        finished_at: build.finishedAt ?? Date.now(),
        due_at: 0,
        misses: 0,
        build: JSON.stringify(build),
      }));
      await on
        .insertInto("finished_builds")
        .values(rows)
        .onConflict((conflict) => conflict.columns(["repository_id", "url"]).doNothing())
        .execute();
    }
  });
}

/** Some that are due, in the order in which they finished. */
export async function dueBuilds(db: Database, repositoryId: number) {
  const rows = await db
    .selectFrom("finished_builds")
    .select(["build", "misses"])
    .where("repository_id", "=", repositoryId)
    .where("due_at", "<=", Date.now())
    .orderBy("finished_at")
    .limit(BATCH)
    .execute();
  return rows
    .map(({ build, misses }) => ({ build: finishedBuildSchema.parse(JSON.parse(build)), misses }))
    .sort(
      ({ build: a }, { build: b }) =>
        (a.finishedAt ?? 0) - (b.finishedAt ?? 0) || a.number - b.number,
    );
}

export async function isWaiting(db: Database, repositoryId: number, url: string) {
  const query = db.selectFrom("finished_builds").select("url").where("url", "=", url);
  return (await query.where("repository_id", "=", repositoryId).execute()).length > 0;
}

export async function postponeBuild(
  db: Database,
  repositoryId: number,
  url: string,
  values: { due_at: number; misses: number },
) {
  const query = db.updateTable("finished_builds").where("repository_id", "=", repositoryId);
  await query.set(values).where("url", "=", url).execute();
}

export async function dismissBuild(db: Database, repositoryId: number, url: string) {
  const query = db.deleteFrom("finished_builds").where("repository_id", "=", repositoryId);
  await query.where("url", "=", url).execute();
}

/** When the repository's next build or streak wants looking at, if any does. */
export async function nextTaskAt(db: Database, repositoryId: number): Promise<number | null> {
  const builds = await db
    .selectFrom("finished_builds")
    .select((it) => it.fn.min<number | null>("due_at").as("at"))
    .where("repository_id", "=", repositoryId)
    .execute();
  const times = builds.map(({ at }) => at);
  for (const task of ["review_at", "tell_at"] as const) {
    const streak = await db
      .selectFrom("streaks")
      .select((it) => it.fn.min<number | null>(task).as("at"))
      .where(task, "is not", null)
      .where("repository_id", "=", repositoryId)
      .executeTakeFirstOrThrow();
    times.push(streak.at);
  }
  const known = times.filter((at) => at !== null);
  return known.length > 0 ? Math.min(...known) : null;
}
