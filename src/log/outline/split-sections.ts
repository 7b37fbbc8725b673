import { anyPattern } from "../text/any-pattern.js";
import { PROGRESS } from "../text/chatter.js";
import type { Log } from "../text/log.js";
import { readNote } from "./condensed-notes.js";

export type TestResult = "FAIL" | "TIMEOUT" | "UNRESOLVED" | "XPASS" | "NOEXE";

/** What lit printed for one test. An excerpt may begin after the line that names it. */
export interface TestSection {
  type: "test";
  log: Log;
  test: string | null;
  result: TestResult;
}

/** What ninja printed for one command. */
export interface TargetSection {
  type: "target";
  log: Log;
  targets: string[];
}

export type Section = TestSection | TargetSection | { type: "loose"; log: Log };
type Opening = Omit<TestSection, "log"> | Omit<TargetSection, "log"> | { type: "passed" };

export const SECTION_CUES = [
  "FAIL",
  "TIMEOUT: ",
  "UNRESOLVED: ",
  "XPASS: ",
  "Exit Code: ",
  "Script:",
  "Script(",
  "RUN: at line",
  "# executed comm",
  "# .---",
  "# | ",
  "# error: comm",
  "NOEXE: ",
  "Command Output",
];

const LIT_RESULT =
  /(?:^\s*|\d\.\. ?)(FAIL|TIMEOUT|UNRESOLVED|XPASS|NOEXE): (?!LLDB \()(\S.*? :: .+?)(?: \(\d+ of \d+.*\))?$/;
const LIT_BANNER = /(?:^\s*|\* )TEST (?:'|&#39;)(.+)(?:'|&#39;) FAILED/;
const LIT_BODY = anyPattern(
  /^\s*(?:Exit Code: -?\d|Script(?:\(shard\))?:$|Command Output \(std)/,
  /^\s*# (?:executed command: |error: command |\.---command )/,
  /^\s*(?:# )?RUN: at line \d| # RUN: at line \d+$/,
);
const JUNIT_NAME = /^(?:<summary>)?([\w+-][\w +-]*\.[^\s<]*\/[^\s<]+)(?:<\/summary>)?$/;
const NINJA_FAILED = /^\s*FAILED: (?:\[code=-?\d+\] ?)?(?!\S*cmTC_)(\S.*)/;
const TEST_END =
  /^\s*(?:\*{20}$|Testing Time: |(?:PASS|XFAIL|UNSUPPORTED): (?!LLDB)\S.* :: |(?:[A-Z]\w+ )+Tests \(\d+\):|Slowest Tests:)/;
const TARGET_END = /^\s*(?:ninja: build stopped|-- Testing: |@@@)/;
const NAMELESS_TEST: Opening = { type: "test", test: null, result: "FAIL" };
const EXIT_CODE = /^\s*Exit Code: /;
const COMMAND_OUTPUT = /^\s*Command Output \(/;
const EXPECTED_FAILURE = /^\s*XFAIL: /;
const SCRIPT_REACH = 30;
const FENCE = /^\s*```/;

/** Cuts a step into failed tests, failed commands and the loose lines between, less passed tests. */
export function* splitSections(log: Log, cuedLines: readonly number[]): Generator<Section> {
  let done = log.start;
  for (const at of cuedLines) {
    const opening = at < done ? null : openingAt(log, at);
    if (!opening) continue;
    if (at > done) yield { type: "loose", log: log.slice(done, at) };
    done = sectionEnd(log, at, opening);
    if (opening.type !== "passed") yield { ...opening, log: log.slice(at, done) };
  }
  if (done < log.end) yield { type: "loose", log: log.slice(done, log.end) };
}

function openingAt(log: Log, at: number): Opening | null {
  const { text, origin } = log.line(at);
  if (origin !== "log") return log.raw(at).includes("# |") ? NAMELESS_TEST : null;
  if (readNote(text)) return null;
  const named = namedOpening(text);
  if (named || !LIT_BODY.test(text)) return named;
  if (hasPassed(log, at)) return { type: "passed" };
  const junitName = JUNIT_NAME.exec(log.text(log.find(JUNIT_NAME, at - 3, 3) ?? -1))?.[1];
  return junitName ? { type: "test", test: junitName, result: "FAIL" } : NAMELESS_TEST;
}

/** With `-a`, lit also prints the output of tests that passed or were expected to fail. */
function hasPassed(log: Log, at: number): boolean {
  const status = log.find(EXIT_CODE, at, log.text(at).includes("Script") ? SCRIPT_REACH : 1);
  if (status === undefined || log.find(COMMAND_OUTPUT, status, 4) === undefined) return false;
  return log.text(status).endsWith(": 0") || EXPECTED_FAILURE.test(log.text(at - 1));
}

function namedOpening(text: string): Opening | null {
  const [, result = "FAIL", test] = LIT_RESULT.exec(text) ?? [];
  const name = test ?? LIT_BANNER.exec(text)?.[1];
  if (name) return { type: "test", test: name, result: result as TestResult };
  const outputs = NINJA_FAILED.exec(text)?.[1]?.split(" ");
  if (!outputs) return null;
  // CMake names each output twice, the second time by its absolute path.
  const relative = outputs.filter((output) => !/^(?:\/|[A-Za-z]\$?:)/.test(output));
  return { type: "target", targets: (relative.length > 0 ? relative : outputs).slice(0, 5) };
}

function sectionEnd(log: Log, start: number, opening: Opening): number {
  const test = opening.type === "test" ? opening.test : null;
  const hasBanner =
    LIT_RESULT.test(log.text(start)) && LIT_BANNER.exec(log.text(start + 1))?.[1] === test;
  for (let at = start + (hasBanner ? 2 : 1); at < log.end; at++) {
    const { text, origin } = log.line(at);
    if (origin !== "log") continue;
    if (FENCE.test(text)) return at;
    const next = namedOpening(text);
    if (opening.type === "target") {
      if (next || PROGRESS.test(text) || TARGET_END.test(text)) return at;
    } else if (next?.type === "test" || TEST_END.test(text)) return at;
    else if (test === null && (next ?? PROGRESS.test(text))) return at;
  }
  return log.end;
}
