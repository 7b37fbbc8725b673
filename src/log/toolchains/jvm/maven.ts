import { failedTest, firstLines, reportEnd } from "../../failed-test.js";
import { oneLine } from "../../finding.js";
import type { Log } from "../../text/log.js";
import { anyPattern } from "../../text/patterns.js";
import { totalsByLine, type ListedTest, type Parser, type Toolchain } from "../../toolchain.js";
import { failedWithException } from "./java.js";

/** Surefire 3 names a test `shop.PriceTest.addsVat`, and Surefire 2 `addsVat(shop.PriceTest)`. */
const HEADING =
  /^(?:\[ERROR\] |Error: +)?(?!Tests run)(\S.*?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!$/;
const OLD_NAME = /^(.+)\(([\w.$]+\.[A-Z][\w$]*)\)$/;
const NEW_NAME = /^((?:[\w$]+\.)*[A-Z][\w$]*)(?:\.(\w+))?/;
const NEXT_REPORT =
  /^\[(?:INFO|ERROR|WARNING)\]|^Error: |Time elapsed: |^(?:Running \S+$|Results ?:|```)/;

const testReport: Parser = {
  cues: ["<<< FAILURE", "<<< ERROR"],
  read(text, start, log) {
    const printed = HEADING.exec(text)?.[1];
    if (!printed) return null;
    const [, oldMethod, oldClass] = OLD_NAME.exec(printed) ?? [];
    const name = oldClass ? `${oldClass}.${oldMethod ?? ""}` : printed;
    const [, className = "", method] = NEW_NAME.exec(name) ?? [];
    const end = reportEnd(log, start + 1, NEXT_REPORT);
    return failedWithException(log, start, end, {
      name,
      className,
      reproduce: rerun(className, method),
    });
  },
};

function rerun(className: string, method: string | undefined): string[] {
  return ["mvn", "test", `-Dtest=${[className, method].filter(Boolean).join("#")}`];
}

/** `PriceTest.addsVat:7->check:20 message`, where `»` stands before an exception from other code. */
const SUMMARY =
  /^(?:(?:\[ERROR\]|Error:) {2,}| {2})(?:Run 1: )?([A-Z][\w$]*)(?:>[\w$]+)?\.(\w+):(\d+)\S*(?: (.*))?$/;
const SUMMARY_HEADING =
  /^(?:\[ERROR\] |Error: +)?(Failures|Errors|Failed tests|Tests in error): *$|Flakes:/;
const NEXT_ENTRY = /^\[[A-Z]+\]|^Error: |^ {2}[A-Z]\w*\.\w+:\d/;

function listedTest(text: string, at: number, log: Log): Omit<ListedTest, "line"> | null {
  const [, className, method, line, words = ""] = SUMMARY.exec(text) ?? [];
  if (!className || !method) return null;
  const [heading] = log.captures(SUMMARY_HEADING, log.findAbove(SUMMARY_HEADING, at, 500));
  if (!heading) return null;
  const name = `${className}.${method}`;
  const cause = firstLines(log, at, log.end, NEXT_ENTRY);
  const finding = failedTest(log, {
    tests: [name],
    start: at,
    end: Math.max(...cause) + 1,
    cause,
    message: [words.replace("» ", ""), ...cause.slice(1).map((index) => log.text(index))].join(" "),
    kind: heading.startsWith("Fail")
      ? "test-mismatch"
      : /Time(?:d ?)?[Oo]ut/.test(words)
        ? "timeout"
        : "runtime-error",
    location: { file: `${className.replace(/\$.*/, "")}.java`, line: Number(line) },
  });
  return { name, finding, reproduce: rerun(className, method), isGroup: true };
}

const GOAL_FAILED =
  /^(?:\[ERROR\]|Error:) +Failed to execute goal (?:\S+ \(\S+\) )?on project [^\s:]+: (.+?)(?: -> \[Help \d\])?$/;
const POM_ERROR =
  /^\[(?:ERROR|FATAL)\] +((?:Non-(?:resolvable|parseable|readable)|Plugin \S+ or one of|'dependencies\.).*)/;
const SUMS_UP = /^(?:There (?:are|was a) test failure|Compilation failure|$)/;
const UNRESOLVED = /resolve dependencies|could not be resolved|Non-resolvable/;
const ARTIFACT = /(?:[Aa]rtifacts?|resolved:|find|dependency:) [\w.-]+:([\w.-]+):/;
const NETWORK =
  /Could not transfer|Connection (?:reset|refused|timed out)|status(?: code)?:? (?:5\d\d|429)/;

/** Maven's last word. It is the cause only where no plug-in has said more. */
const goalFailed: Parser = {
  cues: ["execute goal", "] Non-", " Non-resolvable", " or one of its", "'dependencies."],
  read(text, at) {
    const message = GOAL_FAILED.exec(text)?.[1] ?? POM_ERROR.exec(text)?.[1];
    if (message === undefined) return null;
    const found = { ...oneLine(at), message, tool: "mvn" };
    if (SUMS_UP.test(message)) return { ...found, kind: "unknown", role: "echo" };
    if (NETWORK.test(message)) return { ...found, kind: "infrastructure", role: "cause" };
    if (!UNRESOLVED.test(message) && !POM_ERROR.test(text)) return null;
    const artifact = ARTIFACT.exec(message)?.[1];
    return {
      ...found,
      kind: "configure-error",
      role: "cause",
      symbols: artifact ? [artifact] : [],
    };
  },
};

/** Maven, with its compiler and Surefire plug-ins. */
export const maven: Toolchain = {
  parsers: [testReport, goalFailed],
  totals: totalsByLine({
    cues: ["Tests run: ", "[ERROR]  ", "Error:  ", "Test.", "Tests."],
    failed:
      /^(?:\[ERROR\] |Error: +)?Tests run: \d+, Failures: (\d+), Errors: (\d+), Skipped: \d+(?:, Flakes: \d+)?$/,
    listed: listedTest,
    shows: ({ tests }, name) =>
      tests.some((test) => `.${test.replace(/[([].*/, "")}`.endsWith(`.${name}`)),
    // The summary repeats each report under a shorter name.
    count: (names, { listed }) => Math.max(names.length, listed.length),
  }),
  echoes: anyPattern(
    /^(?:\[ERROR\]|Error:) *(?:$|-> \[Help|\[Help|Please refer|To see the full|Re-run Maven|For more inform)/,
    /^(?:\[ERROR\]|Error:) +(?:After correcting|mvn <|(?:Failures|Errors|COMPILATION ERROR ):|symbol ?:|location ?:|See \S)/,
    /Tests run: \d+, .* <<< (?:FAILURE|ERROR)!|^\[INFO\] /,
  ),
};
