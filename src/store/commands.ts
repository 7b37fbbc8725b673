import { z } from "zod";
import { prepared, type Slot } from "./prepared.js";
import type { Database } from "./tables.js";
import type { ThreadRow } from "./threads.js";

/** A comment that holds commands. */
const commentSchema = z.object({
  id: z.number(),
  author: z.string(),
  url: z.string(),
  body: z.string(),
  at: z.number(),
});

export type CommandComment = z.output<typeof commentSchema>;

export interface PendingCommand extends CommandComment {
  receivedAt: number;
}

/** False for a redelivery. */
export async function saveCommand(
  db: Database,
  thread: ThreadRow,
  comment: CommandComment,
  now: number,
) {
  const saved = await db
    .insertInto("commands")
    .values({
      repository_id: thread.repository_id,
      thread_id: thread.id,
      comment_id: comment.id,
      author: comment.author.toLowerCase(),
      received_at: now,
      pending: JSON.stringify(comment),
    })
    .onConflict((conflict) => conflict.columns(["thread_id", "comment_id"]).doNothing())
    .returning("comment_id")
    .executeTakeFirst();
  return saved !== undefined;
}

const selectPending = prepared((db, threadId: Slot<number>) =>
  db
    .selectFrom("commands")
    .select(["pending", "received_at"])
    .where("thread_id", "=", threadId)
    .where("pending", "is not", null)
    .orderBy("comment_id"),
);

/** In the order in which they were said. */
export async function pendingCommands(db: Database, threadId: number): Promise<PendingCommand[]> {
  const rows = await selectPending(db, threadId);
  return rows.map((row) => ({
    ...commentSchema.parse(JSON.parse(row.pending ?? "")),
    receivedAt: row.received_at,
  }));
}

export async function finishCommand(db: Database, threadId: number, commentId: number) {
  await db
    .updateTable("commands")
    .set({ pending: null })
    .where("thread_id", "=", threadId)
    .where("comment_id", "=", commentId)
    .execute();
}

/** How many its author gave in the repository within `window`, up to and including this one. */
export async function countCommands(
  db: Database,
  repositoryId: number,
  command: PendingCommand,
  window: number,
) {
  const { count } = await db
    .selectFrom("commands")
    .select((it) => it.fn.countAll<number>().as("count"))
    .where("repository_id", "=", repositoryId)
    .where("author", "=", command.author.toLowerCase())
    .where("received_at", ">", command.receivedAt - window)
    .where("comment_id", "<=", command.id)
    .executeTakeFirstOrThrow();
  return count;
}
