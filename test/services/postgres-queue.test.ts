import { sql } from "kysely";
import { openQueue } from "../../src/queue/open-queue.js";
import { openDatabase } from "../../src/store/open-database.js";
import { connect, jobsOf, queueContract, ticket } from "../queue/queue-contract.js";
import { waitFor } from "../support/github/index.js";
import { usePostgres } from "./use-postgres.js";

const postgres = usePostgres();

describe("the queue's contract", () => queueContract(() => postgres.createDatabase()));

test("a slow job stays with its replica, while a dead replica's passes to another", async () => {
  const url = await postgres.createDatabase();
  const [slow, dead, other] = await Promise.all([url, url, url].map(connect));
  for (const [job, { queue }] of Object.entries({ slow, dead })) {
    await queue.add(ticket(job));
    expect(await queue.take("live", 1)).toHaveLength(1);
  }
  await dead.close();

  const hasExpired = async () => (await other.queue.stats()).ready > 0;
  await waitFor(hasExpired, { timeoutMs: 40_000 });
  expect(jobsOf(await other.queue.take("live", 5))).toEqual(["dead"]);
  await Promise.all([slow.close(), other.close()]);
});

test("upkeep that fails leaves no broken connection in the pool", async () => {
  const db = await openDatabase(await postgres.createDatabase());
  const errors = [];
  const queue = await openQueue(db, (error) => errors.push(error));
  await sql`drop table pgboss.archive`.execute(db);
  await waitFor(() => errors.length > 0);

  const everyConnection = Array.from({ length: 10 }, () => sql`select pg_sleep(0.1)`.execute(db));
  await expect(Promise.all(everyConnection)).resolves.toHaveLength(10);
  await queue.close();
  await db.destroy();
});
