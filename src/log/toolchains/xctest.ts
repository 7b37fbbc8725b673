// XCTest on Apple's systems and on Linux, Swift Testing, and xcpretty's summary of them.
// Swift's compiler writes its errors as Clang does.
import { failedTest } from "../failed-test.js";
import { locationOf, oneLine } from "../finding.js";
import { totalsByLine, type Parser, type Toolchain } from "../toolchain.js";

const FORMS = [
  /^\s*(?<file>.+?):(?<line>\d+): error: (?<test>-\[\S+ \S+\]|\w+\.\w+) : (?<message>.+)/,
  /Test (?<test>.+?) recorded an issue.* at (?<file>\S+):(?<line>\d+):\d+: (?<message>.+)/,
  /^\s*✗ (?<test>\w+), (?<message>.*(?:failed|XCT).*)/,
];
const THROWN = /caught (?:error|")|threw error|Caught error/;

const assertion: Parser = {
  cues: [": error: ", "recorded an issue", "✗ "],
  read(text, start, log) {
    const { file, line, test, message } =
      FORMS.map((form) => form.exec(text)).find(Boolean)?.groups ?? {};
    if (!test || !message) return null;
    const isTimeout = /Asynchronous wait failed|Time limit was exceeded/.test(message);
    const testFile = file === "<unknown>" ? undefined : file;
    return failedTest(log, {
      tests: [test],
      start,
      end: start + 1,
      cause: [start],
      message,
      kind: isTimeout ? "timeout" : THROWN.test(message) ? "runtime-error" : "test-mismatch",
      location: locationOf(testFile, line),
      testFile,
    });
  },
};

const TRAP = /^\s*(\S+\.swift):(\d+): ((?:Fatal error|Precondition failed|Assertion failed)\b.*)/;

const CASE = /^\s*Test [Cc]ase '(.+)' (started|passed|failed|skipped)/;

const trap: Parser = {
  cues: [".swift:"],
  read(text, at, log) {
    const [, file, line, message] = TRAP.exec(text) ?? [];
    if (!message) return null;
    const [test, event] = log.captures(CASE, log.findAbove(CASE, at, 200));
    return {
      kind: "crash",
      role: "cause",
      ...oneLine(at),
      message,
      location: locationOf(file, line),
      tests: test && event === "started" ? [test] : [],
    };
  },
};

export const xctest: Toolchain = {
  parsers: [assertion, trap],
  totals: totalsByLine({
    cues: ["' failed "],
    listed(text) {
      const name = /^\s*Test [Cc]ase '(.+)' failed /.exec(text)?.[1];
      const filter = name?.replace(/^-\[|\]$|\(\)$/g, "").replace(/[ .](?=\w+$)/, "/") ?? "";
      return name ? { name, reproduce: ["swift", "test", "--filter", filter] } : null;
    },
  }),
  echoes:
    /^\s*(?:Test Suite '.*' failed|Executed \d+ tests?, with|\*\* TEST FAILED|Failing tests:)|Test .* failed after/,
};
