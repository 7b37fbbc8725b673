import type { Selectable } from "kysely";
import { DERIVATION_VERSION } from "../decide/read-report.js";
import type { BuildStep, BuildSummary } from "../verdict/build.js";
import type { ShownFailure } from "../verdict/timeline.js";
import { stepFailuresSchema, stepsSchema } from "./build-schemas.js";
import { inChunks } from "./commits.js";
import { flag, type Database, type Tables } from "./tables.js";

// Every finished build that the App has heard of, green or red. None of it can change.

const MOST_OF_REVISIONS = 500;

export interface StoredResult {
  build: BuildSummary;
  /** Null until something has needed them. */
  steps: BuildStep[] | null;
  /** By `keyOfSteps`, with today's fingerprints. */
  failures: Record<string, ShownFailure[] | undefined>;
}

export function keyOfSteps(steps: BuildStep[]): string {
  return steps.map(({ number }) => number).join();
}

export async function saveResults(db: Database, repositoryId: number, builds: BuildSummary[]) {
  const rows = builds
    .filter(({ result }) => result !== "running")
    .map(({ url, builder, worker, number, revision, branch, result, ...build }) => ({
      ...{ url, builder, worker, number, revision, branch, result },
      repository_id: repositoryId,
      builder_url: build.builderUrl,
      finished_at: build.finishedAt ?? Date.now(),
      is_trial: flag(build.isTrial ?? false),
    }));
  for (const chunk of inChunks(rows)) {
    await db
      .insertInto("build_results")
      .values(chunk)
      .onConflict((conflict) => conflict.columns(["repository_id", "url"]).doNothing())
      .execute();
  }
}

export async function findResult(db: Database, repositoryId: number, url: string) {
  const row = await resultsOf(db, repositoryId).where("url", "=", url).executeTakeFirst();
  return row ? toResult(row) : null;
}

/** By rising number, with both ends. */
export async function resultsOfBuilder(
  db: Database,
  repositoryId: number,
  builderUrl: string,
  from: number,
  to: number,
): Promise<BuildSummary[]> {
  const rows = await resultsOf(db, repositoryId)
    .where("builder_url", "=", builderUrl)
    .where("number", ">=", from)
    .where("number", "<=", to)
    .orderBy("number")
    .orderBy("finished_at")
    .execute();
  return rows.map(toSummary);
}

/** The repository that a builder built last. */
export async function repositoryOfBuilder(db: Database, builderUrl: string) {
  const row = await db
    .selectFrom("build_results")
    .select("repository_id")
    .where("repository_id", "in", db.selectFrom("repositories").select("id"))
    .where("builder_url", "=", builderUrl)
    .orderBy("number", "desc")
    .limit(1)
    .executeTakeFirst();
  return row?.repository_id ?? null;
}

export async function markAsTrial(db: Database, repositoryId: number, url: string) {
  await updateResult(db, repositoryId, url).set("is_trial", 1).execute();
}

/** The builds of these commits whose steps are known, oldest first. */
export async function findResultsWithSteps(db: Database, repositoryId: number, shas: string[]) {
  const rows = await resultsOf(db, repositoryId)
    .where("revision", "in", shas)
    .where("steps", "is not", null)
    .orderBy("finished_at")
    .orderBy("url")
    .limit(MOST_OF_REVISIONS)
    .execute();
  return rows.map(toResult);
}

export async function saveSteps(
  db: Database,
  repositoryId: number,
  url: string,
  steps: BuildStep[],
) {
  await updateResult(db, repositoryId, url).set("steps", JSON.stringify(steps)).execute();
}

export async function saveFailures(
  db: Database,
  repositoryId: number,
  url: string,
  bySteps: StoredResult["failures"],
) {
  const failures = JSON.stringify({ fingerprintVersion: DERIVATION_VERSION, bySteps });
  await updateResult(db, repositoryId, url).set({ failures }).execute();
}

function resultsOf(db: Database, repositoryId: number) {
  return db.selectFrom("build_results").selectAll().where("repository_id", "=", repositoryId);
}

function updateResult(db: Database, repositoryId: number, url: string) {
  const query = db.updateTable("build_results").where("repository_id", "=", repositoryId);
  return query.where("url", "=", url);
}

function toSummary(row: Selectable<Tables["build_results"]>): BuildSummary {
  const { repository_id, builder_url, finished_at, is_trial, steps, failures, ...build } = row;
  return { ...build, builderUrl: builder_url, finishedAt: finished_at, isTrial: is_trial === 1 };
}

function toResult(row: Selectable<Tables["build_results"]>): StoredResult {
  const { steps, failures } = row;
  const read = failures === null ? null : stepFailuresSchema.parse(JSON.parse(failures));
  return {
    build: toSummary(row),
    steps: steps === null ? null : stepsSchema.parse(JSON.parse(steps)),
    failures: read?.fingerprintVersion === DERIVATION_VERSION ? read.bySteps : {},
  };
}
