import { PROGRESS } from "../../text/chatter.js";
import type { Log } from "../../text/log.js";
import { anyPattern } from "../../text/patterns.js";
import type { Opening, Toolchain } from "../../toolchain.js";
import { explainTest, type TestResult } from "./explain-test.js";
import { isFileOfLitTest, reproduceLitTest } from "./names.js";
import { litTotals } from "./totals.js";

const RESULT =
  /(?:^\s*|\d\.\. ?)(FAIL|TIMEOUT|UNRESOLVED|XPASS|NOEXE): (?!LLDB \()(\S.*? :: .+?)(?: \(\d+ of \d+.*\))?$/;
const BANNER = /(?:^\s*|\* )TEST (?:'|&#39;)(.+)(?:'|&#39;) FAILED/;
const BODY = anyPattern(
  /^\s*(?:Exit Code: -?\d|Script(?:\(shard\))?:$|Command Output \(std)/,
  /^\s*# (?:executed command: |error: command |\.---command )/,
  /^\s*(?:# )?RUN: at line \d| # RUN: at line \d+$/,
);
const JUNIT_NAME = /^(?:<summary>)?([\w+-][\w +-]*\.[^\s<]*\/[^\s<]+)(?:<\/summary>)?$/;
const TEST_END =
  /^\s*(?:\*{20}$|Testing Time: |(?:PASS|XFAIL|UNSUPPORTED): (?!LLDB)\S.* :: |(?:[A-Z]\w+ )+Tests \(\d+\):|Slowest Tests:)/;
const EXIT_CODE = /^\s*Exit Code: /;
const COMMAND_OUTPUT = /^\s*Command Output \(/;
const EXPECTED_FAILURE = /^\s*XFAIL: /;
const SCRIPT_REACH = 30;

/** LLVM's test runner. */
export const lit: Toolchain = {
  sections: {
    // prettier-ignore
    cues: [
      "FAIL", "TIMEOUT: ", "UNRESOLVED: ", "XPASS: ", "NOEXE: ", "Exit Code: ", "Script:", "Script(",
      "Command Output", "RUN: at line", "# executed comm", "# .---", "# | ", "# error: comm",
    ],
    open: openTest,
  },
  totals: litTotals,
  isFileOfTest: isFileOfLitTest,
  reproduce: reproduceLitTest,
};

function openTest(text: string, at: number, log: Log): Opening | null {
  if (log.line(at).origin !== "log") return log.raw(at).includes("# |") ? failedTest(null) : null;
  const [, result, name] = RESULT.exec(text) ?? [];
  if (name) {
    const hasBanner = BANNER.exec(log.text(at + 1))?.[1] === name;
    return { ...failedTest(name, result as TestResult), bodyStart: at + (hasBanner ? 2 : 1) };
  }
  const inBanner = BANNER.exec(text)?.[1];
  if (inBanner) return failedTest(inBanner);
  if (!BODY.test(text)) return null;
  if (hasPassed(log, at)) return { ...failedTest(null), type: "passed" };
  return failedTest(JUNIT_NAME.exec(log.text(log.find(JUNIT_NAME, at - 3, 3) ?? -1))?.[1] ?? null);
}

function failedTest(name: string | null, result: TestResult = "FAIL"): Opening {
  return {
    type: "test",
    names: name === null ? [] : [name],
    isEnd: (text) =>
      TEST_END.test(text) ||
      RESULT.test(text) ||
      BANNER.test(text) ||
      (name === null && PROGRESS.test(text)),
    explain: (section, findings) => explainTest(section, result, findings),
  };
}

/** With `-a`, lit also prints the output of tests that passed or were expected to fail. */
function hasPassed(log: Log, at: number): boolean {
  const status = log.find(EXIT_CODE, at, log.text(at).includes("Script") ? SCRIPT_REACH : 1);
  if (status === undefined || log.find(COMMAND_OUTPUT, status, 4) === undefined) return false;
  return log.text(status).endsWith(": 0") || EXPECTED_FAILURE.test(log.text(at - 1));
}
