import { cpus } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { benchBurst } from "./burst.js";
import { benchDashboard } from "./dashboard.js";
import { benchHistory, benchMillion, benchPostgresHistory } from "./history.js";
import { benchLogs } from "./logs.js";
import { benchRanking } from "./ranking.js";
import { benchBesideRelease } from "./release.js";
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

const { positionals: asked, values } = parseArgs({
  allowPositionals: true,
  options: { baseline: { type: "string" } },
});
if (asked.some((name) => !(name in PARTS))) {
  console.error(`Usage: npm run bench [-- ${Object.keys(PARTS).join(" | ")} | --baseline FOLDER]`);
  process.exit(2);
}

console.log(`Node.js ${process.version} on ${cpus().length} cores of ${cpus()[0]?.model}`);
const isAllAsked = asked.length === 0 && values.baseline === undefined;
for (const [name, bench] of Object.entries(PARTS)) {
  if (isAllAsked || asked.includes(name)) await bench();
}
if (values.baseline)
  await benchBesideRelease(resolve(process.env.INIT_CWD ?? ".", values.baseline));
