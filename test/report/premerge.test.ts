import fc from "fast-check";
import { buildUrlOf, readReport } from "../../src/decide/read-report.js";
import { writeJobReport } from "../../src/report/actions-job.js";
import { parseReport } from "../../src/report/parse-report.js";
import { llvmComment } from "../support/llvm-comment.js";
import { outputOfTest, premergeComment } from "../support/premerge-comment.js";
import { LOGS } from "../support/sample-logs.js";

const ASSERTION = outputOfTest(LOGS.assertion);
const TESTS = { "LLVM.Transforms/GVN/leader.ll": ASSERTION };
const outline = (text) =>
  readReport(text).failures.map(({ fingerprint, kind, tests }) => ({ fingerprint, kind, tests }));

describe("LLVM's pre-merge comment", () => {
  test.each([
    ["assertion", "LLVM.Transforms/GVN/leader.ll"],
    ["mismatch", "LLVM.CodeGen/X86/add.ll"],
    ["lldb mismatch", "lldb-shell.Unwind/frame.test"],
  ])("shows the same %s as Buildbot, from another checkout", (log, name) => {
    const output = outputOfTest(LOGS[log]).replaceAll("/llvm-project/", "/_work/llvm-project/");
    expect(outline(premergeComment({ tests: { [name]: output } }))).toEqual(
      outline(llvmComment(LOGS[log])),
    );
  });

  test("shows the same compile error as Buildbot", () => {
    const comment = premergeComment({ targets: { "a.cpp.o": LOGS["compile error"] } });
    expect(outline(comment)).toEqual(outline(llvmComment(LOGS["compile error"])));
  });

  // The names on the left are those that lit 19 writes.
  test.each([
    ["LLVM.CodeGen/X86/add.v2.ll", "CodeGen/X86/add.v2.ll"],
    ["LLVM.a_b/c.ll", "a.b/c.ll"],
    ["LLVM.a_b/c.ll", "a_b/c.ll"],
    ["LLVM.LLVM/top.ll", "top.ll"],
    ["LLVM.LLVM/inner.ll", "LLVM/inner.ll"],
  ])("names %s as lit names %s", (name, path) => {
    const output = `Exit Code: 1\n\nRUN: at line 1: opt /src/llvm/test/${path}`;
    const [failure] = outline(premergeComment({ tests: { [name]: output } }));
    expect(failure.tests).toEqual([`LLVM :: ${path}`]);
  });

  test.each([
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["a byte order mark", (text) => `\uFEFF${text}`],
    ["blank lines around it", (text) => `\n\n${text}\n\n`],
    ["no marker, as when it is copied", (text) => text.replace(/^.*\n/, "")],
    ["the advisor's opinion", () => premergeComment({ tests: TESTS, isExplained: true })],
    ["a fence in its output", (text) => text.replace("Exit Code", "```\nExit Code")],
  ])("reads the same with %s", (_, vary) => {
    const text = vary(premergeComment({ tests: TESTS }));
    const { header, failures } = readReport(text);
    expect(header.builder).toBe("pre-merge Linux x64");
    expect(outline(text)).toEqual(outline(llvmComment(LOGS.assertion)));
    expect(text.split("\n")[failures[0].cause.line - 1]).toContain("value has no leader");
  });

  test("leaves failures unread if it counts more than it lists", () => {
    expect(readReport(premergeComment({ tests: TESTS })).hasUnread).toBe(false);
    expect(readReport(premergeComment({ tests: TESTS, failed: 9 })).hasUnread).toBe(true);
  });

  test("is word of success only if it lists and counts no failure", () => {
    const success = ":white_check_mark: The build succeeded";
    const hasPassed = (results) => readReport(premergeComment(results)).premerge.hasPassed;
    expect([{}, { failed: 900 }, { tests: { "LLVM.a/b.ll": success } }].map(hasPassed)).toEqual([
      true,
      false,
      false,
    ]);
  });
});

test("nothing that a pull request prints makes its report pass for a Buildbot's", () => {
  const text = fc.oneof(fc.string(), fc.constantFrom(llvmComment(LOGS.assertion), "\nLog: whole"));
  fc.assert(
    fc.property(text, text, (name, log) => {
      const names = { builder: name, worker: name, step: 1, stepName: name, url: null };
      const job = writeJobReport({ ...names, head: "abc", logState: "oversized", log });
      const comment = premergeComment({ tests: { "LLVM.a/b.ll": log } });
      expect(parseReport(job).premerge).toMatchObject({ head: "abc", log: "oversized" });
      expect(parseReport(comment).premerge).toMatchObject({ hasPassed: false });
      expect([buildUrlOf(job), buildUrlOf(comment)]).toEqual([null, null]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("lines that end in a bare carriage return read the same", () => {
  const text = premergeComment({ tests: TESTS });
  expect(outline(text.replaceAll("\n", "\r"))).toEqual(outline(text));
});
