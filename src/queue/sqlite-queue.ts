import { sql, type Compilable } from "kysely";
import type { Database } from "../store/tables.js";
import {
  batchWrites,
  freshTicket,
  SET_ASIDE,
  toClaim,
  type Claim,
  type Queue,
  type Ticket,
} from "./queue.js";

/**
 * The queue on SQLite, for one server. What it has claimed is known only in memory, so after a
 * crash every unfinished job is simply ready again.
 */
export function sqliteQueue<Job>(db: Database): Queue<Job> {
  const claimed = new Set<number>();
  const commit = batchWrites((statements: Compilable[]) => commitToDisk(db, statements));
  const row = (ticket: Ticket<Job>, lane: string = ticket.lane) => ({
    lane,
    installation: ticket.installation,
    run_at: ticket.runAt,
    ticket: JSON.stringify(ticket),
  });
  const settle = async ({ id }: Claim<Job>, next: ReturnType<typeof row> | null) => {
    const statement = next
      ? db.updateTable("jobs").set(next).where("id", "=", Number(id))
      : db.deleteFrom("jobs").where("id", "=", Number(id));
    await commit(statement);
    claimed.delete(Number(id));
  };
  const inLane = (lane: string) =>
    db.selectFrom("jobs").select(["id", "ticket"]).where("lane", "=", lane).orderBy("run_at");
  const isUnclaimed = () =>
    sql<boolean>`id not in (select value from json_each(${JSON.stringify([...claimed])}))`;

  const insert = (ticket: Ticket<Job>) => {
    const values = row(ticket);
    if (ticket.key === undefined) return db.insertInto("jobs").values(values);
    const twin = inLane(ticket.lane).where(sql`ticket ->> 'key'`, "=", ticket.key);
    return db
      .insertInto("jobs")
      .columns(["lane", "installation", "run_at", "ticket"])
      .expression(sql`select ${sql.join(Object.values(values))} where not exists ${twin}`);
  };

  return {
    add: (ticket) => commit(insert(ticket)),
    async take(lane, most) {
      const due = inLane(lane).where("run_at", "<=", Date.now()).where(isUnclaimed());
      const rows = (await due.limit(most).execute()).filter(({ id }) => !claimed.has(id));
      for (const { id } of rows) claimed.add(id);
      return rows.map(toClaim<Job>);
    },
    finish: (claim) => settle(claim, null),
    replace: (claim, next) => settle(claim, row(next)),
    setAside: (claim) => settle(claim, row(claim, SET_ASIDE)),
    listSetAside: async () => (await inLane(SET_ASIDE).execute()).map(toClaim<Job>),
    retry: (claim) => settle(claim, row(freshTicket(claim))),
    discard: (installation) =>
      commit(db.deleteFrom("jobs").where("installation", "=", installation)),
    async stats() {
      const now = Date.now();
      const isReady = sql`lane <> ${SET_ASIDE} and run_at <= ${now} and ${isUnclaimed()}`;
      const running = claimed.size;
      const counts = await db
        .selectFrom("jobs")
        .select([
          sql<number>`count(*) filter (where ${isReady})`.as("ready"),
          sql<number>`count(*) filter (where lane <> ${SET_ASIDE} and run_at > ${now})`.as(
            "delayed",
          ),
          sql<number>`count(*) filter (where lane = ${SET_ASIDE})`.as("setAside"),
          sql<number>`coalesce(${now} - min(run_at) filter (where ${isReady}), 0)`.as("oldestAge"),
        ])
        .executeTakeFirstOrThrow();
      return { ...counts, running };
    },
    close: () => Promise.resolve(),
  };
}

/**
 * Only the queue waits for the disk. Its sync covers all that came before in the write-ahead log,
 * so whatever a power cut takes belongs to a job that is unfinished, and runs again.
 */
function commitToDisk(db: Database, statements: Compilable[]): Promise<void> {
  return db.connection().execute(async (connection) => {
    await sql`pragma synchronous = FULL`.execute(connection);
    await connection.transaction().execute(async (on) => {
      for (const statement of statements) await on.executeQuery(statement);
    });
    await sql`pragma synchronous = NORMAL`.execute(connection);
  });
}
