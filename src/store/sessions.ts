import type { Database } from "./tables.js";

/** Also deletes the sessions that have run out, which nothing else has to do then. */
export async function saveSession(db: Database, digest: string, endsAt: number): Promise<void> {
  await db.deleteFrom("sessions").where("ends_at", "<=", Date.now()).execute();
  await db.insertInto("sessions").values({ digest, ends_at: endsAt }).execute();
}

export async function isSessionOpen(db: Database, digest: string): Promise<boolean> {
  const session = await db
    .selectFrom("sessions")
    .select("ends_at")
    .where("digest", "=", digest)
    .executeTakeFirst();
  return session !== undefined && session.ends_at > Date.now();
}

export async function deleteSession(db: Database, digest: string): Promise<void> {
  await db.deleteFrom("sessions").where("digest", "=", digest).execute();
}
