import { failedTest, firstLines, framesIn, kindOfError, reportEnd } from "../failed-test.js";
import type { Frame } from "../failure.js";
import { causeLines, oneLine, type Finding } from "../finding.js";
import type { Log } from "../text/log.js";
import { anyPattern } from "../text/patterns.js";
import { totalsByLine, type ListedTest, type Parser, type Toolchain } from "../toolchain.js";
import { missingName, PYTHON_FRAME, PYTHON_LIBRARY } from "./python.js";

const HEADING = /^_+ (?!_ )(?:ERROR (?:at (?:setup|teardown) of|collecting) )?(\S.*?) _+$/;
const NEXT_REPORT = anyPattern(HEADING, /^=+ .* =+$|^!{3,} |^```|^\d+ (?:failed|passed|error)/);
const CAPTURED = /^-+ Captured .* -+$/;
const ERROR = /^E(?: {2,}|$)/;
const NATIVE_ERROR = /^[\w.]+(?:Error|Exception|Warning|Exit|Expired|Failed)\b/;
const FRAME = /^(?<file>(?:[A-Za-z]:)?[^\s:]+\.pyx?):(?<line>\d+):(?: in (?<name>\S+)| \w+)?$/;
const SYNTAX_ERROR = /^E +(?:Syntax|Indentation|Tab)Error/;
const SYNTAX_ERROR_PLACE = /^E +File "(?<file>.+)", line (?<line>\d+)$/;
/** Reports that have no traceback. */
const VERDICT =
  /^\[XPASS\(strict\)\]|^worker '\w+' crashed while|^Expected(?::| nothing)|^Unexpected success/;

/** One test's report, in any of pytest's styles of traceback. */
const report: Parser = {
  cues: ["_ test", "_ Test", "_ ERROR ", "___ ", "E   "],
  read(text, start, log) {
    const heading = HEADING.exec(text)?.[1];
    if (!heading && !ERROR.test(text)) return null;
    // An excerpt may begin in the middle of a report.
    const end = heading ? reportEnd(log, start + 1, NEXT_REPORT) : log.skip(ERROR, start) + 2;
    const tracebackEnd = log.find(CAPTURED, start, end - start) ?? end;
    const cause = findError(log, start, tracebackEnd);
    if (!cause) return null;

    const frames = readFrames(log, heading ? start : Math.max(log.start, start - 2), tracebackEnd);
    const message = cause.map((at) => log.text(at).replace(ERROR, "").trim()).join(" ");
    const testFile = heading?.endsWith(".py") ? heading : frames.at(-1)?.file;
    const isTestFile = testFile && /(?:^|[/\\])test_[^/\\]*$|_test\.py$/.test(testFile);
    return failedTest(log, {
      tests: heading ? [heading] : [],
      start,
      end: Math.min(end, log.end),
      cause,
      message,
      kind: kindOf(message),
      frames,
      symbols: missingName(message),
      ...(isTestFile && heading && { testFile, reproduce: ["pytest", idOf(testFile, heading)] }),
    });
  },
};

/** Of chained exceptions, the last is the one that failed the test. */
function findError(log: Log, start: number, end: number): Finding["lines"] | undefined {
  const last = log.findAbove(ERROR, end, end - start);
  if (last === undefined) {
    const native = log.findAbove(NATIVE_ERROR, end, end - start);
    if (native !== undefined) return [native];
    const verdict = log.find(VERDICT, start, end - start);
    return verdict === undefined ? undefined : firstLines(log, verdict, end, /^$/);
  }
  if (SYNTAX_ERROR.test(log.text(last))) return [last];
  const first = (log.findAbove(/^(?!E(?: {2}|$))/, last, last - start) ?? start - 1) + 1;
  const error = log.find(/^E +\S/, first, last + 1 - first) ?? first;
  // An assertion's further lines only spell out its values, unless the first says nothing.
  const saysLittle = /(?:Error|Exception):?$|:$/.test(log.text(error));
  return causeLines(error, ...(saysLittle ? log.matching(/^E +\S/, error + 1, last + 1) : []));
}

function readFrames(log: Log, start: number, end: number): Frame[] {
  return [FRAME, PYTHON_FRAME, SYNTAX_ERROR_PLACE]
    .flatMap((form) => framesIn(log, start, end, form))
    .filter(({ file }) => !PYTHON_LIBRARY.test(file ?? ""))
    .reverse();
}

function kindOf(message: string): Finding["kind"] {
  if (/^\[XPASS|^Unexpected success/.test(message)) return "unexpected-pass";
  if (message.startsWith("worker ")) return "crash";
  const kind = kindOfError(message);
  // Python's exceptions may have any name.
  const isException =
    /^(?!Failed:|Expected:)[\w.]+(?::|$)/.test(message) && !/^\S*Assert/.test(message);
  return kind === "test-mismatch" && isException ? "runtime-error" : kind;
}

function idOf(file: string, heading: string): string {
  return file === heading ? file : `${file}::${heading.replace(/\.(?![^[]*\])/g, "::")}`;
}

const TEST_ID = /(\S+\.(?:py|rst|txt|md))(?:::([^\s[]+(?:\[.*?\])?))?/.source;
const SUMMARY = new RegExp(
  String.raw`^(?:\[gw\d+\] (?:\[ *\d+%\] )?)?(?:FAILED|ERROR) (?:\[[\d.]+s\] )?${TEST_ID}(?: - (.+))?$`,
);
const PROGRESS = new RegExp(String.raw`^${TEST_ID} (?:<- \S+ )?(?:FAILED|ERROR)(?: +\[.*\])?$`);

function listedTest(text: string, at: number): Omit<ListedTest, "line"> | null {
  const [, testFile, test, message] = SUMMARY.exec(text) ?? PROGRESS.exec(text) ?? [];
  if (!testFile) return null;
  const name = test ? `${testFile}::${test}` : testFile;
  return {
    name,
    testFile,
    reproduce: ["pytest", name],
    ...(test && { heading: test.replace(/::(?![^[]*\])/g, ".") }),
    finding: message ? { kind: kindOf(message), role: "cause", ...oneLine(at), message } : null,
  };
}

export const pytest: Toolchain = {
  parsers: [report],
  totals: totalsByLine({
    cues: ["FAILED", "ERROR", " failed", " error"],
    failed:
      /^(?:=+ )?(?=\d+ [a-z]+.* in [\d.]+(?:s| seconds))(?=(?:.*?\b(\d+) failed)?)(?=(?:.*?\b(\d+) errors?)?)/,
    listed: listedTest,
  }),
  echoes: /^=+ (?:FAILURES|ERRORS) =+$|^!+ (?:Interrupted|stopping after)|^\S+\.py [.FEsxX]+/,
};
