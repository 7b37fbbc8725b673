import type { Frame } from "../failure.js";
import type { Log } from "../text/log.js";
import { causeLines, oneLine, type Finding, type Parser } from "./parser.js";

const TRACEBACK = /Traceback \(most recent call last\):$/;
const FRAME = /^\s*File "(.+)", line (\d+)(?:, in (.+))?/;
const EXCEPTION =
  /^\s*((?:\w+\.)*(?:[A-Z]\w*)?(?:Error|Exception|Expired|Interrupt|Exit|Warning|Failure|timeout|error))(?:: (.*)|:?$)/;
const ANY_EXCEPTION = /^([A-Za-z_][\w.]*)(?:: (.*)|$)/;
const BARE_EXCEPTION =
  /^\s*(?:AssertionError|ModuleNotFoundError|ImportError|(?:Attribute|Key|Name|Index|Value|FileNotFound|UnicodeDecode|Permission|OS|Runtime|Timeout)Error): /;
const TEST_HEADER = /^\s*(?:FAIL|ERROR): (\w+) [([]/;
const TEST_REFERENCE_LEAK = /^\s*(test_[\w.]+) leaked \[[-\d, ]+\] ([a-z ]+), sum=/;
const WATCHDOG = /^\s*Timeout \(\d+:\d\d:\d\d\)!/;
const LIBRARY = /[/\\](?:unittest|lldbsuite|site-packages|python3[\d.]*)[/\\]|^</;
const WRAPS_COMMAND = /CalledProcessError$/;

/** Tracebacks, with the unittest case that they belong to: lldb's and CPython's tests, and scripts. */
export const python: Parser = {
  cues: ["Traceback (most", 'File "', "Error: ", " leaked [", "Timeout ("],
  read(text, at, log) {
    const [, test, resource] = TEST_REFERENCE_LEAK.exec(text) ?? [];
    if (test)
      return {
        kind: "test-mismatch",
        role: "cause",
        ...oneLine(at),
        message: `leaked ${resource ?? ""}`,
        tests: [test],
      };
    if (WATCHDOG.test(text))
      return { kind: "timeout", role: "cause", ...oneLine(at), message: "test timed out" };
    if (BARE_EXCEPTION.test(text)) return exception(log, at, at, []);
    if (!TRACEBACK.test(text) && !FRAME.test(text)) return null;

    const frames: Frame[] = [];
    for (let index = at, lastFrame = at; index < Math.min(lastFrame + 12, log.end); index++) {
      const line = log.text(index);
      const [, file, number, name = "<module>"] = FRAME.exec(line) ?? [];
      if (file) {
        frames.push({ function: name, file, line: Number(number) });
        lastFrame = index;
      } else if (
        index > at &&
        (EXCEPTION.test(line) ||
          (frames.length > 0 &&
            index <= lastFrame + 3 &&
            ANY_EXCEPTION.test(line) &&
            line.includes(".")))
      ) {
        return exception(log, at, index, frames.reverse());
      }
    }
    return null;
  },
};

function exception(log: Log, start: number, at: number, frames: Frame[]): Finding {
  const text = log.text(at).trim();
  const type = text.split(":", 1)[0] ?? "";
  const own = frames.find(({ file }) => !LIBRARY.test(file ?? "")) ?? frames[0];
  const header = log.find(TEST_HEADER, start - 4, 4);
  const test =
    header === undefined
      ? frames.findLast((frame) => frame.function.startsWith("test"))?.function
      : TEST_HEADER.exec(log.text(header))?.[1];
  const isMismatch = type === "AssertionError";
  const continues = text.endsWith(":") && log.text(at + 1) !== "";
  return {
    kind: isMismatch
      ? "test-mismatch"
      : type.endsWith("TimeoutExpired")
        ? "timeout"
        : "runtime-error",
    role: WRAPS_COMMAND.test(type) ? "echo" : start === at && !isMismatch ? "hint" : "cause",
    lines: causeLines(at, continues ? at + 1 : undefined),
    start: header ?? start,
    end: at + 1,
    message: text,
    location: own?.file ? { file: own.file, line: own.line } : undefined,
    frames: frames.slice(0, 30),
    tests: test ? [test] : [],
    tool: "python",
  };
}
