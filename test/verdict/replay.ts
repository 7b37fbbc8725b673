import { decide } from "../../src/decide/decide.js";
import { readReport } from "../../src/decide/read-report.js";
import { DAY } from "../../src/history/incident.js";
import { anchorTo } from "../../src/history/mark.js";
import { openDatabase } from "../../src/store/open-database.js";
import { findRepository } from "../../src/store/repositories.js";
import { findThread } from "../../src/store/threads.js";
import { gather } from "../../src/app/sync/gather.js";
import { importFact, importRecord } from "../../src/archive/import-line.js";
import { parseLine } from "../../src/archive/lines.js";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";

const REPO = "llvm/llvm-project";
const timeOf = (day) => new Date(Date.UTC(2026, 0, 1) + day * DAY).toISOString();
const urlOf = (number) => `https://github.com/${REPO}/pull/${number}`;

/** Imports a story's threads in order, and gives each one's decision as of its own step. */
export async function replay(story) {
  const db = await openDatabase(":memory:");
  const archive = { db, catalogue: [], publicUrl: null };
  const decisions = [];
  for (const [index, step] of story.entries()) {
    const thread = { number: index + 1, day: index + 1, ...step };
    for (const written of linesOf(thread)) {
      const line = parseLine(JSON.stringify({ repo: REPO, ...written }));
      await ("fact" in line ? importFact(archive, line) : importRecord(archive, line, false));
    }
    const repository = await findRepository(db, REPO);
    const row = await findThread(db, repository.id, thread.number);
    decisions.push(decide(await gather(archive, repository, row)));
  }
  await db.destroy();
  return decisions;
}

function linesOf(thread) {
  const records = [thread.log].flat().map((log, index) => recordOf(thread, log, index));
  return [
    ...(thread.before || thread.after ? [buildOf(thread, records[0])] : []),
    ...records,
    ...["reverted", "fixed"].flatMap((kind) => (kind in thread ? outcomeOf(thread, kind) : [])),
    ...(thread.mark ? [markOf(thread, records[0])] : []),
  ];
}

function recordOf(thread, log, index) {
  const { number, day, type, source, worker, complete, title = `Change ${number}` } = thread;
  const files = (thread.files ?? [`llvm/lib/Area${number}/File.cpp`]).map((file) =>
    typeof file === "string" ? { path: file } : { path: file.path, patch: patchOf(file) },
  );
  const projects =
    thread.projects ?? [...new Set(files.map(({ path }) => path.split("/")[0]))].join();
  const builder = thread.builder ?? `builder-${index}`;
  const names = { builder, worker, projects, url: buildUrl(number, index) };
  return {
    ...{ number, type, source, title, files, filesComplete: complete },
    author: thread.author ?? `author-${number}`,
    commentId: number * 10 + index,
    createdAt: timeOf(day),
    mergedAt: thread.merged && timeOf(thread.merged),
    body: llvmComment(LOGS[log], names),
  };
}

function patchOf({ adds, removes }) {
  return [
    `@@ -1,${removes ? 1 : 0} +1,${adds ? 1 : 0} @@`,
    removes && `-${removes}`,
    adds && `+${adds}`,
  ]
    .filter(Boolean)
    .join("\n");
}

function outcomeOf(thread, kind) {
  const byNumber = thread.number + 100;
  const at = timeOf(thread[kind]);
  return { fact: "outcome", kind, number: thread.number, at, byNumber, url: urlOf(byNumber) };
}

function markOf({ number, day, mark: kind, worker = "worker-1" }, record) {
  const [failure] = readReport(record.body).failures;
  const isOnIncident = kind === "flaky" || kind === "infra";
  return {
    ...{ fact: "mark", key: `mark ${number}`, kind, number, author: "a-maintainer" },
    at: timeOf(day + 0.1),
    url: urlOf(number),
    anchor: isOnIncident ? anchorTo(`comment ${record.commentId}`, failure) : null,
    worker: kind === "worker" ? worker : null,
  };
}

function buildOf({ number, before = [], after = [], logsComplete = true }, record) {
  const own = readReport(record.body).failures.map(({ fingerprint }) => fingerprint);
  const other = ({ outcome, commits }, index) => ({
    number: index + 1,
    url: buildUrl(index + 1, 9),
    outcome: outcome === "passed" ? "passed" : "failed",
    fingerprints: outcome === "failed alike" ? own : [],
    commits: commits?.map((commit, at) => ({ revision: `c${at}`, message: "Tidy up", ...commit })),
  });
  return {
    ...{ fact: "build", url: buildUrl(number, 0), round: 1, header: {}, logs: [], logsComplete },
    before: before.map(other),
    after: after.map(other),
  };
}

function buildUrl(number, builder) {
  return `https://buildbot.example.org/#/builders/${builder}/builds/${number}`;
}
