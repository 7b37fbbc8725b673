import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { failureComment, startMaster } from "../test/support/buildbot/master.js";
import {
  commentWebhook,
  signWebhook,
  startGitHub,
  type GitHub,
  type Repo,
} from "../test/support/github/index.js";
import { llvmComment } from "../test/support/llvm-comment.js";
import { startPostgres } from "../test/support/postgres.js";
import { LOGS } from "../test/support/sample-logs.js";
import { reservePort } from "../test/support/reserve-port.js";
import { startApp, type App } from "../test/support/start-app.js";
import { CONNECTIONS, flood, type Flood } from "./flood.js";
import { describeTimes, percentile, printTable, timed, type Row } from "./measure.js";
import { fixtureLog, syntheticLog } from "./synthetic-log.js";

const WARM_UP = 1000;
const FLOOD = 3000;
const BACKLOG = 1000;
const SOAK = { waves: 10, reports: 2000 };
const DRAIN_TIME = 300_000;
const REPORTS = ["lit-cannot-select-internal", "lit-filecheck-bash"].map((name) =>
  llvmComment(fixtureLog(name)),
);

export interface Stage {
  github: GitHub;
  repo: Repo;
  app: App;
}

export async function benchServer(): Promise<void> {
  const bare = await onStage({}, bareProbot);
  printTable(`The server, with ${CONNECTIONS} connections and GitHub's write spacing off`, [
    { measure: "Baseline: bare Probot, reports", result: describeFlood(bare.reports) },
    { measure: "Baseline: bare Probot, other comments", result: describeFlood(bare.chatter) },
    ...(await onStage({}, (stage) => onSqlite(stage, bare))),
    await onPostgres(bare.reports),
    await besideLargeLog(),
    await onStage({}, behindBacklog),
    ...(await onStage({}, whenIdle, { record: true })),
  ]);
}

export async function benchMemory(): Promise<void> {
  const title = `The server's resident memory, over ${SOAK.waves} floods of ${SOAK.reports} reports`;
  printTable(title, await onStage({}, soak));
}

export async function onStage<T>(
  env: Record<string, string>,
  work: (stage: Stage) => Promise<T>,
  { record = false, checkout }: { record?: boolean; checkout?: string } = {},
): Promise<T> {
  const github = await startGitHub({ record, hourlyQuota: 1e9 });
  const app = await startApp({
    github,
    env: { LOG_LEVEL: "warn", ...env },
    ownProcess: true,
    checkout,
  });
  try {
    return await work({ github, app, repo: github.addRepo("example/toolchain") });
  } finally {
    await app.close();
    await github.close();
  }
}

/** Each on a pull request of its own, which is the most work that a report can make. */
function comments(repo: Repo, count: number, author: string, bodies: string[]) {
  return Array.from({ length: count }, (_, index) => {
    const pull = repo.addPull({ files: ["llvm/lib/IR/Type.cpp"] });
    const comment = pull.addComment(author, bodies[index % bodies.length] ?? "");
    return signWebhook(commentWebhook("created", pull, comment));
  });
}
export const reports = (repo: Repo, count: number) => comments(repo, count, "llvm-ci", REPORTS);
export const chatter = (repo: Repo, count: number) => comments(repo, count, "a-reviewer", ["LGTM"]);

async function warmFlood(url: string, repo: Repo, make: typeof reports, status: number) {
  const [warmUp, measured] = [make(repo, WARM_UP), make(repo, FLOOD)];
  await flood(url, warmUp, status);
  return flood(url, measured, status);
}

async function bareProbot({ github, repo }: Stage) {
  const PORT = String(await reservePort());
  const child = fork(new URL("bare-probot.ts", import.meta.url), {
    env: { ...github.env, PORT, LOG_LEVEL: "warn" },
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  await once(child, "message");
  const url = `http://127.0.0.1:${PORT}/api/github/webhooks`;
  try {
    return {
      chatter: await warmFlood(url, repo, chatter, 200),
      reports: await warmFlood(url, repo, reports, 200),
    };
  } finally {
    child.kill();
  }
}

async function onSqlite({ app, repo }: Stage, bare: Record<"reports" | "chatter", Flood>) {
  const ignored = await warmFlood(app.webhookUrl, repo, chatter, 200);
  const accepted = await warmFlood(app.webhookUrl, repo, reports, 202);
  const p99 = percentile(accepted.times, 0.99);
  return [
    shareOfBare("Ignored comments", ignored, bare.chatter, 0.7),
    shareOfBare("Accepted reports, SQLite", accepted, bare.reports, 0.15),
    {
      measure: "Time to accept, SQLite",
      result: describeTimes(accepted.times),
      target: "p99 under 50 ms",
      met: p99 < 50,
    },
  ];
}

async function onPostgres(bare: Flood): Promise<Row> {
  const measure = "Accepted reports, PostgreSQL";
  const postgres = await startPostgres().catch((error: Error) => error);
  if (postgres instanceof Error) return { measure, result: `Not measured. ${postgres.message}` };
  const accepted = await onStage({ DATABASE_URL: await postgres.createDatabase() }, (stage) =>
    warmFlood(stage.app.webhookUrl, stage.repo, reports, 202),
  ).finally(() => postgres.close());
  return shareOfBare(measure, accepted, bare);
}

/** Reports keep coming for as long as the App fetches and reads a build's 25 MB log. */
async function besideLargeLog(): Promise<Row> {
  const master = await startMaster();
  const build = master.build({ log: syntheticLog(24_900_000) });
  const { times } = await onStage({ BUILDBOT_URLS: master.url }, async (stage) => {
    const { app, github, repo } = stage;
    const crowd = reports(github.addRepo("crowd/toolchain"), FLOOD);
    await flood(app.webhookUrl, reports(repo, 100), 202);
    await app.idle();
    const pull = repo.addPull();
    await pull.comment("llvm-ci", failureComment(build, LOGS["only passes"]));
    const deadline = Date.now() + 120_000;
    const untilItIsRead = function* () {
      for (let sent = 0; !pull.appComments[0]?.body.includes("Cannot select"); sent++) {
        if (Date.now() > deadline) throw new Error("The large log's cause never came");
        yield* crowd.slice(sent % FLOOD, (sent % FLOOD) + 1);
      }
    };
    return flood(app.webhookUrl, untilItIsRead(), 202);
  }).finally(() => master.close());
  return {
    measure: "Time to accept, beside a 25 MB log",
    result: `${describeTimes(times)}, of ${times.length}`,
    target: "p99 under 250 ms",
    met: percentile(times, 0.99) < 250,
  };
}

/** One installation's flood must not keep another's report waiting. */
async function behindBacklog({ app, github, repo }: Stage): Promise<Row> {
  await flood(app.webhookUrl, reports(github.addRepo("crowd/toolchain"), BACKLOG), 202);
  const time = await timeComment(repo, 0);
  return {
    measure: `Webhook to comment, behind another installation's ${BACKLOG} reports`,
    result: `${(time / 1000).toFixed(1)} s`,
  };
}

/** From a webhook to the comment that answers it. */
function timeComment(repo: Repo, run: number): Promise<number> {
  const pull = repo.addPull({ files: ["llvm/lib/IR/Type.cpp"] });
  return timed(async () => {
    await pull.comment("llvm-ci", REPORTS[run % REPORTS.length] ?? "");
    // `waitFor` pauses for longer than an answer takes.
    for (const end = Date.now() + DRAIN_TIME; !pull.appComments[0]; await sleep(1))
      if (Date.now() > end) throw new Error("A report was never answered");
  });
}

export async function timeAnswer({ app, repo }: Stage, run: number): Promise<number> {
  const time = await timeComment(repo, run);
  await app.idle();
  return time;
}

async function whenIdle(stage: Stage): Promise<Row[]> {
  const times: number[] = [];
  for (let run = 0; run < 50; run++) times.push(await timeAnswer(stage, run));
  const calls = stage.github.requests.length / times.length;
  return [
    {
      measure: "Webhook to posted comment, when idle",
      result: describeTimes(times),
      target: "p50 under 500 ms",
      met: percentile(times, 0.5) < 500,
    },
    { measure: "GitHub calls for a thread's first report", result: calls.toFixed(1) },
  ];
}

function residentMegabytes({ pid }: App): number {
  return Math.round((Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`])) * 1024) / 1e6);
}

/** Sends that many reports, and waits until each is answered. */
export async function floodAndDrain({ app, repo }: Stage, count: number) {
  const webhooks = reports(repo, count);
  const pulls = [...repo.threads.values()].slice(-count);
  const start = performance.now();
  const accepted = await flood(app.webhookUrl, webhooks, 202);
  let megabytes = residentMegabytes(app);
  while (pulls.some(({ appComments }) => appComments.length === 0)) {
    if (performance.now() - start > DRAIN_TIME) throw new Error("A report was never answered");
    await sleep(250);
    megabytes = Math.max(megabytes, residentMegabytes(app));
  }
  return { accepted, megabytes, milliseconds: performance.now() - start };
}

async function soak(stage: Stage): Promise<Row[]> {
  const atStart = residentMegabytes(stage.app);
  const peaks: number[] = [];
  let time = 0;
  for (let wave = 1; wave <= SOAK.waves; wave++) {
    const { megabytes, milliseconds } = await floodAndDrain(stage, SOAK.reports);
    peaks.push(megabytes);
    time += milliseconds;
    console.error(`${wave * SOAK.reports} reports answered`);
  }
  const perSecond = (1000 * SOAK.waves * SOAK.reports) / time;
  return [
    { measure: "Baseline: MB at start", result: `${atStart}` },
    {
      measure: "Peak MB of each flood",
      result: peaks.join(" "),
      target: "under 200, and flat",
      met: Math.max(...peaks) < 200,
    },
    { measure: "Reports answered", result: `${perSecond.toFixed(0)} a second` },
  ];
}

function shareOfBare(measure: string, ours: Flood, bare: Flood, least?: number): Row {
  const share = ours.perSecond / bare.perSecond;
  const result = `${ours.perSecond.toFixed(0)} a second, ${share.toFixed(2)} of bare`;
  return { measure, result, ...(least && { target: `${least} of bare`, met: share >= least }) };
}

function describeFlood({ perSecond, times }: Flood): string {
  return `${perSecond.toFixed(0)} a second, ${describeTimes(times)}`;
}
