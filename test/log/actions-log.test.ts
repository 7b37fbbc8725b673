import fc from "fast-check";
import { digestLog, readReport } from "../../src/decide/read-report.js";
import { withoutRunnerLines } from "../../src/log/text/actions-log.js";
import { runnerLog } from "../support/github/actions.js";
import { LOGS } from "../support/sample-logs.js";

const outline = (log) =>
  readReport(log).failures.map(({ fingerprint, kind, tests }) => ({ fingerprint, kind, tests }));
const step = (script, output) =>
  `##[group]Run ${script}\n${script}\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n${output}\n`;
const FAILED = "##[error]Process completed with exit code 1.";

test.each(["assertion", "mismatch", "sanitizer", "compile error", "link error", "full disk"])(
  "a job's log shows the same %s as the bare output",
  (name) => {
    expect(outline(runnerLog(LOGS[name]))).toEqual(outline(LOGS[name]));
  },
);

test.each([
  ["CRLF", (log) => log.replaceAll("\n", "\r\n")],
  ["a byte order mark on each line", (log) => log.replaceAll("\n2026", "\n\uFEFF2026")],
  ["the prefix of gh run view", (log) => log.replace(/^(?=.)/gm, "build\tTest\t")],
  ["no time stamps", (log) => log.replace(/2026\S+ /g, "")],
])("it reads the same with %s", (_, vary) => {
  const log = vary(runnerLog(LOGS.assertion));
  expect(outline(log)).toEqual(outline(LOGS.assertion));
  expect(log.split("\n")[readReport(log).failures[0].cause.line - 1]).toContain("has no leader");
});

test("a long log is condensed to the same failures", () => {
  const log = runnerLog(`${"[1/9] Building CXX object a.o\n".repeat(5000)}${LOGS.assertion}`);
  const { text, failures } = digestLog(log);
  expect(text.length).toBeLessThan(20_000);
  expect(failures).toMatchObject(outline(LOGS.assertion));
});

test("neither the exit code, the script nor the clean-up is a cause", () => {
  expect(readReport(runnerLog("")).failures.flatMap(({ cause }) => cause ?? [])).toEqual([]);
});

test("what a passed step printed counts only if the failed one says nothing", () => {
  const passed = step("make || true", LOGS["compile error"]);
  expect(outline(passed + step("lit", `${LOGS.assertion}\n${FAILED}`))).toEqual(
    outline(LOGS.assertion),
  );
  expect(outline(passed + step("exit 1", FAILED))).toEqual(outline(LOGS["compile error"]));
});

test("every failed step counts", () => {
  const failed = ["assertion", "mismatch"].map((name) => step("lit", `${LOGS[name]}\n${FAILED}`));
  expect(outline(failed.join(""))).toHaveLength(2);
});

test("each line keeps its number", () => {
  const line = fc.oneof(fc.string(), fc.constantFrom(...runnerLog("error: no").split("\n")));
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 40 }), (lines) => {
      expect(withoutRunnerLines(lines.join("\n")).split("\n")).toHaveLength(lines.length);
    }),
    { seed: 1 },
  );
});

test("an action's own error is the cause where no tool's is known", () => {
  const said = "Credentials could not be loaded, please check your action inputs";
  const errors = `##[error]${said}\n##[error]Step script exited with code 1.`;
  expect(readReport(runnerLog(errors)).failures).toMatchObject([
    { cause: { text: said }, certain: false },
  ]);
  expect(outline(runnerLog(`${LOGS.assertion}\n${errors}`))).toEqual(outline(LOGS.assertion));
});

test("lines that end in a bare carriage return read the same", () => {
  const text = runnerLog(LOGS.assertion);
  expect(outline(text.replaceAll("\n", "\r"))).toEqual(outline(text));
});
