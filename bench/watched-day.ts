import { join } from "node:path";
import { runAside } from "../eval/simulation/measure.js";
import { inTemporaryFolder } from "./in-folder.js";
import { printTable } from "./measure.js";

/** The least that GitHub allows an installation. */
const HOURLY_LIMIT = 5000;

/** A simulated Monday of 200 builders, in a process that also holds the world and both stand-ins. */
export async function benchWatchedDay(): Promise<void> {
  const order = { setup: "watching", seed: 11, days: 1, daysAfter: 0 } as const;
  const { seconds, megabytes, requests } = await inTemporaryFolder((folder) =>
    runAside({ ...order, database: join(folder, "triage.db") }),
  );
  const busiestHour = Math.max(...requests.githubByHour.filter(Boolean));
  printTable("A day of a watched master with 200 builders", [
    { measure: "Time", result: `${seconds.toFixed(0)} s`, target: "under 300", met: seconds < 300 },
    { measure: "Baseline: MB before the App starts", result: megabytes.before.toFixed(0) },
    {
      measure: "Peak MB",
      result: megabytes.peak.toFixed(0),
      target: "under 300",
      met: megabytes.peak < 300,
    },
    {
      measure: "Calls to GitHub in the busiest hour",
      result: `${busiestHour}, of ${requests.github} in all`,
      target: `a fifth of ${HOURLY_LIMIT}`,
      met: busiestHour <= HOURLY_LIMIT / 5,
    },
    { measure: "Requests to the master", result: `${requests.buildbot}` },
  ]);
}
