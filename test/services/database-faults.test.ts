import { execFileSync } from "node:child_process";
import {
  answered,
  CREATE,
  metricsOf,
  report,
  statusOf,
  useDeployment,
} from "../server/deployment.js";
import { faults, waitFor } from "../support/github/index.js";
import { usePostgres } from "./use-postgres.js";

const postgres = usePostgres();
const deployment = useDeployment({ ownProcess: true, allowErrors: true });

/** A file that may not grow fails each write as a full disk does, and needs no root. */
function limitFileSize({ pid }, bytes) {
  execFileSync("prlimit", ["--pid", String(pid), `--fsize=${bytes}:`]);
}

async function refuseWrites({ env }, isRefused) {
  const name = new URL(env.DATABASE_URL).pathname.slice(1);
  await postgres.query(`alter database ${name} set default_transaction_read_only = ${isRefused}`);
  await postgres.query(
    `select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '${name}'`,
  );
}

test.each([
  {
    fault: "SQLite's disk is full",
    newDatabase: () => "triage.db",
    strike: (app) => limitFileSize(app, 0),
    mend: (app) => limitFileSize(app, "unlimited"),
  },
  {
    fault: "PostgreSQL is down",
    newDatabase: () => postgres.createDatabase(),
    strike: () => postgres.stop(),
    mend: () => postgres.start(),
  },
  {
    fault: "PostgreSQL refuses writes",
    newDatabase: () => postgres.createDatabase(),
    strike: (app) => refuseWrites(app, true),
    mend: (app) => refuseWrites(app, false),
  },
])(
  "while $fault it answers 503 and is not ready, and afterwards nothing is lost",
  async ({ newDatabase, strike, mend }) => {
    const app = await deployment.addReplica({
      DATABASE_URL: await newDatabase(),
      REDELIVERY_SECONDS: "1",
    });
    const write = deployment.github.inject(faults.hang, { on: CREATE, times: 1 });
    const inHand = await deployment.reportedPull();
    await waitFor(() => write.hits > 0);

    await strike(app);
    write.lift();
    const refused = deployment.newPull();
    expect(await refused.comment("llvm-ci", report())).toBe(503);
    await waitFor(() => app.output.includes("Cannot update the queue"));
    expect(await statusOf(app, "/readyz")).toBe(503);
    expect(await statusOf(app, "/healthz")).toBe(200);
    expect((await metricsOf(app))['deliveries_total{outcome="failed"}']).toBeGreaterThan(0);

    await mend(app);
    await waitFor(async () => (await statusOf(app, "/readyz")) === 200);
    await answered(refused);
    await deployment.drained();
    expect([inHand, refused].map(({ appComments }) => appComments.length)).toEqual([1, 1]);
  },
  120_000,
);
