import type { Commit } from "../verdict/timeline.js";
import { inChunks } from "./commits.js";
import type { Database } from "./tables.js";
import type { ThreadRow } from "./threads.js";

/** Replaces the commits that can have broken a build. Call it in a transaction. */
export async function saveSuspects(
  db: Database,
  { id, repository_id }: ThreadRow,
  suspects: { commit: Commit }[],
) {
  await db.deleteFrom("suspects").where("thread_id", "=", id).execute();
  const rows = new Map(
    suspects.map(({ commit: { sha, number } }) => [
      sha,
      { repository_id, thread_id: id, sha, number },
    ]),
  );
  for (const chunk of inChunks([...rows.values()])) {
    await db.insertInto("suspects").values(chunk).execute();
  }
}

/** The threads of the failed builds whose range holds a pull request, oldest first. */
export function findBuildsSuspecting(db: Database, repositoryId: number, number: number) {
  const suspecting = db
    .selectFrom("suspects")
    .select("thread_id")
    .where("repository_id", "=", repositoryId)
    .where("number", "=", number);
  return db.selectFrom("threads").selectAll().where("id", "in", suspecting).orderBy("id").execute();
}
