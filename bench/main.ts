import { cpus } from "node:os";
import { benchBurst } from "./burst.js";
import { benchDashboard } from "./dashboard.js";
import { benchHistory, benchMillion, benchPostgresHistory } from "./history.js";
import { benchLogs } from "./logs.js";
import { benchRanking } from "./ranking.js";
import { benchMemory, benchServer } from "./server.js";
import { benchWatchedDay } from "./watched-day.js";

const PARTS: Record<string, () => unknown> = {
  logs: benchLogs,
  ranking: benchRanking,
  history: benchHistory,
  million: benchMillion,
  postgres: benchPostgresHistory,
  "postgres-million": () => benchPostgresHistory(1_000_000, 50),
  dashboard: benchDashboard,
  server: benchServer,
  burst: benchBurst,
  memory: benchMemory,
  day: benchWatchedDay,
};

const asked = process.argv.slice(2);
if (asked.some((name) => !(name in PARTS))) {
  console.error(`Usage: npm run bench [-- ${Object.keys(PARTS).join(" | ")}]`);
  process.exit(2);
}

console.log(`Node.js ${process.version} on ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const [name, bench] of Object.entries(PARTS)) {
  if (asked.length === 0 || asked.includes(name)) await bench();
}
