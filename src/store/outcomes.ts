import { sql, type Selectable } from "kysely";
import type { Outcome, OutcomeOf } from "../history/incident.js";
import { prepared, type Slot } from "./prepared.js";
import { textsSchema } from "./schemas.js";
import type { Database, Tables } from "./tables.js";
import { updateThread, type ThreadRow } from "./threads.js";

export type { OutcomeOf };

/** Gives the number of the thread that it is about, if that is known. */
export async function saveOutcome(db: Database, repositoryId: number, outcome: OutcomeOf) {
  const { kind, at, url, commit, byNumber, byCommit, paths } = outcome;
  const number =
    outcome.number ?? (commit === null ? null : await threadOfCommit(db, repositoryId, commit));
  await db
    .insertInto("outcomes")
    .values({
      repository_id: repositoryId,
      key: [kind, commit ?? number, byNumber ?? byCommit].join(" "),
      ...{ number, kind, at, url },
      commit_sha: commit,
      by_number: byNumber,
      by_commit: byCommit,
      paths: paths ? JSON.stringify(paths) : null,
    })
    // A revert is heard of as a merge and as a push, and only the push lists its files.
    .onConflict((conflict) =>
      conflict
        .columns(["repository_id", "key"])
        .doUpdateSet({ paths: sql`coalesce(outcomes.paths, excluded.paths)` }),
    )
    .execute();
  return number;
}

/** Also claims the outcomes that named the commit before its thread was known. */
export async function saveMergeCommit(
  db: Database,
  thread: ThreadRow,
  commit: string,
): Promise<void> {
  await updateThread(db, thread.id, { merge_commit: commit });
  if (thread.number === null) return;
  await numberOutcomes(db, thread.repository_id, thread.number, commit, commit.slice(0, 7));
}

const numberOutcomes = prepared(
  (
    db,
    repositoryId: Slot<number>,
    number: Slot<number>,
    sha: Slot<string>,
    shortSha: Slot<string>,
  ) =>
    db
      .updateTable("outcomes")
      .set({ number })
      .where("repository_id", "=", repositoryId)
      .where("number", "is", null)
      .where("commit_sha", ">=", shortSha)
      .where("commit_sha", "<=", sha)
      .where(sql<boolean>`${sha} like commit_sha || '%'`),
);

/** For an issue that was reopened: whatever closed it did not end it after all. */
export async function deleteOutcomes(db: Database, repositoryId: number, number: number) {
  await db
    .deleteFrom("outcomes")
    .where("repository_id", "=", repositoryId)
    .where("number", "=", number)
    .execute();
}

const selectOfThreads = prepared((db, repositoryId: Slot<number>, numbers: Slot<number[]>) =>
  db
    .selectFrom("outcomes")
    .selectAll()
    .where("repository_id", "=", repositoryId)
    .where("number", "in", numbers),
);

/** By thread. One revert is heard of several times, and is best told as its pull request. */
export async function outcomesOf(db: Database, repositoryId: number, numbers: (number | null)[]) {
  const byThread = new Map<number | null, Outcome[]>();
  const distinct = [...new Set(numbers)].filter((number) => number !== null);
  if (distinct.length === 0) return byThread;
  const rows = await selectOfThreads(db, repositoryId, distinct);
  const ranked = rows
    .map(parse)
    .sort((a, b) => Number(a.byNumber === null) - Number(b.byNumber === null) || a.at - b.at);
  for (const { number, commit, paths, ...outcome } of ranked) {
    const known = byThread.get(number ?? 0) ?? [];
    if (known.every(({ kind }) => kind !== outcome.kind))
      byThread.set(number ?? 0, [...known, outcome]);
  }
  return byThread;
}

/** What became of these commits, each named by its pull request or by its SHA. */
export async function outcomesOfCommits(
  db: Database,
  repositoryId: number,
  commits: { sha: string; number: number | null }[],
) {
  const outcomes: (Outcome & { of: string })[] = [];
  for (const { sha, number } of commits) {
    const query = db.selectFrom("outcomes").selectAll().where("repository_id", "=", repositoryId);
    const rows = [
      ...(number === null ? [] : await query.where("number", "=", number).execute()),
      ...(await query
        .where("number", "is", null)
        .where("commit_sha", ">=", sha.slice(0, 7))
        .where("commit_sha", "<=", sha)
        .execute()),
    ];
    const own = rows.filter((row) => row.number !== null || sha.startsWith(row.commit_sha ?? ""));
    outcomes.push(...own.map((row) => ({ ...parse(row), of: sha })));
  }
  return outcomes;
}

const selectRevertsAndRelands = prepared((db, repositoryId: Slot<number>, since: Slot<number>) =>
  db
    .selectFrom("outcomes")
    .selectAll()
    .where("repository_id", "=", repositoryId)
    .where("kind", "in", [sql.lit("reverted" as const), sql.lit("relanded" as const)])
    .where("at", ">=", since),
);

/** Oldest first. */
export async function revertsAndRelandsSince(db: Database, repositoryId: number, since: number) {
  const rows = await selectRevertsAndRelands(db, repositoryId, since);
  return rows.map(parse).sort((a, b) => a.at - b.at);
}

export async function allOutcomes(db: Database, repositoryId: number): Promise<OutcomeOf[]> {
  const query = db.selectFrom("outcomes").selectAll().where("repository_id", "=", repositoryId);
  return (await query.orderBy("at").orderBy("key").execute()).map(parse);
}

function parse(row: Selectable<Tables["outcomes"]>): OutcomeOf {
  const { number, kind, at, url } = row;
  return {
    number,
    commit: row.commit_sha,
    kind,
    at,
    byNumber: row.by_number,
    byCommit: row.by_commit,
    url,
    ...(row.paths !== null && { paths: textsSchema.parse(JSON.parse(row.paths)) }),
  };
}

async function threadOfCommit(db: Database, repositoryId: number, prefix: string) {
  const thread = await db
    .selectFrom("threads")
    .select("number")
    .where("repository_id", "=", repositoryId)
    .where("merge_commit", ">=", prefix)
    .where("merge_commit", "<", `${prefix}g`)
    .executeTakeFirst();
  return thread?.number ?? null;
}
