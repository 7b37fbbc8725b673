import { pino } from "pino";
import { Workers } from "../../src/queue/workers.js";
import { waitFor } from "../support/github/index.js";
import { connect, ticket } from "./queue-contract.js";

const log = pino({ level: "silent" });
const never = new Promise(() => {});
let queue, close, workers, started;

beforeEach(async () => ({ queue, close } = await connect(":memory:")));
afterEach(() => workers.stop(0).then(close));

function startWorkers(handle, on = queue) {
  started = [];
  workers = new Workers(on, {
    handle: async (job) => (started.push(job), (await handle(job)) ?? null),
    attempts: 2,
    logFor: () => log,
    giveWay: async () => {},
    hide: (text) => text,
  });
  workers.start();
}

const addMany = (count, job, installation) =>
  Promise.all(Array.from({ length: count }, () => workers.add(ticket(job, { installation }))));
const countOf = (job) => started.filter((each) => each === job).length;

test("one installation's backlog holds up none of another's burst", async () => {
  startWorkers((job) => job === "stuck" && never);
  await addMany(1000, "stuck", 1);
  await addMany(60, "burst", 2);
  await waitFor(() => countOf("burst") === 60);
  expect(countOf("stuck")).toBeLessThanOrEqual(10);
});

test("a backlog is worked off whole, each job once", async () => {
  startWorkers(() => null);
  const jobs = Array.from({ length: 400 }, (_, index) => index);
  await Promise.all(jobs.map((job) => workers.add(ticket(job))));
  await waitFor(async () => Object.values(await queue.stats()).every((count) => count === 0));
  expect(started.sort((a, b) => a - b)).toEqual(jobs);
});

test("asking to be run again is no failure", async () => {
  startWorkers(() => started.length < 5 && { againAt: Date.now() });
  await workers.add(ticket("a"));
  await waitFor(() => started.length === 5);
  expect(await queue.listSetAside()).toEqual([]);
});

test("a recurring job is never set aside", async () => {
  await queue.add(ticket("poll", { key: "poll", attempts: 50 }));
  startWorkers(() => Promise.reject(new Error("The master is down")));
  await waitFor(async () => (await queue.stats()).delayed === 1);
  expect(await queue.listSetAside()).toEqual([]);
});

test("a job does not run again while the queue cannot note that it is done", async () => {
  let refusals = 0;
  const finish = (claim) => (++refusals < 3 ? Promise.reject(new Error()) : queue.finish(claim));
  startWorkers(() => null, { ...queue, finish });
  await workers.add(ticket("a"));
  await waitFor(async () => refusals === 3 && (await queue.stats()).running === 0);
  expect(started).toEqual(["a"]);
});

test("stopping gives back what is running too long, and what had not begun", async () => {
  startWorkers(() => never);
  await addMany(10, "a", 1);
  await waitFor(() => started.length === 4);
  await workers.stop(10);
  expect(await queue.stats()).toMatchObject({ ready: 10, running: 0 });
});
