import { sql } from "kysely";
import { useTemporaryPaths } from "../support/temporary-paths.js";
import { connect, jobsOf, queueContract, ticket } from "./queue-contract.js";

const newPath = useTemporaryPaths();

describe("the queue's contract", () => queueContract(() => newPath("triage.db")));

test("every job is added in a synced commit", async () => {
  const { db, queue, close } = await connect(newPath("triage.db"));
  await sql`create table levels (level integer)`.execute(db);
  await sql`create temp trigger note_level after insert on jobs
    begin insert into levels select synchronous from pragma_synchronous; end`.execute(db);
  for (const job of ["a", "b", "c"]) await queue.add(ticket(job));

  const FULL = { level: 2 };
  expect((await sql`select level from levels`.execute(db)).rows).toEqual([FULL, FULL, FULL]);
  await close();
});

test("a claim that could not be settled stays with its worker", async () => {
  const { db, queue, close } = await connect(newPath("triage.db"));
  await queue.add(ticket("a"));
  const [claim] = await queue.take("live", 1);
  await sql`pragma query_only = on`.execute(db);
  await expect(queue.finish(claim)).rejects.toMatchObject({ code: "SQLITE_READONLY" });
  expect(jobsOf(await queue.take("live", 1))).toEqual([]);
  await close();
});
