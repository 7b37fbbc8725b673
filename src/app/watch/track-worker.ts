import { hasFailed, isGreen, type CiProvider } from "../../ci/provider.js";
import type { StreakFailure } from "../../decide/streak.js";
import * as workers from "../../store/worker-faults.js";
import type { BuildSummary } from "../../verdict/build.js";
import type { Tracker } from "./tracker.js";

/** Counts the faults of a build's worker. True if it has turned bad, or has recovered. */
export async function trackWorker(
  { db, repository }: Tracker,
  ci: CiProvider,
  build: BuildSummary,
  failures: StreakFailure[],
): Promise<boolean> {
  const { worker, builder, url, finishedAt } = build;
  const summary = faultOf(build, failures);
  if (worker === null || finishedAt === null) return false;
  // An admin forces a build to see whether the worker is mended.
  if (build.isTrial && !isGreen(build)) return false;
  if (summary === null && !isGreen(build) && !hasFailed(build)) return false;
  const known = await workers.findWorkerFaults(db, repository.id, worker);
  if (known && (known.latest.url === url || known.latest.finishedAt > finishedAt)) return false;
  const wasBad = known !== null && workers.isBadWorker(known);
  if (summary === null) {
    if (known) await workers.deleteWorkerFaults(db, repository.id, worker);
    return wasBad;
  }

  const faults = {
    worker,
    admin: known?.admin ?? null,
    count: (known?.count ?? 0) + 1,
    since: known?.since ?? finishedAt,
    latest: { builder, url, finishedAt, summary },
  };
  const hasTurnedBad = !wasBad && workers.isBadWorker(faults);
  if (hasTurnedBad) faults.admin = (await ci.readWorkerAdmin?.(build)) ?? null;
  await workers.saveWorkerFaults(db, repository.id, faults);
  return hasTurnedBad;
}

function faultOf({ result }: BuildSummary, failures: StreakFailure[]): string | null {
  if (result === "retry") return "The worker was lost during the build";
  const isFault = failures.every(({ kind }) => kind === "infrastructure") || result === "exception";
  return isFault ? (failures[0]?.summary ?? null) : null;
}
