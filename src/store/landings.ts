import { pullRequestOf } from "../history/claims.js";
import { DAY } from "../history/incident.js";
import { inChunks } from "./commits.js";
import type { Database } from "./tables.js";

// The order in which commits reached the default branch, as pushes told it. It says which green
// builds hold a pull request, without a request to GitHub for each of them.

const KEPT_FOR = 30 * DAY;

/** `before` is the branch's former head, or null if the push may have dropped it. */
export async function saveLandings(
  db: Database,
  repositoryId: number,
  before: string | null,
  commits: { sha: string; message: string }[],
  at: number,
): Promise<void> {
  const rows = commits.map(({ sha, message }, index) => ({
    ...{ repository_id: repositoryId, sha, at },
    previous: commits[index - 1]?.sha ?? before,
    number: pullRequestOf(message),
  }));
  for (const chunk of inChunks(rows)) {
    await db
      .insertInto("landings")
      .values(chunk)
      .onConflict((conflict) => conflict.columns(["repository_id", "sha"]).doNothing())
      .execute();
  }
  await db
    .deleteFrom("landings")
    .where("repository_id", "=", repositoryId)
    .where("at", "<", at - KEPT_FOR)
    .execute();
}

export function findLandings(db: Database, repositoryId: number, number: number) {
  return landingsIn(db, repositoryId).where("number", "=", number).execute();
}

export function landingsSince(db: Database, repositoryId: number, since: number) {
  return landingsIn(db, repositoryId).where("at", ">=", since).execute();
}

function landingsIn(db: Database, repositoryId: number) {
  const query = db.selectFrom("landings").select(["sha", "previous", "at"]);
  return query.where("repository_id", "=", repositoryId);
}
