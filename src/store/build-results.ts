import { sql, type Selectable } from "kysely";
import { DERIVATION_VERSION } from "../decide/read-report.js";
import type { BuildStep, BuildSummary } from "../verdict/build.js";
import type { ShownFailure } from "../verdict/timeline.js";
import { stepFailuresSchema, stepsSchema } from "./build-schemas.js";
import { inChunks } from "./commits.js";
import { preparedRow, type Operand, type Slot } from "./prepared.js";
import { rememberParsed } from "./remember-parsed.js";
import { flag, type Database, type Tables } from "./tables.js";

// Every finished build that the App has heard of, green or red. None of it can change.

const MOST_OF_REVISIONS = 500;
const parseSteps = rememberParsed(stepsSchema);
const parseFailures = rememberParsed(stepFailuresSchema);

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

const selectResult = preparedRow((db, repositoryId: Slot<number>, url: Slot<string>) =>
  resultsOf(db, repositoryId).where("url", "=", url),
);

export async function findResult(db: Database, repositoryId: number, url: string) {
  const row = await selectResult(db, repositoryId, url);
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

/**
 * The builds of these commits whose steps are known, oldest first. Given some failures, it leaves
 * out the builders that showed none of them.
 */
export async function findResultsWithSteps(
  db: Database,
  repositoryId: number,
  shas: string[],
  failures: ShownFailure[],
) {
  const ofCommits = resultsOf(db, repositoryId).where("revision", "in", shas);
  const showing = ofCommits
    .clearSelect()
    .select("builder_url")
    .where((it) =>
      it.or(failures.map((each) => it("failures", "like", `%"${each.fingerprint}"%`))),
    );
  const rows = await ofCommits
    .where("steps", "is not", null)
    .$if(failures.length > 0, (query) => query.where("builder_url", "in", showing))
    .orderBy("finished_at")
    .orderBy("url")
    .limit(sql.lit(MOST_OF_REVISIONS))
    .execute();
  return rows.map(toResult);
}

/** Among some hundred builds of these commits, which is enough to tell a few builders from many. */
export async function countBuilders(db: Database, repositoryId: number, shas: string[]) {
  // For `distinct`, SQLite would choose the index of builders and read every build.
  const rows = await resultsOf(db, repositoryId)
    .clearSelect()
    .select("builder_url")
    .where("revision", "in", shas)
    .limit(sql.lit(MOST_OF_REVISIONS))
    .execute();
  return new Set(rows.map((row) => row.builder_url)).size;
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

function resultsOf(db: Database, repositoryId: Operand<number>) {
  return db.selectFrom("build_results").selectAll().where("repository_id", "=", repositoryId);
}

function updateResult(db: Database, repositoryId: number, url: string) {
  const query = db.updateTable("build_results").where("repository_id", "=", repositoryId);
  return query.where("url", "=", url);
}

function toSummary(row: Selectable<Tables["build_results"]>): BuildSummary {
  const { url, builder, worker, number, revision, branch, result } = row;
  return {
    url,
    builder,
    worker,
    number,
    revision,
    branch,
    result,
    builderUrl: row.builder_url,
    finishedAt: row.finished_at,
    isTrial: row.is_trial === 1,
  };
}

function toResult(row: Selectable<Tables["build_results"]>): StoredResult {
  const { steps, failures } = row;
  const read = failures === null ? null : parseFailures(failures);
  return {
    build: toSummary(row),
    steps: steps === null ? null : parseSteps(steps),
    failures: read?.fingerprintVersion === DERIVATION_VERSION ? read.bySteps : {},
  };
}
