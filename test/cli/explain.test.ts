import { readdirSync, truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";
import { jsonLines, toLines, useScratch } from "./scratch.js";

const { pathOf, write, run } = useScratch();
const REPORT = llvmComment(LOGS.assertion);
const DIFF =
  "--- a/llvm/lib/Transforms/Scalar/GVN.cpp\n+++ b/llvm/lib/Transforms/Scalar/GVN.cpp\n@@ -1 +1 @@\n-a\n+b\n";

test("--json gives the contract's result, and stores nothing", async () => {
  write("report.txt", REPORT);
  write("change.diff", DIFF);
  const { code, stdout, stderr } = await run("explain --json --diff change.diff report.txt");

  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(JSON.parse(stdout)).toMatchObject({
    report: {
      builder: "builder-1",
      worker: "worker-1",
      projects: ["llvm"],
      step: 7,
      stepName: "ninja check",
    },
    failures: [
      {
        kind: "crash",
        cause: { line: REPORT.split("\n").findIndex((line) => line.includes("Assertion")) + 1 },
        tests: ["LLVM :: Transforms/GVN/leader.ll"],
        location: { file: "llvm/lib/Transforms/Scalar/GVN.cpp", line: 412 },
        signature: null,
        fingerprint: expect.stringMatching(/^[0-9a-f]{16}$/),
      },
    ],
    verdict: {
      blame: "this-change",
      evidence: [{ points: "towards", text: "It edits `GVN.cpp`, where this fails." }],
    },
    similar: [],
    comment: expect.stringMatching(/^\*\*Likely caused by this change/),
  });
  expect(readdirSync(pathOf("."))).toEqual(["change.diff", "report.txt"]);
});

test("a report gives one result however it was saved", async () => {
  const windows = `\ufeff${REPORT.replaceAll("\n", "\r\n")}`;
  write("plain.txt", REPORT);
  write("windows.txt", windows);
  write("utf16.txt", Buffer.from(windows, "utf16le"));
  write("zipped.gz", gzipSync(REPORT));
  const { stdout } = await run("explain --json plain.txt windows.txt utf16.txt zipped.gz -", {
    input: REPORT,
  });
  const results = jsonLines(stdout);

  expect(results[0].failures).toHaveLength(1);
  expect(results).toEqual(Array(5).fill(results[0]));
});

test("the terminal gets plain words, and none of the log's control characters", async () => {
  const { stdout } = await run("explain -", {
    input: REPORT.replace("no leader", "no \x1b]0;x\x07leader"),
  });

  expect(stdout).toMatch(
    /^Unclear whether this change is to blame: `opt` crashed\.\n\nNext: .*\n\n {4}opt: /,
  );
  expect(stdout).toContain("[1] https://buildbot.example.org/");
  expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}|<details>|\*\*/u);
});

test("text with no failure is work done", async () => {
  const { code, stdout } = await run("explain --json -", { input: LOGS["only passes"] });
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    { report: null, failures: [], verdict: { blame: "unclear" } },
  ]);
});

test("--no-signatures and --config change only the signature", async () => {
  write(
    "own.yml",
    "signatures: [{ id: own, title: Own, explanation: Known., match: { message: PHINode } }]",
  );
  const [builtIn, none, own] = await Promise.all(
    ["", "--no-signatures ", "--config own.yml "].map(async (flag) => {
      const { stdout } = await run(`explain --json ${flag}-`, { input: LOGS["bare cast"] });
      return JSON.parse(stdout).failures[0];
    }),
  );
  expect(builtIn.signature).toBe("cast-wrong-type");
  expect([none, own]).toEqual([
    { ...builtIn, signature: null },
    { ...builtIn, signature: "own" },
  ]);
});

test("history is used only with both --db and --repo", async () => {
  write(
    "past.jsonl",
    toLines([{ repo: "org/tool", number: 5, createdAt: "2026-01-01T00:00:00Z", body: REPORT }]),
  );
  await run("import past.jsonl");
  const similar = async (flags) =>
    JSON.parse((await run(`explain --json ${flags} -`, { input: REPORT })).stdout).similar;

  expect(await similar("--db data/triage.db --repo org/tool")).toMatchObject([
    { number: 5, match: "same" },
  ]);
  expect(await similar("--repo org/tool")).toEqual([]);
  expect(await similar("--db data/triage.db --repo org/other")).toEqual([]);
});

test("a missing file gets one line, and does not stop the others", async () => {
  write("report.txt", REPORT);
  const { code, stdout, stderr } = await run("explain --json missing.txt report.txt");

  expect({ code, stderr }).toEqual({
    code: 1,
    stderr: "buildbot-triage: Cannot read missing.txt: no such file or directory\n",
  });
  expect(jsonLines(stdout)).toHaveLength(1);
});

test("over 64 MB is refused, also after gunzip", async () => {
  write("huge.log", "");
  truncateSync(pathOf("huge.log"), 2 ** 26 + 1);
  write("huge.gz", gzipSync(Buffer.alloc(2 ** 26 + 1)));
  const { code, stdout, stderr } = await run("explain huge.log huge.gz");

  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toMatch(
    /huge\.log: it is over the limit of 64 MB.*\n.*huge\.gz: unzipped, it is over/,
  );
});

test.each(["explain", "explain --loud -", "frobnicate", "backfill org/tool --since yesterday"])(
  "`%s` is wrong usage",
  async (line) => {
    expect(await run(line)).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("error"),
    });
  },
);
