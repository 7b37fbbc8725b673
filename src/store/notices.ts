import type { Database } from "./tables.js";

// Who was told of which breakage. A recipient is `#12` for a pull request, or a commit's SHA.

export async function recipientsOf(db: Database, repositoryId: number, breakageId: number) {
  const rows = await noticesIn(db, repositoryId).where("breakage_id", "=", breakageId).execute();
  return rows.map(({ recipient }) => recipient);
}

export async function recipientsSince(db: Database, repositoryId: number, since: number) {
  const rows = await noticesIn(db, repositoryId).where("created_at", ">", since).execute();
  return new Set(rows.map(({ recipient }) => recipient));
}

export async function saveNotice(
  db: Database,
  repository_id: number,
  breakage_id: number,
  recipient: string,
) {
  await db
    .insertInto("notices")
    .values({ repository_id, breakage_id, recipient, created_at: Date.now() })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

function noticesIn(db: Database, repositoryId: number) {
  return db.selectFrom("notices").select("recipient").where("repository_id", "=", repositoryId);
}
