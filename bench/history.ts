import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Fingerprinted } from "../src/history/fingerprint.js";
import { similarTo } from "../src/history/similar.js";
import { historyOf } from "../src/store/history.js";
import { openDatabase } from "../src/store/open-database.js";
import { llvmComment } from "../test/support/llvm-comment.js";
import { litFailure } from "../test/support/sample-logs.js";
import { runCli } from "../test/support/start-app.js";
import { fillHistory } from "./fill-history.js";
import { inTemporaryFolder } from "./in-folder.js";
import { describeTimes, percentile, printTable, timed, type Row } from "./measure.js";
import { pick, seededRandom, syntheticFailure } from "./synthetic-failure.js";

const SIZES = [10_000, 100_000, 1_000_000];
const LOOKUPS = 1000;
const RECORDS = 5000;

export async function benchHistory(): Promise<void> {
  const rows: Row[] = [];
  for (const size of SIZES) rows.push(...(await inTemporaryFolder((it) => lookUp(it, size))));
  rows.push(...(await inTemporaryFolder(importRecords)));
  printTable("History, in a SQLite file", rows);
}

/** Every fifth look-up is for the fingerprint that holds a tenth of all failures. */
async function lookUp(folder: string, size: number): Promise<Row[]> {
  const db = await openDatabase(join(folder, "triage.db"));
  const { repositoryId, lastAt, common, samples } = await fillHistory(db, size);
  const find = async (failure: Fingerprinted) => {
    const history = await historyOf(db, { repositoryId, number: null, at: lastAt + 1 }, failure);
    if (similarTo(failure, null, history).length === 0 && !failure.generic)
      throw new Error(`Nothing is similar to the stored ${failure.summary}`);
  };
  const times: number[] = [];
  for (let run = -100; run < LOOKUPS; run++) {
    const failure = run % 5 === 0 ? common : (samples.at(run % samples.length) ?? common);
    const time = await timed(() => find(failure));
    if (run >= 0) times.push(time);
  }
  const everyMessage = db.selectFrom("reports").select("id").where("body", "like", "%nowhere%");
  const scan = await timed(() => everyMessage.execute());
  await db.destroy();

  const failures = `${size.toLocaleString("en")} failures`;
  return [
    {
      measure: `Similar incidents among ${failures}`,
      result: describeTimes(times),
      target: "p99 under 25 ms",
      met: percentile(times, 0.99) < 25,
    },
    { measure: `Baseline: one text scan of ${failures}`, result: `${scan.toFixed(1)} ms` },
  ];
}

/** The whole command, start-up included. One record in four is a new incident. */
async function importRecords(folder: string): Promise<Row[]> {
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
      body: llvmComment(tests[0] ? litFailure(tests[0], context) : context),
    });
  });
  const file = join(folder, "records.jsonl");
  await writeFile(file, lines.join("\n"));

  const rateWith = async (db: string, ...flags: string[]) => {
    const time = await timed(async () => {
      const { code, stderr } = await runCli(["import", file, "--db", join(folder, db), ...flags], {
        ownProcess: true,
      });
      if (code !== 0) throw new Error(stderr);
    });
    return (1000 * RECORDS) / time;
  };
  const [plain, json] = [await rateWith("plain.db"), await rateWith("json.db", "--json")];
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
