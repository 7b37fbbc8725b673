import { importRecord } from "../../src/archive/import-line.js";
import { parseLine } from "../../src/archive/lines.js";
import { readReport } from "../../src/decide/read-report.js";
import { toResult } from "../../src/decide/result.js";
import { openDatabase } from "../../src/store/open-database.js";
import { combineReports } from "../../src/verdict/judge.js";
import { llvmComment } from "../support/llvm-comment.js";
import { LOGS } from "../support/sample-logs.js";

const AT = "2026-03-01T12:00:00Z";
const edit = (path) => [{ path, patch: "@@ -1 +1 @@\n-old();\n+renewed();" }];

/** The verdict on a pull request once these reports have been made on it. */
async function verdictAfter(...records) {
  const archive = { db: await openDatabase(":memory:"), catalogue: [], publicUrl: null };
  let decision;
  for (const record of records) {
    const line = { repo: "llvm/llvm-project", number: 1, createdAt: AT, mergedAt: AT, ...record };
    ({ decision } = await importRecord(archive, parseLine(JSON.stringify(line)), false));
  }
  await archive.db.destroy();
  const { blame, evidence } = toResult(decision).verdict;
  return { blame, rules: evidence.map(({ rule }) => rule) };
}

test("what one builder shows of a failure's age stops the blame from another, short of a proof", () => {
  const verdictOf = (blame, rule) => ({ blame, evidence: [{ rule }] });
  const beside = (rule) => [verdictOf("unclear", "comes-and-goes"), verdictOf("this-change", rule)];
  expect(combineReports(beside("fails-again"))).toBe("unclear");
  expect(combineReports(beside("bisected"))).toBe("this-change");
});

describe("CPython's report", () => {
  const [OWN, BACKPORT] = ["0a1b2c3d4e".repeat(4), "5f6e7d8c9b".repeat(4)];
  const reportOf = (commit, path) => ({
    repo: "python/cpython",
    files: edit(path),
    stored: { key: "comment 1", editedAt: AT, mergeCommit: OWN, relands: [] },
    body: `Hi! The buildbot **AMD64 Debian 3.13** (tier-1) has failed when building commit ${commit}.

Failed tests:

- test_socket`,
  });

  test.each([
    ["Lib/test/test_socket.py", "this-change"],
    ["Doc/library/socket.rst", "not-this-change"],
  ])("on a change to %s is %s only if it is of the thread's commit", async (path, blame) => {
    expect(await verdictAfter(reportOf(OWN, path))).toMatchObject({ blame });
    expect(await verdictAfter(reportOf(BACKPORT, path))).toEqual({
      blame: "unclear",
      rules: ["not-built"],
    });
  });
});

test.each([
  ["full disk", "assertion", "not-this-change"],
  ["assertion", "full disk", "this-change"],
  ["step timeout", "full disk", "unclear"],
  ["step timeout", "assertion", "unclear"],
])("after a report of %s, a pasted %s leaves it %s", async (reported, pasted, blame) => {
  const files = edit("llvm/lib/Transforms/Scalar/GVN.cpp");
  const report = { files, body: llvmComment(LOGS[reported]) };
  const paste = { files, body: llvmComment(LOGS[pasted]), source: "person" };

  expect(await verdictAfter(report)).toMatchObject({ blame });
  expect(await verdictAfter(report, paste)).toMatchObject({ blame });
});

describe.each([
  "cp: error writing '/cache/a.tar': No space left on device",
  "curl: (6) Could not resolve host: mirror.example.org",
])("%s", (fault) => {
  const verdictOn = (...lines) =>
    verdictAfter({ files: edit("src/elsewhere.c"), body: llvmComment(lines.join("\n")) });

  test("clears a change when nothing else failed", async () => {
    expect(await verdictOn(fault)).toEqual({ blame: "not-this-change", rules: ["worker-failed"] });
  });

  test.each([
    ["Go", "--- FAIL: TestParse (0.00s)\n    parse_test.go:9: got 1, want 2\nFAIL"],
    ["Cargo", "test parses ... FAILED\n\ntest result: FAILED. 0 passed; 1 failed; 0 ignored"],
    ["Jest", "  ● cart › adds up\n\n    expect(received).toBe(expected)"],
    ["pytest", "FAILED tests/test_a.py::test_sum - assert 1 == 2"],
  ])("does not beside a failed %s test", async (_, failure) => {
    expect(await verdictOn(fault, failure)).toMatchObject({ blame: "unclear" });
    expect(await verdictOn(failure, fault)).toMatchObject({ blame: "unclear" });
  });
});

test("what the excerpt shows of a step that cannot fail the build is no failure", () => {
  const cleaning =
    "Step 1 (clean) failure: clean (failure)\nrm: cannot remove 'build': Directory not empty";
  const comment = llvmComment(
    `${cleaning}\nStep 7 (check) failure: check (failure)\n${LOGS.assertion}`,
  );
  const read = (harmlessSteps) => readReport(comment, [], harmlessSteps).failures;

  expect(read([]).map(({ kind }) => kind)).toEqual(["crash", "infrastructure"]);
  expect(read(["clean"])).toEqual([read([])[0]]);
});
