import { importFact, importRecord } from "../../src/archive/import-line.js";
import { parseLine } from "../../src/archive/lines.js";
import { DAY } from "../../src/history/incident.js";
import { openDatabase } from "../../src/store/open-database.js";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";

const timeOf = (day) => new Date(Date.UTC(2026, 0, 1) + day * DAY).toISOString();
const editOf = (file, line) => ({
  files: [{ path: `llvm/lib/Support/${file}`, patch: `@@ -1,1 +1,2 @@\n first();\n${line}` }],
});
const CACHE = { title: "Cache leaders", ...editOf("Table.cpp", "+UseCache = true;") };
const OTHER = { title: "Shorten paths", ...editOf("Path.cpp", "+Path.trim(Root);") };
const SHA = "abc1234".padEnd(40, "0");

const build = (day, ...commits) => ({
  ...{ type: "build", url: `https://ci.example.org/#/builders/1/builds/${day}` },
  ...{ createdAt: timeOf(day), body: LOGS.assertion },
  commits: commits.map((commit, at) => ({ sha: `${day}0${at}`.padEnd(40, "f"), ...commit })),
});
const pull = (day, change) => ({
  ...{ number: 100 + day, mergedAt: timeOf(day - 0.05), createdAt: timeOf(day), ...change },
  body: llvmComment(LOGS.assertion, { url: `https://ci.example.org/#/builders/2/builds/${day}` }),
});
const mend = (day, kind, subject) => ({
  ...{ fact: "outcome", kind, at: timeOf(day), byNumber: 99, ...subject },
  url: "https://github.com/llvm/llvm-project/pull/99",
});
const bystander = (day) => build(day, editOf(`Other${day}.cpp`, "+Rows.clear(All);"));

async function lastDecision(...lines) {
  const archive = { db: await openDatabase(":memory:"), catalogue: [], publicUrl: null };
  let last;
  for (const written of lines) {
    const line = parseLine(JSON.stringify({ repo: "llvm/llvm-project", ...written }));
    last = await ("fact" in line ? importFact(archive, line) : importRecord(archive, line, false));
  }
  await archive.db.destroy();
  return last.decision;
}
const lastBlame = async (...lines) => (await lastDecision(...lines)).blame;

test("two builds vouch for a later change, unless it lands one of their commits again", async () => {
  const ifLanded = (change) => lastBlame(build(1, CACHE), bystander(2), pull(8, change));

  expect(await ifLanded(OTHER)).toBe("not-this-change");
  expect(await ifLanded({ ...CACHE, title: "Speed up the table" })).toBe("unclear");
  expect(await ifLanded({ ...OTHER, title: CACHE.title })).toBe("unclear");
});

test("nor for a change that undoes a revert which one of them held", async () => {
  const revert = { title: 'Revert "An old title"', ...editOf("Table.cpp", "-UseCache = true;") };
  expect(await lastBlame(build(1, revert), bystander(2), pull(8, CACHE))).toBe("unclear");
});

test.each([
  ["reverted", { number: 10 }],
  ["fixed", { number: 10 }],
  ["reverted", { commit: SHA.slice(0, 9) }],
])("once a suspect is %s as %j, builds vouch only if it fails again", async (kind, subject) => {
  const red = [build(1, { ...CACHE, sha: SHA, number: 10 }), bystander(2), mend(3, kind, subject)];

  expect(await lastBlame(...red, pull(8, OTHER))).toBe("unclear");
  expect(await lastBlame(...red, bystander(5), pull(8, OTHER))).toBe("not-this-change");
});

test("a commit that a record lists twice is one suspect", async () => {
  const commit = { ...CACHE, sha: SHA };
  expect((await lastDecision(build(1, commit, commit))).suspects).toHaveLength(1);
});
