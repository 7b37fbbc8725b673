import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createDashboard } from "../src/dashboard/dashboard.js";
import { openDatabase } from "../src/store/open-database.js";
import { loadCatalogue } from "../src/app/load-catalogue.js";
import { FILLED_REPOSITORY, fillHistory, type Filled } from "./fill-history.js";
import { inTemporaryFolder } from "./in-folder.js";
import { describeTimes, percentile, printTable, timed, type Row } from "./measure.js";

const FAILURES = 100_000;
const TARGET_MS = 100;
const RUNS = 15;

/** Over HTTP on loopback, from a SQLite file. The dashboard caches nothing, so each run does it all. */
export async function benchDashboard(): Promise<void> {
  const title = `Dashboard at ${FAILURES.toLocaleString("en")} failures, ${RUNS} runs a page`;
  printTable(title, await inTemporaryFolder(loadPages));
}

async function loadPages(folder: string): Promise<Row[]> {
  const db = await openDatabase(join(folder, "triage.db"));
  const dashboard = createDashboard({ db, token: null, catalogue: loadCatalogue() });
  const server = createServer((request, response) => void dashboard(request, response));
  // Filling blocks the process for longer than an idle connection would be kept.
  server.keepAliveTimeout = 0;
  try {
    await once(server.listen(0, "127.0.0.1"), "listening");
    const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await loadPage("Warm-up", origin);
    const rows = [await loadPage("Baseline: the empty home page", origin)];
    for (const [page, path] of Object.entries(pagesOf(await fillHistory(db, FAILURES)))) {
      rows.push(await loadPage(page, origin + path));
    }
    return rows;
  } finally {
    server.close();
    await db.destroy();
  }
}

export function pagesOf({ common, samples }: Filled): Record<string, string> {
  const repository = `/repos/${FILLED_REPOSITORY}`;
  return {
    Home: "/",
    "Repository, 30 days": repository,
    "Repository, all failures": `${repository}?days=365`,
    "The same as JSON": `/api/v1${repository}?days=365`,
    "Top incidents, all failures, page 20": `${repository}/incidents?days=365&page=20`,
    "Unexplained, all failures": `${repository}/unexplained?days=365`,
    "Builders, all failures": `${repository}/builders?days=365`,
    "Failures, all": `${repository}/failures?days=365`,
    "Threads, all": `${repository}/threads?days=365`,
    "Incident, typical": `${repository}/incidents/${samples.at(-1)?.fingerprint ?? ""}`,
    "Incident with a tenth of all failures": `${repository}/incidents/${common.fingerprint}`,
    Thread: `${repository}/threads/${FAILURES / 4}`,
    "Search, common message": "/search?q=expected+string",
    "Search, one builder": "/search?builder=clang-x86_64-linux-release",
    "Search, no match": "/search?q=nothing+says+this",
  };
}

export function timePage(url: string): Promise<number> {
  return timed(async () => {
    const response = await fetch(url);
    await response.text();
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  });
}

async function loadPage(measure: string, url: string): Promise<Row> {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) times.push(await timePage(url));
  const met = percentile(times, 0.5) < TARGET_MS;
  return { measure, result: describeTimes(times), target: `p50 under ${TARGET_MS} ms`, met };
}
