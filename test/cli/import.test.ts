import { existsSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { buildUrlOf } from "../../src/decide/read-report.js";
import { compileError } from "../store/sample-store.js";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";
import { GVN, useApp } from "../app/running-app.js";
import { jsonLines, toLines, useScratch } from "./scratch.js";

const { pathOf, write, run } = useScratch();
const record = (number, more) => ({
  repo: "llvm/llvm-project",
  number,
  author: `author-${number}`,
  files: [{ path: "llvm/lib/Support/Path.cpp" }],
  mergedAt: `2026-01-0${number}T00:00:00Z`,
  createdAt: `2026-01-0${number}T01:00:00Z`,
  body: llvmComment(LOGS.assertion, { url: `https://ci.example/#/builders/2/builds/${number}` }),
  ...more,
});
const RECORDS = [record(1), record(2, { unknownKey: true }), record(3)];
const fullLog = (url, text) => ({
  fact: "build",
  repo: "llvm/llvm-project",
  url,
  round: 0,
  header: {},
  logs: [{ stepName: "test", url, text }],
  logsComplete: true,
  before: [],
  after: [],
});
const causesIn = (stdout) => jsonLines(stdout).map(({ failures }) => failures[0].cause.text);

test("each record sees those before it, and repeating the import adds nothing", async () => {
  write("records.jsonl", toLines(RECORDS));
  const first = await run("import --json records.jsonl");
  const exported = await run("export");
  const second = await run("import --json records.jsonl");
  const summary = ({ verdict, similar }) => [verdict.blame, ...similar.map(({ number }) => number)];

  expect(jsonLines(first.stdout).map(summary)).toEqual([
    ["unclear"],
    ["unclear", 1],
    ["not-this-change", 2, 1],
  ]);
  expect(second).toEqual({ ...first, stderr: "Imported 0 new records; 3 already known.\n" });
  expect(await run("export")).toEqual(exported);
});

test("each record gets its own log's cause, across batches and between facts", async () => {
  const numbers = Array.from({ length: 120 }, (_, index) => index + 1);
  const lines = numbers.flatMap((number) => [
    record(1, { number, body: compileError(`name${number}`) }),
    ...(number % 7 === 0 ? [fullLog(`https://ci.example/#/builders/1/builds/${number}`, "")] : []),
  ]);
  const { stdout } = await run("import --json -", { input: toLines(lines) });
  expect(causesIn(stdout)).toEqual(numbers.map((it) => expect.stringContaining(`'name${it}'`)));
});

test("a build's full log is read with the record that follows it", async () => {
  const body = llvmComment(LOGS["only passes"]);
  const lines = [fullLog(buildUrlOf(body), LOGS.assertion), record(1, { body })];
  const { stdout } = await run("import --json -", { input: toLines(lines) });
  expect(causesIn(stdout)).toEqual([expect.stringContaining("Assertion")]);
});

test("a BOM, CRLF and blank lines change nothing", async () => {
  const importing = (input) => run("import --json --db :memory: -", { input });
  const messy = `\ufeff${toLines(RECORDS).replaceAll("\n", " \r\n\r\n")}`;
  expect(await importing(messy)).toEqual(await importing(toLines(RECORDS)));
});

test("gzip is read from stdin too", async () => {
  const importing = (input) => run("import --json --db :memory: -", { input });
  expect(await importing(gzipSync(toLines(RECORDS)))).toEqual(await importing(toLines(RECORDS)));
});

test("the batches before a malformed line are stored", async () => {
  const records = Array.from({ length: 260 }, (_, index) => record(1, { number: index + 1 }));
  write("records.jsonl", `${toLines(records)}\n{`);
  expect((await run("import records.jsonl")).code).toBe(1);
  expect(jsonLines((await run("export")).stdout).filter(({ body }) => body)).toHaveLength(250);
});

test("a line past the limit is refused before its end", async () => {
  // Gzip files can be joined, so this is one line of 600 MB.
  const input = Buffer.concat(Array(600).fill(gzipSync("x".repeat(1e6))));
  expect(await run("import -", { input })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("stdin:1: the record is over the limit of 64 MB"),
  });
});

test.each([
  ["{ not JSON", "not JSON"],
  [JSON.stringify(record(2, { body: undefined })), "body: This is required"],
  [
    JSON.stringify(record(2, { createdAt: "01/02/2026" })),
    "createdAt: Expected a time with its zone",
  ],
])("a malformed record is named by file and line, and can be mended (%#)", async (line, reason) => {
  write("records.jsonl", `${toLines([record(1)])}\n${line}\n`);
  const { code, stderr } = await run("import records.jsonl");
  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`^buildbot-triage: records.jsonl:3: ${reason}.*\n$`));

  write("records.jsonl", toLines(RECORDS));
  await run("import records.jsonl");
  expect(jsonLines((await run("export")).stdout).filter(({ body }) => body)).toHaveLength(3);
});

test.each(["import missing.jsonl", "export"])(
  "`%s` fails, and leaves no empty database",
  async (line) => {
    expect((await run(line)).code).toBe(1);
    expect(existsSync(pathOf("data"))).toBe(false);
  },
);

describe("export", () => {
  const running = useApp();

  test("then import gives the same history, comments and marks", async () => {
    const repo = running.newRepo({ config: "ignoreBuilders: [staging]" });
    await running.failedPull(repo, "assertion", { files: [GVN] });
    await repo.addPull({ title: 'Revert "Thread 1 (#1)"', merged: false }).merge();
    const flaky = await running.failedPull(repo, "mismatch");
    for (const words of ["infra", "undo", "flaky a known race", "mute"])
      await running.say(flaky, "triager", `/triage ${words}`);
    await repo.openIssue({ body: LOGS["link error"] });
    await running.app.idle();

    const original = running.app.env.DATABASE_URL;
    const { stdout: exported } = await run(`export --db ${original}`);
    expect((await run("import --db copy.db -", { input: exported })).code).toBe(0);
    expect((await run("export --db copy.db")).stdout).toBe(exported);

    const createdAt = new Date(Date.now() + 60_000).toISOString();
    const next = ["assertion", "mismatch", "link error"].map((log, index) =>
      record(index + 7, {
        repo: repo.fullName,
        createdAt,
        mergedAt: createdAt,
        body: llvmComment(LOGS[log]),
      }),
    );
    const resultsIn = async (db) =>
      (await run(`import --json --db ${db} -`, { input: toLines(next) })).stdout;
    const results = await resultsIn("copy.db");
    expect(results).toMatch(/reverted in PR 2.*\n.*a known race.*\n.*issue 4/);
    expect(results).toBe(await resultsIn(original));
  });
});

describe("a record of a failed build", () => {
  const commit = (sha, number, path) => ({ sha, number, title: `Edit ${path}`, files: [{ path }] });
  const build = (number, more) => ({
    repo: "llvm/llvm-project",
    type: " Build",
    url: `https://ci.example.org/#/builders/1/builds/${number}`,
    createdAt: `2026-01-0${number}T00:00:00Z`,
    body: LOGS.assertion,
    commits: [commit("aaaaaaa", 1, "README.md"), commit("bbbbbbb", 2, GVN), { sha: "ccccccc" }],
    ...more,
  });

  test("ranks its commits, is seen by later records, and survives an export", async () => {
    write("records.jsonl", toLines([build(1), build(2, { commits: undefined }), record(3)]));
    const [ranged, bare, pull] = jsonLines((await run("import --json records.jsonl")).stdout);

    expect(ranged.suspects.map(({ sha }) => sha).sort()).toEqual(["aaaaaaa", "bbbbbbb", "ccccccc"]);
    expect(ranged.suspects[0]).toMatchObject({ number: 2, blame: ranged.verdict.blame });
    expect(bare).toMatchObject({ suspects: [], similar: [{ number: null, url: build(1).url }] });
    expect(pull.similar.map(({ url }) => url)).toEqual([build(2).url, build(1).url]);
    expect((await run("import records.jsonl")).stderr).toContain("0 new records; 3 already known");

    const { stdout } = await run("export");
    write("export.jsonl", stdout);
    const [again] = jsonLines((await run("import --db copy.db --json export.jsonl")).stdout);
    expect(again).toEqual(ranged);
    expect((await run("export --db copy.db")).stdout).toBe(stdout);
  });

  test("needs a URL, and a SHA for each commit", async () => {
    write("records.jsonl", toLines([build(1, { url: undefined, commits: [{ title: "Edit" }] })]));
    expect((await run("import records.jsonl")).stderr).toContain(
      "records.jsonl:1: url: This is required; commits.0.sha: This is required",
    );
  });
});
