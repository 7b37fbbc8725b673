import { failedTest, firstLines, placeOf } from "../failed-test.js";
import type { Frame } from "../failure.js";
import { causeLines, locationOf, oneLine, type Finding } from "../finding.js";
import type { Log } from "../text/log.js";
import { anyPattern, firstGroup } from "../text/patterns.js";
import { totalsByLine, type Opening, type Parser, type Toolchain } from "../toolchain.js";

const DIAGNOSTIC = /^\s*(?:vet: |Error: )?((?:[A-Za-z]:)?[^\s:]+\.go):(\d+)(:\d+)?: (.+)/;
const PACKAGE_HEADING = /^# \S+(?: \[.*\])?$/;
const MISSING_MODULE = anyPattern(
  /(?:no required module provides package|cannot find (?:module providing )?package) "?([^\s;:"]+)/,
  /missing go\.sum entry for module providing package (\S+)|package (\S+) is not in (?:GOROOT|std)/,
  /^go: (\S+?)@\S+: (?:invalid version|unknown revision|missing go\.sum|reading \S+ 4(?:04|10))/,
);
const MODULE_ERROR =
  /^go: (?:updates to go\.mod needed|errors parsing|go\.mod requires|inconsistent vendoring)/;
const MISSING_NAME = /^undefined: (?:\w+\.)?(\w+)|^\S*\.(\w+) undefined|^unknown field '?(\w+)/;

/** The compiler, `go vet`, the linters that imitate them, and modules that cannot be found. */
const diagnostic: Parser = {
  cues: [".go:", "go: "],
  read(text, at, log) {
    const [, file, line, column, words] = DIAGNOSTIC.exec(text) ?? [];
    const module = firstGroup(MISSING_MODULE.exec(text));
    const isOfCompiler = column !== undefined || PACKAGE_HEADING.test(log.text(at - 1));
    const isOfModules = module !== undefined || MODULE_ERROR.test(text);
    if (!isOfModules && !(words && isOfCompiler && !words.startsWith("warning"))) return null;
    const name = module ?? firstGroup(MISSING_NAME.exec(words ?? ""));
    return {
      kind: isOfModules ? "configure-error" : "compile-error",
      role: "cause",
      ...oneLine(at),
      contextEnd: log.slice(at, at + 10).skip(/^\t/, at + 1),
      message: words ?? text,
      location: locationOf(file, line),
      symbols: name ? [name] : [],
      tool: "go",
    };
  },
};

const FAILED = /^\s*(?:--- FAIL:|=== FAIL: \S+) (\S+) (?:\(re-run \d+\) )?\(/;
const RESULT = /^\s*--- (?:PASS|FAIL|SKIP): /;
const SWITCH = /^=== (?:RUN|CONT|NAME) +(\S+)$/;
const OUTPUT = /^\s+(?!--- (?:PASS|FAIL|SKIP): )\S|^$/;
const ENTRY = /^\s+([\w.-]+\.go):(\d+):(?: (.*))?$/;
const TESTIFY_ERROR = /^\s+Error:\s+/;
const TESTIFY_TRACE = /^\s+Error Trace:\s+(\S+\.go):(\d+)/;
const TESTIFY_FIELD = /^\s+(?:Test|Messages|Diff):|^\s*$/;
const COMPLAINT = /\.go:\d+: .*\b(?:want(?:ed)?|(?:un)?expected|mismatch|got|should)\b/i;
const LOOK_BACK = 5000;

/** What a failed test logged: under its result, or with `-v` above it. */
const testReport: Parser = {
  cues: ["--- FAIL: ", "=== FAIL: "],
  read(text, start, part) {
    const name = FAILED.exec(text)?.[1];
    if (!name) return null;
    const end = part.skip(OUTPUT, start + 1);
    const log = part.whole();
    const hasOutput = log.find(ENTRY, start + 1, end - start - 1) !== undefined;
    const output = hasOutput ? { start, end } : streamedOutput(log, name, start);
    const cause = output && readOutput(log.slice(output.start, output.end));
    if (!cause) return null;
    const file = cause.location?.file;
    return failedTest(log, {
      ...cause,
      tests: [name],
      start,
      end,
      stack: output,
      kind: "test-mismatch",
      testFile: file?.endsWith("_test.go") ? file : undefined,
      reproduce: rerun(name),
    });
  },
};

function streamedOutput(log: Log, name: string, result: number): Finding["stack"] {
  for (let at = result - 1; at >= Math.max(0, result - LOOK_BACK); at--) {
    if (!log.raw(at).includes(name) || log.captures(SWITCH, at)[0] !== name) continue;
    const end = log.skip(OUTPUT, at + 1);
    if (log.find(ENTRY, at, end - at) !== undefined) return { start: at, end };
    if (log.text(at).startsWith("=== RUN")) break;
  }
  return undefined;
}

/** Go prints what a test logs and why it fails alike, so the wording has to tell them apart. */
function readOutput(log: Log) {
  const { start, end } = log;
  const testify = log.find(TESTIFY_ERROR, start, end - start);
  if (testify !== undefined) {
    const cause = firstLines(log, testify, end, TESTIFY_FIELD);
    const [file, line] = log.captures(TESTIFY_TRACE, log.findAbove(TESTIFY_TRACE, testify, 20));
    const message = cause.map((at) => log.text(at).replace(TESTIFY_ERROR, "")).join(" ");
    return { cause, message, location: locationOf(file, line) };
  }
  const at = log.find(COMPLAINT, start, end - start) ?? log.findAbove(ENTRY, end, end - start);
  const [file, line, words = ""] = log.captures(ENTRY, at);
  if (at === undefined || !file || words.startsWith("race detected")) return undefined;
  const cause = firstLines(log, at, end, ENTRY);
  const message = [words, ...cause.slice(1).map((index) => log.text(index))].join(" ");
  return { cause, message, location: locationOf(file, line) };
}

/** With `-v` a test's output comes before its result, and is read from there if it failed. */
function openOutput(text: string, at: number, log: Log): Opening | null {
  if (!SWITCH.test(text) || !ENTRY.test(log.text(at + 1))) return null;
  if (log.find(RESULT, at + 1, LOOK_BACK / 10) === undefined) return null;
  return { type: "passed", names: [], isEnd: (line) => !OUTPUT.test(line) };
}

const PANIC = /^\s*(?:panic|fatal error): (.+?)(?: \[recovered.*\])?$/;
const GOROUTINE = /^\s*goroutine \d+ .*\[.*\]:$/;
const FRAME_PLACE = /^\s+(\S+\.(?:go|s)):(\d+)(?: .*)?$/;
const DUMP = anyPattern(
  GOROUTINE,
  FRAME_PLACE,
  /^\s|^$|\)$|^created by |^running tests:|^\[signal |^runtime stack/,
);
const RUNTIME =
  /^(?:runtime|testing|reflect|sync|time|os|internal)[./]|^panic$|^main\.main$|^created by/;
const TEST_FUNCTION = /\.((?:Test|Fuzz|Example)\w*)(?:\.func.*)?$/;

const panic: Parser = {
  cues: ["panic: ", "fatal error: ", "WARNING: DATA RACE"],
  read(text, at, log) {
    const isRace = text.includes("WARNING: DATA RACE");
    const message = isRace ? "data race" : PANIC.exec(text)?.[1];
    const isGo =
      /runtime error|test timed out/.test(text) || log.find(GOROUTINE, at, 30) !== undefined;
    if (!message || !(isRace || isGo)) return null;

    const end = isRace
      ? (log.find(/^\s*={18}$/, at, 500) ?? log.skip(/^\s|^$|goroutine/i, at + 1))
      : log.skip(DUMP, at + 1);
    const isTimeout = message.startsWith("test timed out");
    // After a panic the first goroutine is the one that failed.
    const stackEnd = isRace || isTimeout ? end : log.matching(GOROUTINE, at, end)[1];
    const frames = readFrames(log, at, Math.min(stackEnd ?? end, at + 2000));
    const test = frames.find((frame) => TEST_FUNCTION.test(frame.function));
    const name = log.captures(FAILED, at - 1)[0] ?? TEST_FUNCTION.exec(test?.function ?? "")?.[1];
    return failedTest(log, {
      tests: name ? [name] : [],
      start: at,
      end,
      cause: isRace ? causeLines(at, at + 1, at + 2) : [at],
      message: isTimeout ? "test timed out" : message,
      kind: isRace ? "sanitizer" : isTimeout ? "timeout" : "crash",
      frames,
      location: placeOf(frames[0]),
      testFile: test?.file ?? undefined,
      reproduce: name ? [...rerun(name), ...(isRace ? ["-race"] : [])] : undefined,
    });
  },
};

function readFrames(log: Log, start: number, end: number): Frame[] {
  return log.matching(FRAME_PLACE, start, end).flatMap((at) => {
    const [file = null, line] = log.captures(FRAME_PLACE, at);
    const name = log
      .text(at - 1)
      .trim()
      .replace(/\([^()]*\)$/, "");
    if (RUNTIME.test(name) || file?.includes("/pkg/mod/")) return [];
    return [{ function: name.replace(/^.*\//, ""), file, line: Number(line) }];
  });
}

function rerun(test: string): string[] {
  const parts = test.split("/").map((part) => `^${part.replace(/[^\w\s-]/g, "\\$&")}$`);
  return ["go", "test", "./...", "-run", parts.join("/")];
}

/** Go's compiler, tests, panics and race detector. */
export const go: Toolchain = {
  parsers: [diagnostic, testReport, panic],
  sections: { cues: ["=== RUN", "=== CONT", "=== NAME"], open: openOutput },
  totals: totalsByLine({
    cues: ["--- FAIL: ", "=== FAIL: "],
    listed(text) {
      const name = FAILED.exec(text)?.[1];
      return name ? { name, reproduce: rerun(name) } : null;
    },
    // A test fails along with its subtests.
    shows: ({ tests }, name) => tests.some((test) => test.startsWith(`${name}/`)),
  }),
  echoes:
    /^FAIL$|^FAIL\s+\S+\s+(?:[\d.]+s|\[(?:build|setup) failed\])$|^exit status \d|race detected during/,
};
