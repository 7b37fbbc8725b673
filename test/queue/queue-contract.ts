import { openQueue } from "../../src/queue/open-queue.js";
import { openDatabase } from "../../src/store/open-database.js";
import { waitFor } from "../support/github/index.js";

const HOUR = 3_600_000;
const EMPTY = { ready: 0, running: 0, delayed: 0, setAside: 0, oldestAge: 0 };

export const ticket = (job, rest = {}) => ({
  job,
  lane: "live",
  installation: 1,
  runAt: Date.now(),
  attempts: 0,
  error: null,
  ...rest,
});
export const jobsOf = (claims) => claims.map(({ job }) => job);

export async function connect(url) {
  const db = await openDatabase(url);
  const queue = await openQueue(db, () => {});
  return { db, queue, close: () => queue.close().then(() => db.destroy()) };
}

/** What every queue promises. `newDatabase` gives the URL of an empty one. */
export function queueContract(newDatabase) {
  let url, queue, close;
  beforeEach(async () => ({ queue, close } = await connect((url = await newDatabase()))));
  afterEach(() => close());

  async function claim(job, rest = {}) {
    await queue.add(ticket(job, rest));
    return (await queue.take(rest.lane ?? "live", 1))[0];
  }

  test("a ticket comes back as it went in, whatever its text", async () => {
    const sent = ticket({ text: "nul \0, half \ud83d, '$1' \\u0000 é" }, { installation: 2 ** 40 });
    await queue.add(sent);
    expect(await queue.take("live", 5)).toEqual([{ ...sent, id: expect.any(String) }]);
  });

  test("a lane gives its own jobs, oldest first, and no more than asked for", async () => {
    await queue.add(ticket("other", { lane: "background" }));
    for (const job of ["a", "b", "c"]) await queue.add(ticket(job));
    expect(jobsOf(await queue.take("live", 2)).sort()).toEqual(["a", "b"]);
    expect(jobsOf(await queue.take("live", 2))).toEqual(["c"]);
    expect(await queue.take("live", 2)).toEqual([]);
  });

  test("of jobs added and taken all at once, each is given out once", async () => {
    const jobs = Array.from({ length: 60 }, (_, index) => index);
    await Promise.all(jobs.map((job) => queue.add(ticket(job))));
    const claims = (await Promise.all([1, 2, 3].map(() => queue.take("live", 15)))).flat();
    claims.push(...(await queue.take("live", 60)));
    expect(jobsOf(claims).sort((a, b) => a - b)).toEqual(jobs);
  });

  test("a job is not given out before its time", async () => {
    const runAt = Date.now() + 300;
    await queue.add(ticket("later", { runAt: runAt + HOUR }));
    await queue.add(ticket("soon", { runAt }));
    const { job } = await waitFor(async () => (await queue.take("live", 5))[0]);
    expect(job).toBe("soon");
    expect(Date.now()).toBeGreaterThanOrEqual(runAt);
  });

  test("a recurring job stays one job, however often it is added", async () => {
    const poll = (key) => ticket(key, { lane: "buildbot", key });
    await Promise.all(["a", "a", "b", "a"].map((key) => queue.add(poll(key))));
    const claims = await queue.take("buildbot", 5);
    expect(jobsOf(claims).sort()).toEqual(["a", "b"]);

    const [recurring, ending] = claims;
    await queue.add(poll(recurring.key));
    expect(await queue.take("buildbot", 5)).toEqual([]);
    await Promise.all([
      queue.replace(recurring, poll(recurring.key)),
      queue.add(poll(recurring.key)),
    ]);
    await queue.finish(ending);
    expect(jobsOf(await queue.take("buildbot", 5))).toEqual([recurring.key]);
    await queue.add(poll(ending.key));
    expect(jobsOf(await queue.take("buildbot", 5))).toEqual([ending.key]);
  });

  test("a finished job is gone", async () => {
    await queue.finish(await claim("a"));
    expect(await queue.stats()).toEqual(EMPTY);
  });

  test("a claim is replaced by exactly one job", async () => {
    const next = ticket("a", { lane: "crowded", attempts: 1, error: "502" });
    await queue.replace(await claim("a"), next);
    expect(await queue.take("live", 5)).toEqual([]);
    expect(await queue.take("crowded", 5)).toEqual([{ ...next, id: expect.any(String) }]);
  });

  test("a job that is set aside waits for a retry, and then starts afresh, once", async () => {
    await queue.setAside({ ...(await claim("a", { lane: "buildbot" })), attempts: 9, error: "no" });
    expect(await queue.take("buildbot", 5)).toEqual([]);
    const [aside] = await queue.listSetAside();
    expect(aside).toMatchObject({ job: "a", attempts: 9, error: "no" });

    await Promise.all([queue.retry(aside), queue.retry(aside)]);
    expect(await queue.listSetAside()).toEqual([]);
    expect(await queue.take("buildbot", 5)).toMatchObject([{ job: "a", attempts: 0, error: null }]);
  });

  test("an installation's jobs are discarded for good, also one in hand", async () => {
    const inHand = await claim("in hand");
    await queue.add(ticket("waiting"));
    await queue.add(ticket("another's", { installation: 2 }));
    await queue.discard(1);
    await queue.replace(inHand, ticket("in hand"));
    expect(jobsOf(await queue.take("live", 5))).toEqual(["another's"]);
  });

  test("the stats count each job in one state, and tell the oldest one's wait", async () => {
    await queue.setAside(await claim("aside"));
    await claim("running");
    await queue.add(ticket("delayed", { runAt: Date.now() + HOUR }));
    await Promise.all([queue.add(ticket("ready")), queue.add(ticket("ready"))]);
    await waitFor(async () => (await queue.stats()).oldestAge > 50);
    const { oldestAge, ...counts } = await queue.stats();
    expect(counts).toEqual({ ready: 2, running: 1, delayed: 1, setAside: 1 });
    expect(oldestAge).toBeLessThan(60_000);
  });

  test("a claim that its process never settled comes round again", async () => {
    await claim("a");
    await close();
    ({ queue, close } = await connect(url));
    const again = await waitFor(async () => (await queue.take("live", 1))[0], {
      timeoutMs: 40_000,
    });
    expect(again.job).toBe("a");
  });
}
