import type { Selectable } from "kysely";
import type { Streak } from "../decide/streak.js";
import { prepared, type Operand, type Slot } from "./prepared.js";
import { rememberParsed } from "./remember-parsed.js";
import { streakSchema } from "./schemas.js";
import { flag, type Database, type Tables } from "./tables.js";

export interface StoredStreak extends Streak {
  id: number;
  threadId: number;
  /** The id of the breakage's first streak. Null until it has been compared with the others. */
  breakageId: number | null;
}

export async function addStreak(
  db: Database,
  repositoryId: number,
  threadId: number,
  streak: Streak,
): Promise<void> {
  const identity = { repository_id: repositoryId, thread_id: threadId };
  await db
    .insertInto("streaks")
    .values({ ...identity, builder_url: streak.opened.builderUrl, ...toRow(streak) })
    .execute();
}

export async function saveStreak(db: Database, stored: StoredStreak): Promise<void> {
  const { id, threadId, breakageId, ...streak } = stored;
  const values = { ...toRow(streak), breakage_id: breakageId };
  await db.updateTable("streaks").set(values).where("id", "=", id).execute();
}

/** Those that a further build of the builder can still change. */
export function activeStreaksOf(db: Database, repositoryId: number, builderUrl: string) {
  return toStreaks(
    streaksIn(db, repositoryId).where("builder_url", "=", builderUrl).where("is_settled", "=", 0),
  );
}

export function streaksOfThread(db: Database, repositoryId: number, threadId: number) {
  return toStreaks(streaksIn(db, repositoryId).where("thread_id", "=", threadId));
}

export function streaksOfBreakages(db: Database, repositoryId: number, ids: number[]) {
  if (ids.length === 0) return Promise.resolve([]);
  return toStreaks(streaksIn(db, repositoryId).where("breakage_id", "in", ids));
}

/** With `or`, SQLite would read all the repository's streaks. */
const selectRecent = prepared((db, repositoryId: Slot<number>, since: Slot<number>) => {
  const own = streaksIn(db, repositoryId);
  return own.where("ended_at", "is", null).unionAll(own.where("ended_at", ">", since));
});

/** Those that are still red, or ended after `since`. */
export function recentStreaks(db: Database, repositoryId: number, since = Number.MAX_SAFE_INTEGER) {
  return toStreaks({ execute: () => selectRecent(db, repositoryId, since) });
}

const selectRedSuspecting = prepared((db, repositoryId: Slot<number>, number: Slot<number>) =>
  db
    .selectFrom("suspects")
    .innerJoin("streaks", "streaks.thread_id", "suspects.thread_id")
    .select("breakage_id")
    .distinct()
    .where("suspects.repository_id", "=", repositoryId)
    .where("number", "=", number)
    .where("ended_at", "is", null),
);

/** The ids of the breakages that are still red on a builder whose range holds a pull request. */
export async function breakagesSuspecting(db: Database, repositoryId: number, number: number) {
  const rows = await selectRedSuspecting(db, repositoryId, number);
  return rows.flatMap(({ breakage_id }) => breakage_id ?? []);
}

/** The builders of all repositories that have a streak which is still red. */
export async function redBuilders(db: Database): Promise<string[]> {
  const rows = await db
    .selectFrom("streaks")
    .select("builder_url")
    .distinct()
    .where("repository_id", "in", db.selectFrom("repositories").select("id"))
    .where("ended_at", "is", null)
    .execute();
  return rows.map(({ builder_url }) => builder_url);
}

// No build will end the red streaks of a builder or a branch that is gone. Should it come back, its
// next red build begins a new one.

export async function forgetRedBuilder(db: Database, builderUrl: string) {
  await deleteRed(db).where("builder_url", "=", builderUrl).execute();
}

export async function forgetRedBranch(db: Database, repositoryId: number, branch: string) {
  for (const { id, opened } of await recentStreaks(db, repositoryId))
    if (opened.branch === branch) await deleteRed(db).where("id", "=", id).execute();
}

function deleteRed(db: Database) {
  return db.deleteFrom("streaks").where("ended_at", "is", null);
}

/** `review_at` asks for a thread's timeline to be read again, and `tell_at` for its suspects to hear. */
export type StreakTask = "review_at" | "tell_at";

/** Null takes the task back. */
export async function scheduleStreaks(
  db: Database,
  threadIds: number[],
  task: StreakTask,
  at: number | null,
): Promise<void> {
  if (threadIds.length === 0) return;
  await db.updateTable("streaks").set(task, at).where("thread_id", "in", threadIds).execute();
}

export function dueStreaks(db: Database, repositoryId: number, task: StreakTask) {
  return toStreaks(streaksIn(db, repositoryId).where(task, "<=", Date.now()));
}

function streaksIn(db: Database, repositoryId: Operand<number>) {
  return db.selectFrom("streaks").selectAll().where("repository_id", "=", repositoryId);
}

function toRow(streak: Streak) {
  return {
    ended_at: streak.end && (streak.end.finishedAt ?? Date.now()),
    is_settled: flag(streak.end !== null && streak.review?.isSettled === true),
    streak: JSON.stringify(streak),
  };
}

const parseStreak = rememberParsed(streakSchema);

/** Oldest first. They are sorted here, or SQLite might choose its index for the order. */
async function toStreaks(query: { execute(): Promise<Selectable<Tables["streaks"]>[]> }) {
  const rows = (await query.execute()).sort((a, b) => a.id - b.id);
  return rows.map(({ id, thread_id: threadId, breakage_id: breakageId, streak }): StoredStreak =>
    Object.assign({ id, threadId, breakageId }, parseStreak(streak)),
  );
}
