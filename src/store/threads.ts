import { sql, type Selectable, type Updateable } from "kysely";
import type { Thread } from "../history/incident.js";
import type { Change } from "../verdict/change.js";
import { prepared, preparedOne, preparedRow, type Slot } from "./prepared.js";
import { rememberParsed } from "./remember-parsed.js";
import { changeSchema } from "./schemas.js";
import type { Database, Tables } from "./tables.js";

export type ThreadRow = Selectable<Tables["threads"]>;
export type ThreadIdentity = Omit<Thread, "outcomes">;
/** A pull request or an issue. The other kind of thread is a failed build, which GitHub lacks. */
export type GitHubThreadRow = ThreadRow & { number: number; type: "pull" | "issue" };

export function isOnGitHub(row: ThreadRow): row is GitHubThreadRow {
  return row.number !== null;
}

export const findThread = preparedRow((db, repositoryId: Slot<number>, number: Slot<number>) =>
  db
    .selectFrom("threads")
    .selectAll()
    .where("repository_id", "=", repositoryId)
    .where("number", "=", number),
);

export function findBuildThread(db: Database, repositoryId: number, url: string) {
  return db
    .selectFrom("threads")
    .selectAll()
    .where("repository_id", "=", repositoryId)
    .where("url", "=", url)
    .where("number", "is", null)
    .executeTakeFirst();
}

export const getThread = preparedRow((db, id: Slot<number>) =>
  db.selectFrom("threads").selectAll().where("id", "=", id),
);

const selectMergeCommit = preparedRow((db, id: Slot<number>) =>
  db.selectFrom("threads").select("merge_commit").where("id", "=", id),
);

export async function getMergeCommit(db: Database, id: number): Promise<string | null> {
  return (await selectMergeCommit(db, id))?.merge_commit ?? null;
}

/** Those that hold a report of the build. */
export function threadsOfBuild(db: Database, repositoryId: number, url: string) {
  const reported = db
    .selectFrom("reports")
    .select("thread_id")
    .where("repository_id", "=", repositoryId)
    .where("build_url", "=", url);
  return db.selectFrom("threads").selectAll().where("id", "in", reported).execute();
}

/** Those that were commented on or muted, which their reports alone do not tell. */
export async function threadsWithState(db: Database, repositoryId: number) {
  const rows = await db
    .selectFrom("threads")
    .selectAll()
    .where("repository_id", "=", repositoryId)
    .where((it) => it.or([it("posted", "is not", null), it("is_muted", "=", 1)]))
    .orderBy("number")
    .execute();
  return rows.filter(isOnGitHub);
}

/** Their comment clears the change, and their stored verdict does not. */
export function threadsNoLongerCleared(db: Database) {
  return db
    .selectFrom("threads")
    .selectAll()
    .where("blame", "!=", "not-this-change")
    .where("is_muted", "=", 0)
    .where("posted", "like", '%"blame":"not-this-change"%')
    .execute();
}

/** Inside a transaction this also takes the thread's row, so that its facts change in turn. */
export const ensureThread = preparedOne(
  (db, repositoryId: Slot<number>, thread: Slot<ThreadIdentity>) => {
    const { number, type, title, author, url } = thread;
    return db
      .insertInto("threads")
      .values({ repository_id: repositoryId, number, type, title, author, url })
      .onConflict((conflict) =>
        (number === null
          ? conflict.columns(["repository_id", "url"]).where("number", "is", null)
          : conflict.columns(["repository_id", "number"])
        ).doUpdateSet({
          url,
          title: sql`coalesce(excluded.title, threads.title)`,
          author: sql`coalesce(excluded.author, threads.author)`,
        }),
      )
      .returningAll();
  },
);

export const updateThread = prepared(
  (db, id: Slot<number>, values: Slot<Updateable<Tables["threads"]>>) =>
    db.updateTable("threads").set(values).where("id", "=", id),
);

/** Does nothing for a thread that is not stored. */
export async function saveTitle(db: Database, repositoryId: number, thread: ThreadIdentity) {
  await db
    .updateTable("threads")
    .set({ title: thread.title })
    .where("repository_id", "=", repositoryId)
    .where("number", "=", thread.number)
    .execute();
}

export async function deleteThread(db: Database, id: number): Promise<void> {
  await db.deleteFrom("threads").where("id", "=", id).execute();
}

const countFact = preparedRow((db, id: Slot<number>, news: Slot<{ invitedAt: number | null }>) =>
  db
    .updateTable("threads")
    .set({
      generation: sql`generation + 1`,
      invited_at: sql`coalesce(invited_at, ${news.invitedAt})`,
    })
    .where("id", "=", id)
    .returning("generation"),
);

/**
 * Says that a thread has a new fact, and returns its new generation. Only a fact with `invitedAt`
 * may lead to a new comment.
 */
export async function raiseGeneration(db: Database, id: number, invitedAt: number | null = null) {
  return (await countFact(db, id, { invitedAt }))?.generation;
}

/** Has the thread's next pass look at what is really on GitHub. */
export async function requestCommentCheck(db: Database, id: number): Promise<void> {
  await db
    .updateTable("threads")
    .set({ generation: sql`generation + 1`, doubted_generation: sql`generation + 1` })
    .where("id", "=", id)
    .execute();
}

const markDone = preparedRow((db, id: Slot<number>, generation: Slot<number>) =>
  db
    .updateTable("threads")
    .set({ done_generation: generation, invited_at: null })
    .where("id", "=", id)
    .where("generation", "=", generation)
    .returning("id"),
);

/** False if the generation has moved on meanwhile, in which case there is more to do. */
export async function finishGeneration(db: Database, { id, generation }: ThreadRow) {
  return (await markDone(db, id, generation)) !== undefined;
}

export function isUpToDate({ generation, done_generation }: ThreadRow): boolean {
  return done_generation >= generation;
}

const selectChange = preparedRow((db, threadId: Slot<number>) =>
  db.selectFrom("changes").select("change").where("thread_id", "=", threadId),
);

const parseChange = rememberParsed(changeSchema);

export async function getChange(db: Database, threadId: number): Promise<Change | null> {
  const row = await selectChange(db, threadId);
  return row ? parseChange(row.change) : null;
}

const upsertChange = prepared((db, thread_id: Slot<number>, change: Slot<string>) =>
  db
    .insertInto("changes")
    .values({ thread_id, change })
    .onConflict((conflict) => conflict.column("thread_id").doUpdateSet({ change })),
);

export async function saveChange(db: Database, threadId: number, change: Change): Promise<void> {
  await upsertChange(db, threadId, JSON.stringify(change));
  if (change.mergedAt) await updateThread(db, threadId, { merged_at: change.mergedAt });
}

export async function getComment(db: Database, threadId: number): Promise<string | null> {
  const query = db.selectFrom("comments").select("body").where("thread_id", "=", threadId);
  return (await query.executeTakeFirst())?.body ?? null;
}

const upsertComment = prepared((db, thread_id: Slot<number>, body: Slot<string>) =>
  db
    .insertInto("comments")
    .values({ thread_id, body })
    .onConflict((conflict) => conflict.column("thread_id").doUpdateSet({ body })),
);

export async function saveComment(db: Database, threadId: number, body: string | null) {
  if (body === null) await db.deleteFrom("comments").where("thread_id", "=", threadId).execute();
  else await upsertComment(db, threadId, body);
}
