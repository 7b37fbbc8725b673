import { sql } from "kysely";
import { openQueue } from "../../src/queue/open-queue.js";
import { openDatabase } from "../../src/store/open-database.js";
import { connect, jobsOf, queueContract, ticket } from "../queue/queue-contract.js";
import { waitFor } from "../support/github/index.js";
import { usePostgres } from "./use-postgres.js";

const postgres = usePostgres();

describe("the queue's contract", () => queueContract(() => postgres.createDatabase()));

test("a job that takes too long passes to another replica, and ends as one job", async () => {
  const url = await postgres.createDatabase();
  const [slow, other] = await Promise.all([url, url].map(connect));
  await Promise.all(["a", "b"].map((job) => slow.queue.add(ticket(job))));
  const held = await slow.queue.take("live", 2);
  await waitFor(async () => (await other.queue.stats()).ready === 2, { timeoutMs: 40_000 });

  // The replica that is still working on a job does not begin it a second time.
  expect(await slow.queue.take("live", 1)).toEqual([]);
  const [taken] = await other.queue.take("live", 5);
  await other.queue.replace(taken, ticket("next"));
  await slow.queue.replace(
    held.find(({ id }) => id === taken.id),
    ticket("next"),
  );
  expect(jobsOf(await other.queue.take("live", 5))).toEqual(["next"]);
  await Promise.all([slow.close(), other.close()]);
});

test("a query that fails is an error, and not an empty queue", async () => {
  const { db, queue, close } = await connect(await postgres.createDatabase());
  await queue.add(ticket("a"));
  await sql`alter table pgboss.job rename to moved`.execute(db);
  await expect(queue.take("live", 1)).rejects.toMatchObject({ code: "42P01" });
  await close();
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
