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
  ...{ type: "build", url: `https://ci.example.org/#/builders/1/builds/${10 * day}` },
  ...{ createdAt: timeOf(day), body: LOGS.assertion },
  commits: commits.map((commit, at) => ({ sha: `${10 * day}0${at}`.padEnd(40, "f"), ...commit })),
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

test("a change to the same file is a second attempt, unless its author and its function differ", async () => {
  const editIn = (name, line) => editOf("Table.cpp", ` void ${name}() {\n+  ${line}`);
  const first = build(1, { author: "author-1", ...editIn("fill", "UseCache = true;") });
  const ifLanded = (author, name) =>
    lastBlame(first, bystander(2), pull(8, { author, ...editIn(name, "Memo.insert(Row);") }));

  expect(await ifLanded("author-2", "print")).toBe("not-this-change");
  expect(await ifLanded("author-1", "print")).toBe("unclear");
  expect(await ifLanded("author-2", "fill")).toBe("unclear");
  expect(await ifLanded("author-2", "")).toBe("unclear");
  expect(await ifLanded(undefined, "print")).toBe("unclear");
});

test("the builds after a blamed one vouch only while that breakage may go on", async () => {
  const blamed = { files: [{ path: "llvm/lib/Transforms/Scalar/GVN.cpp" }] };
  const ifFirst = (commit, day) =>
    lastBlame(build(1, commit), bystander(1.5), bystander(2.2), pull(day, OTHER));

  expect(await ifFirst(blamed, 20)).toBe("unclear");
  expect(await ifFirst(blamed, 3)).toBe("not-this-change");
  expect(await ifFirst(CACHE, 20)).toBe("not-this-change");
});

test("also on a nightly builder, until the silence outlasts its gaps", async () => {
  const blamed = { files: [{ path: "llvm/lib/Transforms/Scalar/GVN.cpp" }] };
  const ifLandedOn = (day) =>
    lastBlame(build(1, blamed), bystander(2.1), bystander(4.5), pull(day, OTHER));

  expect(await ifLandedOn(20)).toBe("unclear");
  expect(await ifLandedOn(6)).toBe("not-this-change");
});

test.each([
  ["no commits", []],
  ["a commit with no files", [{}]],
  ["a commit with some of its files", [{ ...CACHE, filesComplete: false }]],
])("nor do the builds after a first one with %s", async (_, commits) => {
  const first = build(1, ...commits);
  expect(await lastBlame(first, bystander(2), bystander(3), pull(8, OTHER))).toBe("unclear");
});

test("the first commits of a failure that came back count as earlier attempts too", async () => {
  const before = [1, 1.1, 1.2].map(bystander);
  const again = [build(60, CACHE), ...[60.3, 60.6, 61].map(bystander)];
  const ifLanded = (change) => lastBlame(...before, ...again, pull(68, change));

  expect(await ifLanded(CACHE)).toBe("unclear");
  expect(await ifLanded(OTHER)).toBe("not-this-change");
});

test("so does a pull request with that title or of that author, as its revert may go unheard", async () => {
  const first = pull(1, { ...CACHE, author: "author-1" });
  const ifLanded = (change) => lastBlame(first, bystander(2), pull(8, change));

  expect(await ifLanded({ ...OTHER, title: CACHE.title })).toBe("unclear");
  expect(await ifLanded({ ...CACHE, title: "Speed up", author: "author-1" })).toBe("unclear");
  expect(await ifLanded({ ...OTHER, author: "author-1" })).toBe("not-this-change");
});

test("for an author's other work on that file to count, the revert must be known", async () => {
  const red = [bystander(1), bystander(2), pull(3, { ...CACHE, author: "author-1" })];
  const work = pull(8, { ...editOf("Table.cpp", "+Rows.reserve(Count);"), author: "author-1" });

  expect(await lastBlame(...red, work)).toBe("not-this-change");
  expect(await lastBlame(...red, mend(7.99, "reverted", { number: 103 }), work)).toBe("unclear");
});

test("the builds after one that lists a pull request hold it, whatever its time of merging", async () => {
  const ifListed = (number) =>
    lastBlame(build(1, { ...OTHER, number }), bystander(2), bystander(3), pull(4, CACHE));

  expect(await ifListed(104)).toBe("unclear");
  expect(await ifListed(50)).toBe("not-this-change");
});

test("a second attempt is known in a renamed file, and under a title with a tag or a count", async () => {
  const editIn = (file, name) => editOf(file, ` void ${name}() {\n+  UseCache = true;`);
  const first = build(1, { title: CACHE.title, ...editIn("Table.cpp", "fillTable") });
  const ifLanded = (change) => lastBlame(first, bystander(2), pull(8, change));

  expect(await ifLanded(editIn("RowMap.cpp", "fillTable"))).toBe("unclear");
  expect(await ifLanded(editIn("RowMap.cpp", "printRows"))).toBe("not-this-change");
  expect(await ifLanded({ ...OTHER, title: "[ADT] Cache leaders (take 2)" })).toBe("unclear");
});

test("a revert is heard of from the record of another failure", async () => {
  const red = [build(1, { ...CACHE, number: 10 }), bystander(2)];
  const ifThen = (title) =>
    lastBlame(...red, { ...build(3, { title }), body: LOGS.mismatch }, pull(8, OTHER));

  expect(await ifThen('Revert "Cache leaders (#10)"')).toBe("unclear");
  expect(await ifThen("Tidy")).toBe("not-this-change");
});

test("a reland is known although the record with the revert ends after it has landed", async () => {
  const red = [bystander(1), bystander(2), build(3, { ...CACHE, number: 10 })];
  const late = { ...build(8.5, { title: 'Revert "Cache leaders (#10)"' }), body: LOGS.mismatch };
  const ifLanded = (change) => lastBlame(...red, late, { ...pull(9, change), mergedAt: timeOf(8) });

  expect(await ifLanded(CACHE)).toBe("unclear");
  expect(await ifLanded(OTHER)).toBe("not-this-change");
});

test("a revert in a record does not revert the pull request in its own title", async () => {
  const title = 'Revert "Cache leaders" (#102)';
  const record = { ...build(1, { title }), body: LOGS.mismatch };
  expect(await lastBlame(record, pull(2, { ...OTHER, title }))).toBe("unclear");
});

test("builds do not vouch for a change that undoes a revert which one of them held", async () => {
  const revert = { title: 'Revert "An old title"', ...editOf("Table.cpp", "-UseCache = true;") };
  expect(await lastBlame(build(1, revert), bystander(2), pull(8, CACHE))).toBe("unclear");
});

test.each([
  ["reverted", { number: 10 }, { number: 10 }],
  ["fixed", { number: 10 }, { number: 10 }],
  ["reverted", { commit: SHA.slice(0, 9) }, { sha: SHA }],
  ["reverted", { commit: SHA }, { sha: SHA.slice(0, 7) }],
  ["reverted", { commit: SHA, number: 10 }, { sha: SHA }],
])("once a suspect is %s as %j, builds vouch only if it fails again", async (kind, subject, as) => {
  const suspect = { ...CACHE, ...as };
  const red = [build(1, suspect), bystander(2), mend(3, kind, subject)];

  expect(await lastBlame(...red, pull(8, OTHER))).toBe("unclear");
  expect(await lastBlame(...red, build(5, suspect), pull(8, OTHER))).toBe("unclear");
  expect(await lastBlame(...red, bystander(5), pull(8, OTHER))).toBe("not-this-change");
});

test("the revert of a suspect is no second attempt at it", async () => {
  const red = [1, 2, 3, 4].map(bystander);
  const undoes = { title: "Back out", ...editOf("Table.cpp", "-UseCache = true;") };
  const ifRevertedBy = (byNumber) =>
    lastBlame(
      ...red,
      build(5, { ...CACHE, number: 10 }),
      ...[6, 7, 8].map(bystander),
      mend(8.9, "reverted", { number: 10, byNumber }),
      pull(9, undoes),
    );

  expect(await ifRevertedBy(109)).toBe("not-this-change");
  expect(await ifRevertedBy(99)).toBe("unclear");
});

test("a commit that a record lists twice is one suspect", async () => {
  const commit = { ...CACHE, sha: SHA };
  expect((await lastDecision(build(1, commit, commit))).suspects).toHaveLength(1);
});
