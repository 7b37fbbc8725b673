import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { sql } from "kysely";
import { search, type Search } from "../src/dashboard/queries/search.js";
import type { Fingerprinted } from "../src/history/fingerprint.js";
import { similarTo } from "../src/history/similar.js";
import { historyOf } from "../src/store/history.js";
import { isPostgresUrl, openDatabase } from "../src/store/open-database.js";
import { llvmComment } from "../test/support/llvm-comment.js";
import { startPostgres } from "../test/support/postgres.js";
import { litFailure } from "../test/support/sample-logs.js";
import { runCli } from "../test/support/start-app.js";
import { fillHistory } from "./fill-history.js";
import { inTemporaryFolder } from "./in-folder.js";
import { describeTimes, percentile, printTable, timed, type Row } from "./measure.js";
import { pick, seededRandom, syntheticFailure } from "./synthetic-failure.js";

const LOOKUPS = 1000;
const WARM_UP = 100;
const RECORDS = 5000;
const FIRST_PAGE = { page: 1, perPage: 25 };

/** What people search for, given a stored failure. All but the last two find something. */
const QUERIES: ((failure: Fingerprinted, run: number) => Search)[] = [
  ({ context, summary }) => ({ q: `# | ${context || summary}` }),
  ({ tests, targets }) => ({ q: tests[0] ? `TEST '${tests[0]}' FAILED` : targets[0] }),
  ({ tests, context }) => ({ q: tests[0] ? litFailure(tests[0], context) : context }),
  ({ fingerprint }) => ({ q: fingerprint }),
  (_, run) => ({ q: `#${run + WARM_UP + 1}` }),
  () => ({ q: "expected string not found" }),
  () => ({ q: "undefined symbol", builder: "lld-x86_64-linux-release" }),
  () => ({ q: "legalis" }),
  ({ summary }) => ({ q: `${summary.split(" ")[0]} says nothing like this` }),
  () => ({ q: "a.cpp:1:1: error: no member named 'neverSeen' in 'Nowhere'" }),
];

export async function benchHistory(): Promise<void> {
  const rows = [
    ...(await inTemporaryFolder((folder) => lookUp(join(folder, "triage.db"), 100_000, 25))),
    ...(await inTemporaryFolder(importRecords)),
  ];
  printTable("History, in a SQLite file", rows);
}

export async function benchMillion(): Promise<void> {
  const rows = await inTemporaryFolder((folder) =>
    lookUp(join(folder, "triage.db"), 1_000_000, 50),
  );
  printTable("A long history, in a SQLite file", rows);
}

export async function benchPostgresHistory(size = 100_000, targetMs = 25): Promise<void> {
  const postgres = await startPostgres();
  try {
    const rows = await lookUp(await postgres.createDatabase(), size, targetMs);
    printTable("History, in PostgreSQL", rows);
  } finally {
    await postgres.close();
  }
}

/** On a connection of its own, so that the look-ups have the usual cache and not this one. */
async function fillDatabase(url: string, size: number) {
  const db = await openDatabase(url);
  if (!isPostgresUrl(url)) await sql`pragma cache_size = -2000000`.execute(db);
  const filled = await fillHistory(db, size);
  // Autovacuum would have done this over the year.
  if (isPostgresUrl(url)) await sql`vacuum analyze`.execute(db);
  await db.destroy();
  return filled;
}

/** Every fifth look-up is for the fingerprint that holds a tenth of all failures. */
async function lookUp(url: string, size: number, targetMs: number): Promise<Row[]> {
  const { repositoryId, lastAt, common, samples } = await fillDatabase(url, size);
  const db = await openDatabase(url);
  const failures = `${size.toLocaleString("en")} failures`;

  const measure = async (
    name: string,
    work: (failure: Fingerprinted, run: number) => Promise<void>,
  ) => {
    const times: number[] = [];
    for (let run = -WARM_UP; run < LOOKUPS; run++) {
      const failure = run % 5 === 0 ? common : (samples.at(run % samples.length) ?? common);
      const time = await timed(() => work(failure, run));
      if (run >= 0) times.push(time);
    }
    return {
      measure: `${name} among ${failures}`,
      result: describeTimes(times),
      target: `p99 under ${targetMs} ms`,
      met: percentile(times, 0.99) < targetMs,
    };
  };
  const similar = await measure("Similar incidents", async (failure) => {
    const history = await historyOf(db, { repositoryId, number: null, at: lastAt + 1 }, failure);
    if (similarTo(failure, null, history).length === 0 && !failure.generic)
      throw new Error(`Nothing is similar to the stored ${failure.summary}`);
  });
  const searched = await measure("Search", async (failure, run) => {
    // Five runs in a row ask alike, so that each kind of query meets the common failure.
    const kind = Math.floor((run + WARM_UP) / 5) % QUERIES.length;
    const asked = QUERIES[kind]?.(failure, run) ?? {};
    const { items } = await search(db, "signed-in", asked, FIRST_PAGE);
    if (items.length === 0 && kind < QUERIES.length - 2)
      throw new Error(`${asked.q} found nothing`);
  });
  const everyMessage = db.selectFrom("reports").select("id").where("body", "like", "%nowhere%");
  const scan = await timed(() => everyMessage.execute());
  await db.destroy();
  return [
    similar,
    searched,
    { measure: `Baseline: one text scan of ${failures}`, result: `${scan.toFixed(1)} ms` },
  ];
}

/** One record in four is a new incident. */
export async function writeRecords(folder: string): Promise<string> {
  const random = seededRandom(RECORDS);
  const failures = Array.from({ length: RECORDS / 4 }, (_, id) => syntheticFailure(id, random));
  const lines = Array.from({ length: RECORDS }, (_, index) => {
    const { context, tests } = pick(failures, random);
    return JSON.stringify({
      repo: "example/toolchain",
      number: index + 1,
      author: `author-${index % 300}`,
      createdAt: new Date(Date.UTC(2026, 0, 1, 0, index * 30)).toISOString(),
      files: [{ path: `llvm/lib/IR/Unit${index % 50}.cpp`, patch: "@@ -1 +1 @@\n-old\n+new" }],
      body: llvmComment(tests[0] ? litFailure(tests[0], context) : context, {
        url: `https://buildbot.example.org/#/builders/2/builds/${index + 1}`,
      }),
    });
  });
  const file = join(folder, "records.jsonl");
  await writeFile(file, lines.join("\n"));
  return file;
}

/** The whole command, start-up included, into a new database. */
export function timeImport(file: string, flags: string[], checkout?: string): Promise<number> {
  return inTemporaryFolder((folder) =>
    timed(async () => {
      const args = ["import", file, "--db", join(folder, "triage.db"), ...flags];
      const { code, stderr } = await runCli(args, { ownProcess: true, checkout });
      if (code !== 0) throw new Error(stderr);
    }),
  );
}

async function importRecords(folder: string): Promise<Row[]> {
  const file = await writeRecords(folder);
  const rateWith = async (...flags: string[]) => (1000 * RECORDS) / (await timeImport(file, flags));
  const [plain, json] = [await rateWith(), await rateWith("--json")];
  return [
    {
      measure: `import of ${RECORDS} records`,
      result: `${plain.toFixed(0)} records a second`,
      target: "500",
      met: plain >= 500,
    },
    {
      measure: "The same with --json, which renders each comment",
      result: `${json.toFixed(0)} records a second`,
    },
  ];
}
