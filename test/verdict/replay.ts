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

/** Imports a story's threads in order, and gives each one's facts as of its own step. */
export async function replay(story) {
  const db = await openDatabase(":memory:");
  const archive = { db, catalogue: [], publicUrl: null };
  const steps = [];
  for (const [index, step] of story.entries()) {
    const thread = { number: index + 1, day: index + 1, ...step };
    for (const written of linesOf(thread)) {
      const line = parseLine(JSON.stringify({ repo: REPO, ...written }));
      await ("fact" in line ? importFact(archive, line) : importRecord(archive, line, false));
    }
    const repository = await findRepository(db, REPO);
    const row = await findThread(db, repository.id, thread.number);
    const facts = await gather(archive, repository, row);
    const [first] = facts.reports;
    if (thread.history) first.build = buildOf(thread, first.failures);
    steps.push(facts);
  }
  await db.destroy();
  return steps;
}

function linesOf(thread) {
  const records = [thread.log].flat().map((log, index) => recordOf(thread, log, index));
  return [
    ...records,
    ...["reverted", "fixed"].flatMap((kind) => (kind in thread ? outcomeOf(thread, kind) : [])),
    ...(thread.mark ? [markOf(thread, records[0])] : []),
  ];
}

function recordOf(thread, log, index) {
  const { number, day, type, source, worker, complete, title = `Change ${number}` } = thread;
  const files = filesOf(thread);
  const projects =
    thread.projects ?? [...new Set(files.map(({ path }) => path.split("/")[0]))].join();
  const builder = thread.builder ?? `builder-${index}`;
  const names = {
    builder,
    worker: [worker].flat().at(index) ?? worker,
    projects,
    url: buildUrl(thread.build ?? number, index),
  };
  return {
    ...{ number, type, source, title, files, filesComplete: complete },
    author: thread.author ?? `author-${number}`,
    commentId: number * 10 + index,
    createdAt: timeOf(day),
    mergedAt: thread.merged === null ? null : timeOf(thread.merged ?? day - 0.05),
    body: llvmComment(LOGS[log], names).replace(/^LLVM /, thread.bot === "stock" ? "" : "LLVM "),
  };
}

function filesOf({ number, files = [`llvm/lib/Area${number}/File.cpp`] }) {
  return files.map((file) =>
    typeof file === "string"
      ? { path: file, patch: patchOf({ adds: "b();" }) }
      : { path: file.path, patch: patchOf(file), movedTo: file.movedTo },
  );
}

function patchOf({ adds, removes }) {
  if (!adds && !removes) return undefined;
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

function buildOf(thread, failures) {
  const items = thread.history.map((item) => (item === "this" ? { this: true } : item));
  const commits = items.map((item, index) => {
    const number = item.this ? thread.number : 200 + index;
    return {
      ...{ sha: `c0ffee${index}`.padEnd(40, "0"), number, author: `author-${number}` },
      ...{ url: urlOf(number), message: item.message ?? `Change ${number}` },
      committedAt: item.day ? Date.parse(timeOf(item.day)) : null,
      files: filesOf(item.this ? thread : { number, ...item }),
      filesComplete: item.complete ?? true,
    };
  });
  const failuresOf = (result) => {
    if (result === "passed") return [];
    if (result === "unread") return null;
    return result === "alike" ? failures : readReport(LOGS[result]).failures;
  };
  const buildsOf = ({ built = [], worker = "worker-1", builder = null, as }, index) =>
    [built].flat().map((result) => ({
      ...{ number: index, otherBuilder: builder, worker },
      url: as ? buildUrl(as, 0) : buildUrl(index, builder ? 8 : 9),
      revision: commits[index].sha,
      finishedAt: Date.parse(timeOf(thread.day + 0.5)),
      outcome: result === "passed" ? "passed" : "failed",
      failures: failuresOf(result),
    }));
  const builds = items.flatMap((item, index) => [
    ...buildsOf(item, index),
    ...buildsOf({ built: item.elsewhere, builder: "other" }, index),
    ...buildsOf({ built: item.tried }, index).map((build, nth) => {
      return { ...build, isTrial: true, url: `${build.url}0${nth}` };
    }),
  ]);
  const reported = items.findLastIndex((item) => item.reported);
  return {
    revision: commits[reported < 0 ? items.findIndex((item) => item.this) : reported].sha,
    logsComplete: thread.logsComplete ?? true,
    isAwaited: thread.awaited,
    timeline: { commits, builds, source: thread.from ?? "git", isCrowded: thread.crowded },
  };
}

function buildUrl(number, builder) {
  return `https://buildbot.example.org/#/builders/${builder}/builds/${number}`;
}
