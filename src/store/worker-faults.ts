import { z } from "zod";
import type { Database } from "./tables.js";

/** One lost build is bad luck. */
const FAULTS_OF_A_BAD_WORKER = 3;

/** A worker whose latest builds all ended in a fault of the machine. */
const faultsSchema = z.object({
  worker: z.string(),
  /** Who looks after it, as the worker tells its master. The address is left out. */
  admin: z.string().nullable(),
  /** How many builds in a row. */
  count: z.number(),
  /** When the first of them finished. */
  since: z.number(),
  latest: z.object({
    builder: z.string().nullable(),
    url: z.string(),
    finishedAt: z.number(),
    summary: z.string(),
  }),
});

export type WorkerFaults = z.output<typeof faultsSchema>;

export function isBadWorker({ count }: WorkerFaults): boolean {
  return count >= FAULTS_OF_A_BAD_WORKER;
}

/** The workers that keep failing, by name. */
export async function listBadWorkers(db: Database, repositoryId: number): Promise<WorkerFaults[]> {
  const rows = await faultsIn(db, repositoryId).orderBy("worker").execute();
  return rows.map(parse).filter(isBadWorker);
}

export async function findWorkerFaults(db: Database, repositoryId: number, worker: string) {
  const row = await faultsIn(db, repositoryId).where("worker", "=", worker).executeTakeFirst();
  return row ? parse(row) : null;
}

export async function saveWorkerFaults(db: Database, repositoryId: number, record: WorkerFaults) {
  const faults = JSON.stringify(record);
  await db
    .insertInto("worker_faults")
    .values({ repository_id: repositoryId, worker: record.worker, faults })
    .onConflict((conflict) => conflict.columns(["repository_id", "worker"]).doUpdateSet({ faults }))
    .execute();
}

export async function deleteWorkerFaults(db: Database, repositoryId: number, worker: string) {
  const query = db.deleteFrom("worker_faults").where("repository_id", "=", repositoryId);
  await query.where("worker", "=", worker).execute();
}

function faultsIn(db: Database, repositoryId: number) {
  return db.selectFrom("worker_faults").select("faults").where("repository_id", "=", repositoryId);
}

function parse({ faults }: { faults: string }): WorkerFaults {
  return faultsSchema.parse(JSON.parse(faults));
}
