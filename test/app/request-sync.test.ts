import { importRecord } from "../../src/archive/import-line.js";
import { parseLine } from "../../src/archive/lines.js";
import { requestRefresh } from "../../src/app/request-sync.js";
import { openDatabase } from "../../src/store/open-database.js";
import { findThread } from "../../src/store/threads.js";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";

test.each([
  ["waits for more news", "mismatch", "unclear", "refresh"],
  ["is synced at once if it is cleared", "full disk", "not-this-change", "thread"],
])("a pull request with many reports %s", async (_, log, blame, type) => {
  const db = await openDatabase(":memory:");
  for (let minute = 0; minute < 5; minute++) {
    const createdAt = new Date(Date.UTC(2026, 2, 1, 0, minute)).toISOString();
    const record = { repo: "acme/compiler", number: 1, createdAt, body: llvmComment(LOGS[log]) };
    await importRecord({ db, catalogue: [] }, parseLine(JSON.stringify(record)), true);
  }
  const thread = await findThread(db, 1, 1);
  const jobs = [];
  await requestRefresh({ db, followUpDelay: 60_000, enqueue: (job) => jobs.push(job) }, {}, thread);
  await db.destroy();
  expect([thread.blame, jobs]).toMatchObject([blame, [{ type }]]);
});
