import { failedTest, firstLines, framesIn, reportEnd } from "../failed-test.js";
import { locationOf, oneLine } from "../finding.js";
import { totalsByLine, type Parser, type Toolchain } from "../toolchain.js";

const HEADING = /^\d+\) ([\w\\]+::(\w+).*)/;
const LIST = /^There w(?:as|ere) \d+ (.+?)s?:$/;
const NEXT_REPORT = /^\d+\) [\w\\]+::|^(?:--|FAILURES!|ERRORS!|OK, but.*)$|^```/;
const FRAME = /^(?<file>\S+\.php):(?<line>\d+)$/;
const DIFFERENCE = /^[-+](?![-+]{2} )/;

const report: Parser = {
  cues: ["::test", "Test::"],
  read(text, start, log) {
    const [, name, method = ""] = HEADING.exec(text) ?? [];
    if (!name || start + 1 >= log.end) return null;
    const end = reportEnd(log, start + 1, NEXT_REPORT);
    // Risky, skipped and incomplete tests are listed in the same way.
    const [list = "failure"] = log.captures(LIST, log.findAbove(LIST, start, 2000));
    if (list !== "failure" && list !== "error")
      return { kind: "unknown", role: "echo", lines: [start], end, message: list };

    const frames = framesIn(log, start, end, FRAME).filter(
      ({ file }) => !file?.includes("/vendor/"),
    );
    const [first, ...others] = firstLines(log, start + 1, end, FRAME);
    const differences = log.matching(DIFFERENCE, first + 1, end);
    return failedTest(log, {
      tests: [name],
      start,
      end,
      cause: [first, ...(differences.length > 0 ? differences.slice(0, 2) : others)],
      kind: list === "error" ? "runtime-error" : undefined,
      frames,
      testFile: frames.findLast(({ file }) => file?.endsWith("Test.php"))?.file ?? undefined,
      reproduce: ["phpunit", "--filter", method],
    });
  },
};

const FATAL = /^(?:PHP )?(Fatal|Parse) error: +(.+) in (\S+\.php)(?: on line |:)(\d+)$/;

const fatalError: Parser = {
  cues: ["Fatal error: ", "Parse error: "],
  read(text, at) {
    const [, type, message, file, line] = FATAL.exec(text) ?? [];
    if (!message) return null;
    const kind = type === "Parse" ? "compile-error" : "runtime-error";
    return {
      kind,
      role: "cause",
      ...oneLine(at),
      message,
      location: locationOf(file, line),
      tool: "php",
    };
  },
};

export const phpunit: Toolchain = {
  parsers: [report, fatalError],
  totals: totalsByLine({
    cues: [", Assertions: "],
    failed: /^Tests: \d+, Assertions: \d+(?:, Errors: (\d+))?(?:, Failures: (\d+))?/,
  }),
  echoes: /^(?:There w(?:as|ere) \d+ .*:|FAILURES!|ERRORS!)$/,
};
