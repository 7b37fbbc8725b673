import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { explainText } from "../src/decide/explain-text.js";
import { compilePattern } from "../src/signatures/compile-pattern.js";
import type { Signature } from "../src/signatures/signature.js";
import { loadCatalogue } from "../src/app/load-catalogue.js";
import { inTemporaryFolder } from "./in-folder.js";
import { describeTimes, percentile, printTable, timeOnce, type Row } from "./measure.js";
import { THIS_CHECKOUT } from "../test/support/own-process.js";
import { syntheticComment, syntheticLog } from "./synthetic-log.js";

const MB = 1_000_000;
const MAX_MEGABYTES = 400;
const WARM_UP = 500;
const REPLIES = 2000;
const CHILD = fileURLToPath(new URL("read-one-log.js", import.meta.url));

export async function benchLogs(): Promise<void> {
  const catalogue = loadCatalogue();
  const rows = await inTemporaryFolder(async (folder) => {
    const file = join(folder, "build.log");
    return [
      reply(catalogue),
      ...(await largeLog(file, catalogue)),
      await unfamiliarLog(file, catalogue),
      ...(await growth(file)),
      ...(await hostileLogs(file)),
    ];
  });
  printTable("Reading logs", rows);
}

function reply(catalogue: Signature[]): Row {
  const times = Array.from({ length: WARM_UP + REPLIES }, (_, round) => {
    const comment = syntheticComment(round);
    return timeOnce(() => explainText(comment, { catalogue }));
  }).slice(WARM_UP);
  const p99 = percentile(times, 0.99);
  const result = describeTimes(times);
  return { measure: "15 KB comment to reply", result, target: "p99 under 5 ms", met: p99 < 5 };
}

async function largeLog(file: string, catalogue: Signature[]): Promise<Row[]> {
  await writeFile(file, syntheticLog(25 * MB));
  const read = () => readFileSync(file, "utf8");
  const split = percentile(
    timings(7, () => read().split("\n")),
    0.5,
  );
  const ours = percentile(
    timings(7, () => explainText(read(), { catalogue })),
    0.5,
  );
  const patterns = catalogue.flatMap(({ match }) =>
    match.message ? [compilePattern(match.message).regex] : [],
  );
  const tryEverything = () =>
    read()
      .split("\n")
      .filter((line) => patterns.filter((pattern) => pattern.test(line)).length > 0);
  const naive = percentile(timings(1, tryEverything), 0.5);
  return [
    {
      measure: "25 MB log, beside reading and splitting it",
      result: `${ours.toFixed(0)} ms, ${(ours / split).toFixed(1)} times ${split.toFixed(0)} ms`,
      target: "within 2.5 times (aim 1.5)",
      met: ours / split <= 2.5,
    },
    {
      measure: `25 MB log, beside ${patterns.length} signatures on every line`,
      result: `${(naive / ours).toFixed(0)} times faster than ${naive.toFixed(0)} ms`,
      target: "10 times faster",
      met: naive / ours >= 10,
    },
  ];
}

/** The reader passes over lines of progress and passed tests. Here it knows none of them. */
async function unfamiliarLog(file: string, catalogue: Signature[]): Promise<Row> {
  await writeFile(file, syntheticLog(25 * MB).replace(/Building|^PASS:/gm, "Done"));
  const times = timings(7, () => explainText(readFileSync(file, "utf8"), { catalogue }));
  const result = `${percentile(times, 0.5).toFixed(0)} ms`;
  return { measure: "25 MB log with few routine lines", result };
}

async function growth(file: string): Promise<Row[]> {
  const rows: Row[] = [];
  let previous = { milliseconds: Infinity, megabytes: Infinity };
  for (const size of [0.5, 5, 50]) {
    const cost = await costOf(file, syntheticLog(size * MB));
    const isLinear =
      cost.milliseconds <= previous.milliseconds * 10 && cost.megabytes <= previous.megabytes * 10;
    const met = isLinear && cost.megabytes < MAX_MEGABYTES;
    rows.push({
      measure: `${size} MB log`,
      result: describe(cost),
      target: "at most linear, under 400 MB",
      met,
    });
    previous = cost;
  }
  return rows;
}

const million = (line: (index: number) => string) =>
  Array.from({ length: 1_000_000 }, (_, index) => line(index)).join("\n");

export const HOSTILE_LOGS = {
  "10 MB single line": () => "a.cpp:1:1: error: Assertion `x ".repeat((10 * MB) / 32),
  "a million failing tests": () => million((index) => `FAIL: LLVM :: t${index}.ll (1 of 2)`),
  "a million compile errors": () => million((index) => `f${index}.c:1:1: error: bad`),
  "20 MB of binary junk": () => randomBytes(20 * MB),
};

async function hostileLogs(file: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [measure, make] of Object.entries(HOSTILE_LOGS)) {
    const cost = await costOf(file, make());
    const met = cost.milliseconds < 10_000 && cost.megabytes < MAX_MEGABYTES;
    rows.push({ measure, result: describe(cost), target: "seconds, under 400 MB", met });
  }
  return rows;
}

interface Cost {
  milliseconds: number;
  megabytes: number;
}

async function costOf(file: string, log: string | Buffer): Promise<Cost> {
  await writeFile(file, log);
  return readInNewProcess(file, THIS_CHECKOUT);
}

export async function readInNewProcess(file: string, checkout: string): Promise<Cost> {
  const { stdout } = await promisify(execFile)(process.execPath, [CHILD, file, checkout]);
  return JSON.parse(stdout) as Cost;
}

function describe({ milliseconds, megabytes }: Cost): string {
  return `${milliseconds.toFixed(0)} ms, ${megabytes.toFixed(0)} MB`;
}

function timings(count: number, work: () => unknown): number[] {
  return Array.from({ length: count }, () => timeOnce(work));
}
