import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { THIS_CHECKOUT } from "../test/support/own-process.js";
import { startPostgres } from "../test/support/postgres.js";
import { pagesOf, timePage } from "./dashboard.js";
import type { Filled } from "./fill-history.js";
import { flood } from "./flood.js";
import { timeImport, writeRecords } from "./history.js";
import { inTemporaryFolder } from "./in-folder.js";
import { loadBuilt, loadExplainer } from "./load-built.js";
import { HOSTILE_LOGS, readInNewProcess } from "./logs.js";
import { median, percentile, printTable, timed, timeOnce, type Row } from "./measure.js";
import { chatter, floodAndDrain, onStage, reports, timeAnswer, type Stage } from "./server.js";
import { syntheticComment, syntheticLog } from "./synthetic-log.js";

// This checkout beside release 6d15055. The two take turns, as a shared machine's speed can change
// by half from one minute to the next. For the same reason most rows compare a few turns at a
// time, and give the median of those ratios.

const TOLERANCE = 1.1;
const FAILURES = 100_000;
const WAVE = 500;
/** A p99 needs many runs, so quick things are compared in batches of this many. */
const BATCH = 1000;
/** The release has no such pages. */
const NEW_PAGES = ["Failures, all", "Threads, all"];

/** Something of the release, and the same of this checkout. */
type Pair<T> = [release: T, current: T];

export async function benchBesideRelease(release: string): Promise<void> {
  const checkouts: Pair<string> = [release, THIS_CHECKOUT];
  const parts = { Logs: logs, Import: imports, History: history, Server: server };
  for (const [title, part] of Object.entries(parts)) {
    const rows = await inTemporaryFolder((folder) => part(checkouts, folder));
    printTable(`${title}, beside release 6d15055 (less is better)`, rows);
  }
}

async function logs(checkouts: Pair<string>, folder: string): Promise<Row[]> {
  const explainers = await each(checkouts, loadExplainer);
  const reply = (rounds: number) =>
    inTurns(explainers, rounds, (explain, round) => {
      const comment = syntheticComment(round);
      return timeOnce(() => explain(comment));
    });
  await reply(500);
  const rows = compareBatches("15 KB comment to reply", await reply(10 * BATCH));

  const file = join(folder, "build.log");
  const sized = [0.5, 5, 25, 50].map(
    (size) => [`${size} MB log`, () => syntheticLog(size * 1e6)] as const,
  );
  for (const [name, make] of [...sized, ...Object.entries(HOSTILE_LOGS)]) {
    await writeFile(file, make());
    const costs = await inTurns(checkouts, 22, (checkout) => readInNewProcess(file, checkout));
    rows.push(
      compare(`${name}, ms`, costs, (cost) => cost.milliseconds),
      compare(`${name}, MB`, costs, (cost) => cost.megabytes),
    );
  }
  return rows;
}

async function imports(checkouts: Pair<string>, folder: string): Promise<Row[]> {
  const file = await writeRecords(folder);
  const rows: Row[] = [];
  for (const flags of [[], ["--json"]]) {
    const times = await inTurns(checkouts, 10, (checkout) => timeImport(file, flags, checkout));
    rows.push(compare(`${["import", ...flags].join(" ")}, ms`, times, Number));
  }
  return rows;
}

/** Each fills its own tables, with the same failures. */
async function history(checkouts: Pair<string>, folder: string): Promise<Row[]> {
  const stores = await each(checkouts, async (checkout, side) => {
    const url = join(folder, `${side}.db`);
    const { openDatabase } = await loadBuilt(checkout, "store/open-database.js");
    const { historyOf } = await loadBuilt(checkout, "store/history.js");
    const { fillHistory } = await import(
      pathToFileURL(join(checkout, "bench/fill-history.ts")).href
    );
    const db = await openDatabase(url);
    const filled: Filled = await fillHistory(db, FAILURES);
    return { url, db, historyOf, filled };
  });
  const lookUp = (rounds: number) =>
    inTurns(stores, rounds, ({ db, historyOf, filled }, run) => {
      const { repositoryId, lastAt, common, samples } = filled;
      const failure = run % 5 === 0 ? common : samples[run % samples.length];
      return timed(() => historyOf(db, { repositoryId, number: null, at: lastAt + 1 }, failure));
    });
  await lookUp(100);
  const rows = compareBatches("Similar incidents", await lookUp(10 * BATCH));
  await each(stores, ({ db }) => db.destroy());

  await onStages(checkouts, [stores[0].url, stores[1].url], async (stages) => {
    const sites = await each(stages, ({ app }, side) => ({
      app,
      pages: pagesOf(stores[side].filled),
    }));
    for (const page of Object.keys(sites[0].pages).filter((name) => !NEW_PAGES.includes(name))) {
      const times = await inTurns(sites, 82, ({ app, pages }) => timePage(app.url + pages[page]));
      rows.push(compare(`${page}, p50 ms`, times, Number));
    }
  });
  return rows;
}

async function server(checkouts: Pair<string>, folder: string): Promise<Row[]> {
  const perWebhook = ({ perSecond }: { perSecond: number }) => 1000 / perSecond;
  const files: Pair<string> = [join(folder, "0.db"), join(folder, "1.db")];
  const rows = await onStages(checkouts, files, async (stages) => {
    const idle = await inTurns(stages, 50, timeAnswer);
    const ignore = (rounds: number) =>
      inTurns(stages, rounds, ({ app, repo }) => flood(app.webhookUrl, chatter(repo, WAVE), 200));
    // A wave takes a tenth of a second, so the first few time the compiler more than the code.
    await ignore(4);
    const ignored = await ignore(40);
    // One stall delays all 16 connections, so in ten waves three stalls would decide the p99.
    const waves = await inTurns(stages, 30, (stage) => floodAndDrain(stage, WAVE));
    const accepted = await each(waves, (runs) => runs.map((it) => it.accepted));
    return [
      compare("Webhook to comment when idle, p50 ms", idle, Number),
      compare("An ignored comment, ms", ignored, perWebhook),
      compare("An accepted report, ms", accepted, perWebhook),
      // A rare stall or a late peak must count, so these take the whole run.
      ...[50, 99].map((rank) =>
        compareRuns(`Time to accept, p${rank} ms`, accepted, (floods) =>
          percentile(
            floods.flatMap((it) => it.times),
            rank / 100,
          ),
        ),
      ),
      compareRuns("An answered report, ms", waves, (all) =>
        mean(all.map((it) => it.milliseconds / WAVE)),
      ),
      compareRuns("Peak memory, MB", waves, (all) => Math.max(...all.map((it) => it.megabytes))),
    ];
  });

  const postgres = await startPostgres();
  const urls = await each(checkouts, () => postgres.createDatabase());
  const accepted = await onStages(checkouts, urls, (stages) =>
    inTurns(stages, 6, async ({ app, repo }) => {
      // Its backlog must not take the other's time.
      process.kill(app.pid ?? NaN, "SIGCONT");
      return flood(app.webhookUrl, reports(repo, WAVE), 202).finally(() =>
        process.kill(app.pid ?? NaN, "SIGSTOP"),
      );
    }),
  ).finally(() => postgres.close());
  return [...rows, compare("An accepted report in PostgreSQL, ms", accepted, perWebhook)];
}

function onStages<T>(
  checkouts: Pair<string>,
  urls: Pair<string>,
  work: (stages: Pair<Stage>) => Promise<T>,
) {
  const on = (side: 0 | 1, next: (stage: Stage) => Promise<T>) =>
    onStage({ DATABASE_URL: urls[side], DASHBOARD_TOKEN: "" }, next, { checkout: checkouts[side] });
  return on(0, (release) => on(1, (current) => work([release, current])));
}

async function each<T, U>(
  pair: Pair<T>,
  work: (item: T, side: 0 | 1) => U | Promise<U>,
): Promise<Pair<U>> {
  return [await work(pair[0], 0), await work(pair[1], 1)];
}

/** Each goes first in every other round. */
async function inTurns<T, U>(
  pair: Pair<T>,
  rounds: number,
  work: (item: T, round: number) => U | Promise<U>,
) {
  const results: Pair<U[]> = [[], []];
  for (let round = 0; round < rounds; round++) {
    for (const side of round % 2 === 0 ? ([0, 1] as const) : ([1, 0] as const))
      results[side].push(await work(pair[side], round));
  }
  return results;
}

/** Each ratio is of two rounds, in which each side went first once. */
function compare<T>(measure: string, turns: Pair<T[]>, figureOf: (turn: T) => number): Row {
  const meansOf = (side: 0 | 1) => inGroups(turns[side].map(figureOf), 2).map(mean);
  const [before, now] = [meansOf(0), meansOf(1)];
  const ratio = median(now.map((figure, index) => figure / (before[index] ?? NaN)));
  return rowOf(measure, median(before), median(now), ratio);
}

function compareRuns<T>(measure: string, runs: Pair<T>, figureOf: (run: T) => number): Row {
  const [before, now] = [figureOf(runs[0]), figureOf(runs[1])];
  return rowOf(measure, before, now, now / before);
}

function rowOf(measure: string, before: number, now: number, ratio: number): Row {
  const [shownBefore, shownNow] = [before, now].map((figure) => Number(figure.toPrecision(3)));
  const result = `${shownNow} against ${shownBefore}, ${ratio.toFixed(2)} times`;
  return { measure, result, target: `${TOLERANCE} times`, met: ratio <= TOLERANCE };
}

function compareBatches(measure: string, times: Pair<number[]>): Row[] {
  const batches: Pair<number[][]> = [inGroups(times[0], BATCH), inGroups(times[1], BATCH)];
  return [50, 99].map((rank) =>
    compare(`${measure}, p${rank} ms`, batches, (batch) => percentile(batch, rank / 100)),
  );
}

function inGroups(values: number[], size: number): number[][] {
  return Array.from({ length: values.length / size }, (_, index) =>
    values.slice(index * size, (index + 1) * size),
  );
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
