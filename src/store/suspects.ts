import { sql, type RawBuilder } from "kysely";
import type { Outcome } from "../history/incident.js";
import type { Commit } from "../verdict/timeline.js";
import { inChunks } from "./commits.js";
import { prepared, type Slot } from "./prepared.js";
import type { Database } from "./tables.js";
import type { ThreadRow } from "./threads.js";

const MOST_BUILDS_OF_SUSPECT = 10;

const selectSuspects = prepared((db, threadId: Slot<number>) =>
  db.selectFrom("suspects").select(["sha", "number"]).where("thread_id", "=", threadId),
);

/** Replaces the commits that can have broken a build. Call it in a transaction. */
export async function saveSuspects(
  db: Database,
  { id, repository_id }: ThreadRow,
  suspects: { commit: Commit }[],
) {
  const rows = new Map(
    suspects.map(({ commit: { sha, number } }) => [
      sha,
      { repository_id, thread_id: id, sha, number },
    ]),
  );
  // A red build is judged again with each later build, and its range seldom changes.
  const known = await selectSuspects(db, id);
  if (
    known.length === rows.size &&
    known.every(({ sha, number }) => rows.get(sha)?.number === number)
  )
    return;
  await db.deleteFrom("suspects").where("thread_id", "=", id).execute();
  for (const chunk of inChunks([...rows.values()])) {
    await db.insertInto("suspects").values(chunk).execute();
  }
}

export interface MendedSuspect extends Omit<Outcome, "url"> {
  threadId: number;
  sha: string;
}

const BY_SHA = sql`commit_sha between substr(sha, 1, 7) and sha || 'g'`;

function prepareMended(bySha: RawBuilder<unknown>) {
  return prepared((_db, threadIds: Slot<number[]>) => {
    const selectBy = (link: RawBuilder<unknown>) => sql`
      select thread_id as "threadId", sha, kind, at, by_number as "byNumber", by_commit as "byCommit"
      -- "cross join" keeps SQLite from starting with all the repository's outcomes.
      from suspects cross join outcomes
      where thread_id in (${sql.join(threadIds)}) and kind in ('reverted', 'fixed')
        and outcomes.repository_id = suspects.repository_id and ${link}`;
    return sql<MendedSuspect>`
      ${selectBy(sql`outcomes.number = suspects.number`)} union ${selectBy(bySha)}`;
  });
}

const selectMended = prepareMended(sql`outcomes.number is null and ${BY_SHA}`);
/** A record may leave out a commit's pull request. No index serves this, so only records ask it. */
const selectMendedOfRecords = prepareMended(
  sql`(outcomes.number is null or suspects.number is null) and ${BY_SHA}`,
);

/** The reverts and fixes of the commits in these threads' ranges. */
export async function findMendedSuspects(db: Database, threadIds: number[], areRecords: boolean) {
  const select = areRecords ? selectMendedOfRecords : selectMended;
  const mended: MendedSuspect[] = [];
  for (const chunk of inChunks(threadIds)) mended.push(...(await select(db, chunk)));
  return mended;
}

/** The threads of the failed builds whose range holds a pull request, oldest first. */
export function findBuildsSuspecting(db: Database, repositoryId: number, number: number) {
  const suspecting = db
    .selectFrom("suspects")
    .select("thread_id")
    .where("repository_id", "=", repositoryId)
    .where("number", "=", number);
  return db
    .selectFrom("threads")
    .selectAll()
    .where("id", "in", suspecting)
    .where("type", "=", "build")
    .orderBy("id")
    .execute();
}

const selectFirstSuspected = prepared((db, repositoryId: Slot<number>, number: Slot<number>) =>
  db
    .selectFrom("suspects")
    .innerJoin("threads", "threads.id", "suspects.thread_id")
    .innerJoin("reports", "reports.thread_id", "suspects.thread_id")
    .select("reports.created_at")
    .where("suspects.repository_id", "=", repositoryId)
    .where("suspects.number", "=", number)
    .where("threads.type", "=", "build")
    .orderBy("reports.created_at")
    .limit(sql.lit(1)),
);

/** When the first failed build ended whose range holds a pull request. */
export async function firstSuspectedAt(db: Database, repositoryId: number, number: number) {
  const [first] = await selectFirstSuspected(db, repositoryId, number);
  return first?.created_at ?? null;
}

/** The latest failed builds whose range holds a pull request, whether watched or reported by a bot. */
export async function buildUrlsSuspecting(db: Database, repositoryId: number, number: number) {
  const rows = await db
    .selectFrom("suspects")
    .innerJoin("reports", "reports.thread_id", "suspects.thread_id")
    .select("build_url")
    .where("suspects.repository_id", "=", repositoryId)
    .where("number", "=", number)
    .where("source", "=", "reporter")
    .orderBy("created_at", "desc")
    .limit(MOST_BUILDS_OF_SUSPECT)
    .execute();
  return [...new Set(rows.flatMap(({ build_url }) => build_url ?? []))];
}
