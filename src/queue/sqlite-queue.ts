import { sql, type Insertable } from "kysely";
import { atomically, durably } from "../store/open-database.js";
import { prepared, type Operand, type Slot } from "../store/prepared.js";
import type { Database, Tables } from "../store/tables.js";
import {
  batchWrites,
  freshTicket,
  SET_ASIDE,
  toClaim,
  type ClaimedJob,
  type Queue,
  type Ticket,
} from "./queue.js";

/**
 * The queue on SQLite, for one server. What it has claimed is known only in memory, so after a
 * crash every unfinished job is simply ready again.
 */
export function sqliteQueue<Job>(db: Database): Queue<Job> {
  const claimed = new Set<number>();
  const write = batchWrites((writes: Write[]) => commitAll(db, writes));
  const commit = (run: Write["run"], isDurable = true) => write({ run, isDurable });
  const row = (ticket: Ticket<Job>, lane: string = ticket.lane) => ({
    lane,
    installation: ticket.installation,
    run_at: ticket.runAt,
    ticket: JSON.stringify(ticket),
  });
  const settle = async ({ id }: ClaimedJob<Job>, next: ReturnType<typeof row> | null) => {
    await (next
      ? commit((on) => updateJob(on, Number(id), next))
      : commit((on) => deleteJob(on, Number(id)), false));
    claimed.delete(Number(id));
  };
  const inLane = (lane: string) =>
    db.selectFrom("jobs").select(["id", "ticket"]).where("lane", "=", lane).orderBy("run_at");

  const insert = (on: Database, ticket: Ticket<Job>) => {
    const values = row(ticket);
    if (ticket.key === undefined) return insertJob(on, values);
    const twin = inLane(ticket.lane).where(sql`ticket ->> 'key'`, "=", ticket.key);
    return on
      .insertInto("jobs")
      .columns(["lane", "installation", "run_at", "ticket"])
      .expression(sql`select ${sql.join(Object.values(values))} where not exists ${twin}`)
      .execute();
  };

  return {
    add: (ticket) => commit((on) => insert(on, ticket)),
    async take(lane, most) {
      const due = await selectDue(db, lane, Date.now(), JSON.stringify([...claimed]), most);
      const rows = due.filter(({ id }) => !claimed.has(id));
      for (const { id } of rows) claimed.add(id);
      return rows.map(toClaim<Job>);
    },
    finish: (claim) => settle(claim, null),
    replace: (claim, next) => settle(claim, row(next)),
    setAside: (claim) => settle(claim, row(claim, SET_ASIDE)),
    listSetAside: async () => (await inLane(SET_ASIDE).execute()).map(toClaim<Job>),
    retry: (claim) => settle(claim, row(freshTicket(claim))),
    discard: (installation) =>
      commit((on) => on.deleteFrom("jobs").where("installation", "=", installation).execute()),
    async stats() {
      const now = Date.now();
      const isUnclaimed = isNotAmong(JSON.stringify([...claimed]));
      const isReady = sql`lane <> ${SET_ASIDE} and run_at <= ${now} and ${isUnclaimed}`;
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

type JobRow = Insertable<Tables["jobs"]>;

const insertJob = prepared((db, row: Slot<JobRow>) => db.insertInto("jobs").values(row));
const updateJob = prepared((db, id: Slot<number>, row: Slot<JobRow>) =>
  db.updateTable("jobs").set(row).where("id", "=", id),
);
const deleteJob = prepared((db, id: Slot<number>) => db.deleteFrom("jobs").where("id", "=", id));

/** `ids` is a JSON list. */
function isNotAmong(ids: Operand<string>) {
  return sql`id not in (select value from json_each(${ids}))`;
}

/** `+ 0` stops SQLite from planning the query anew whenever its limit is bound. */
const selectDue = prepared(
  (_db, lane: Slot<string>, now: Slot<number>, claimed: Slot<string>, most: Slot<number>) =>
    sql<{ id: number; ticket: string }>`
      select id, ticket from jobs where lane = ${lane} and run_at <= ${now} and ${isNotAmong(claimed)}
      order by run_at limit ${most} + 0`,
);

interface Write {
  run: (db: Database) => Promise<unknown>;
  /** False for the end of a job. If a power cut takes that, the job runs again, which is harmless. */
  isDurable: boolean;
}

function commitAll(db: Database, writes: Write[]): Promise<void> {
  const commit = writes.some(({ isDurable }) => isDurable) ? durably : atomically;
  return commit(db, async (on) => {
    for (const { run } of writes) await run(on);
  });
}
