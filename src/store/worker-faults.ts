import type { Database } from "./tables.js";

/** One lost build is bad luck. */
const FAULTS_OF_A_BAD_WORKER = 3;

/** A worker whose latest builds all ended in a fault of the machine. */
export interface WorkerFaults {
  worker: string;
  /** Who looks after it, as the worker tells its master. The address is left out. */
  admin: string | null;
  /** How many builds in a row. */
  count: number;
  /** When the first of them finished. */
  since: number;
  latest: { builder: string | null; url: string; finishedAt: number; summary: string };
}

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
  return JSON.parse(faults) as WorkerFaults;
}
