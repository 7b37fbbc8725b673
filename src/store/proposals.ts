import type { ThreadDetails } from "../github/schemas.js";
import type { Claim } from "../history/claims.js";
import { atomically } from "./open-database.js";
import type { Database } from "./tables.js";

// What open pull requests say that they revert or fix. Unlike an outcome, this moves no verdict.

const SHORTEST_SHA = 7;

/** Replaces what one pull request proposes. */
export function saveProposals(
  db: Database,
  repositoryId: number,
  { thread, base, editedAt }: ThreadDetails,
  claims: Claim[],
) {
  const rows = claims.map(({ kind, number, commit }) => ({
    ...{ repository_id: repositoryId, by_number: thread.number, url: thread.url },
    ...{ kind, subject: commit ?? `#${number ?? ""}`, branch: base, at: editedAt },
  }));
  return atomically(db, async (on) => {
    const all = on.deleteFrom("proposals").where("repository_id", "=", repositoryId);
    await all.where("by_number", "=", thread.number).execute();
    if (rows.length === 0) return;
    await on
      .insertInto("proposals")
      .values(rows)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  });
}

export async function hasProposals(db: Database, repositoryId: number, byNumber: number) {
  const rows = await proposalsIn(db, repositoryId).where("by_number", "=", byNumber).execute();
  return rows.length > 0;
}

/** Those that name a commit, by its pull request or by any start of its SHA. */
export function proposalsAbout(
  db: Database,
  repositoryId: number,
  { sha, number }: { sha: string; number: number | null },
) {
  const starts = Array.from(sha, (_, index) => sha.slice(0, index + 1)).slice(SHORTEST_SHA - 1);
  const subjects = [...starts, `#${number ?? ""}`];
  return proposalsIn(db, repositoryId).where("subject", "in", subjects).orderBy("at").execute();
}

function proposalsIn(db: Database, repositoryId: number) {
  const query = db.selectFrom("proposals").select(["kind", "by_number", "branch", "url"]);
  return query.where("repository_id", "=", repositoryId);
}
