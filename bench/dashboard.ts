import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createDashboard } from "../src/dashboard/dashboard.js";
import { openDatabase } from "../src/store/open-database.js";
import { loadCatalogue } from "../src/triage/load-catalogue.js";
import { FILLED_REPOSITORY, fillHistory, type Filled } from "./fill-history.js";

const FAILURES = 100_000;
const TARGET_MS = 100;
const RUNS = 15;

/** Over HTTP on loopback, from a SQLite file. The dashboard caches nothing, so each run does it all. */
export async function benchDashboard(): Promise<void> {
  const directory = await mkdtemp(join(tmpdir(), "buildbot-triage-"));
  const db = await openDatabase(join(directory, "triage.db"));
  const dashboard = createDashboard({ db, token: null, catalogue: loadCatalogue() });
  const server = createServer((request, response) => void dashboard(request, response));
  // Filling blocks the process for longer than an idle connection would be kept.
  server.keepAliveTimeout = 0;
  try {
    await once(server.listen(0, "127.0.0.1"), "listening");
    const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await timings(origin);
    const rows = [{ page: "Baseline: the empty home page", ...(await timings(origin)) }];
    for (const [page, path] of Object.entries(pagesOf(await fillHistory(db, FAILURES)))) {
      rows.push({ page, ...(await timings(origin + path)) });
    }
    console.log(`Dashboard at ${FAILURES.toLocaleString("en")} failures, ${RUNS} runs a page`);
    console.table(
      rows.map(({ page, median, slowest }) => ({
        page,
        median: `${median.toFixed(1)} ms`,
        slowest: `${slowest.toFixed(1)} ms`,
        target: `median < ${TARGET_MS} ms`,
        met: median < TARGET_MS,
      })),
    );
  } finally {
    server.close();
    await db.destroy();
    await rm(directory, { recursive: true });
  }
}

function pagesOf({ common, samples }: Filled): Record<string, string> {
  const repository = `/repos/${FILLED_REPOSITORY}`;
  return {
    Home: "/",
    "Repository, 30 days": repository,
    "Repository, all failures": `${repository}?days=365`,
    "The same as JSON": `/api/v1${repository}?days=365`,
    "Top incidents, all failures, page 20": `${repository}/incidents?days=365&page=20`,
    "Unexplained, all failures": `${repository}/unexplained?days=365`,
    "Builders, all failures": `${repository}/builders?days=365`,
    "Incident, typical": `${repository}/incidents/${samples.at(-1)?.fingerprint ?? ""}`,
    "Incident with a tenth of all failures": `${repository}/incidents/${common.fingerprint}`,
    Thread: `${repository}/threads/${FAILURES / 4}`,
    "Search, common message": "/search?q=expected+string",
    "Search, one builder": "/search?builder=clang-x86_64-linux-release",
    "Search, no match": "/search?q=nothing+says+this",
  };
}

async function timings(url: string) {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    const response = await fetch(url);
    await response.text();
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  return { median: times[Math.floor(RUNS / 2)] ?? NaN, slowest: times.at(-1) ?? NaN };
}
