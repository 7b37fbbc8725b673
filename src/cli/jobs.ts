import { openQueue } from "../queue/open-queue.js";
import type { Queue } from "../queue/queue.js";
import type { Job } from "../app/services.js";
import { complain, harmless, print, tell } from "./terminal.js";
import { settingsFor, withDatabase, type DatabaseOptions } from "./with-database.js";

export function listJobs(options: DatabaseOptions): Promise<void> {
  return withQueue(options, async (queue) => {
    const claims = await queue.listSetAside();
    if (claims.length === 0) tell("No job is set aside.");
    for (const { id, job, error } of claims) {
      const reason = error?.replace(/\s+/g, " ") ?? "It kept ending its process";
      await print(harmless([id, job.type, job.about ?? "-", reason].join("\t")));
    }
  });
}

export function retryJobs(ids: string[], options: DatabaseOptions): Promise<void> {
  return withQueue(options, async (queue) => {
    const claims = (await queue.listSetAside()).filter(
      ({ id }) => ids.length === 0 || ids.includes(id),
    );
    const unknown = ids.filter((id) => !claims.some((claim) => claim.id === id));
    if (unknown.length > 0) throw new Error(`No such job is set aside: ${unknown.join(", ")}`);
    await Promise.all(claims.map((claim) => queue.retry(claim)));
    tell(`Jobs put back in the queue: ${claims.length}.`);
  });
}

function withQueue(
  options: DatabaseOptions,
  work: (queue: Queue<Job>) => Promise<void>,
): Promise<void> {
  return withDatabase(settingsFor(options), "read", async (db) => {
    const queue = await openQueue<Job>(db, complain);
    await work(queue).finally(() => queue.close());
  });
}
