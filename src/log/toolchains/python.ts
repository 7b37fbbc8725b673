import type { Frame, Kind } from "../failure.js";
import { causeLines, oneLine, type Finding } from "../finding.js";
import type { Log } from "../text/log.js";
import { anyPattern } from "../text/patterns.js";
import { totalsByLine, type Draft, type Parser, type Toolchain } from "../toolchain.js";
import { workerTrouble } from "./machine.js";

const MAX_FRAMES = 30;

const TRACEBACK = /Traceback \(most recent call last\):$/;
export const PYTHON_FRAME = /^\s*File "(?<file>.+)", line (?<line>\d+)(?:,? in (?<name>.+))?/;
const EXCEPTION =
  /^\s*((?:\w+\.)*(?:[A-Z]\w*)?(?:Error|Exception|Expired|Interrupt|Exit|Warning|Failure|timeout|error))(?:: (.*)|:?$)/;
const ANY_EXCEPTION = /^([A-Za-z_][\w.]*)(?:: (.*)|$)/;
const BARE_EXCEPTION = anyPattern(
  /^\s*(?:E +)?(?:Assertion|ModuleNotFound|Import|Attribute|Key|Name|Index|Value)Error: /,
  /^\s*(?:Type|Syntax|FileNotFound|UnicodeDecode|Permission|OS|Runtime|Timeout)Error: /,
  /^\s*(?:[a-z_]+\.)+(?:exceptions\.\w+|[A-Z]\w*Error): /,
);
const TEST_HEADER = /^\s*(?:FAIL|ERROR): (\w+) [([]/;
const WATCHDOG = /(?:^\s*|\.\.\. )Timeout \(\d+:\d\d:\d\d\)!/;
const RUNNING_TEST = /(?:^|\] )(test[\w.]+) (?:\(|crashed|worker non-zero)/;
export const PYTHON_LIBRARY =
  /[/\\](?:unittest|lldbsuite|(?:site|dist)-packages|python3[\d.]*)[/\\]|^</;
const WRAPS_COMMAND = /(?:CalledProcessError|BuildError)$/;
const SYSTEM_ERROR = /^(?:OS|Permission|BlockingIO)Error$/;
const TEST_RUNNER = /utils[/\\]lit[/\\]lit[/\\]/;
const READS_CONFIGURATION = /[/\\](?:sphinx[/\\].*|conf\.py|lit\.(?:\w+\.)*cfg(?:\.py)?)$/;
const PYTEST_GUTTER = /^\s*(?:E +)?/;
const CUT_FRAME = /", line \d+/;
const THREAD_DUMP = /(?:[Tt]hread 0x\w+|Stack) \(most recent call first\):/;

/** Tracebacks, with the unittest case that they belong to: lldb's and CPython's tests, and scripts. */
const traceback: Parser = {
  cues: ["(most recent", 'File "', "Error: ", ".exceptions.", "Timeout ("],
  read(text, at, log) {
    if (WATCHDOG.test(text)) return watchdog(log, at);
    if (BARE_EXCEPTION.test(text)) return exception(log, at, at, []);
    if (THREAD_DUMP.test(text)) return threadDump(log, at);
    if (!TRACEBACK.test(text) && !PYTHON_FRAME.test(text)) return null;

    const frames: Frame[] = [];
    let lastFrame = at;
    for (let index = at; index < Math.min(lastFrame + 12, log.end); index++) {
      const line = log.text(index);
      const frame = frameOf(line);
      if (frame) {
        frames.push(frame);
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
    return { kind: "unknown", role: "echo", lines: [at], end: lastFrame + 1, message: "traceback" };
  },
};

/** faulthandler's timeout, which cuts into the line that names the test, or follows it. */
function watchdog(log: Log, at: number): Finding {
  const test = [at, at - 1].map((index) => RUNNING_TEST.exec(log.text(index))?.[1]).find(Boolean);
  const tests = test ? [test] : [];
  return { kind: "timeout", role: "cause", ...oneLine(at), message: "test timed out", tests };
}

/** What faulthandler prints after a fatal error or a timeout. */
function threadDump(log: Log, at: number): Finding {
  const end = log.skip(PYTHON_FRAME, at + 1);
  const frames = log
    .texts(at + 1, Math.min(end, at + MAX_FRAMES))
    .flatMap((text) => frameOf(text) ?? []);
  return {
    kind: "crash",
    role: "echo",
    lines: [at],
    end,
    message: "crash",
    frames,
    tool: "python",
  };
}

function frameOf(text: string): Frame | null {
  const [, file, line, name = "<module>"] = PYTHON_FRAME.exec(text) ?? [];
  return file ? { function: name, file, line: Number(line) } : null;
}

function exception(log: Log, start: number, at: number, frames: Frame[]): Finding {
  const text = log.text(at).replace(PYTEST_GUTTER, "");
  const type = text.split(":", 1)[0] ?? "";
  const own = frames.find(({ file }) => !PYTHON_LIBRARY.test(file ?? "")) ?? frames[0];
  const header = log.find(TEST_HEADER, start - 4, 4);
  const test =
    header === undefined
      ? frames.findLast((frame) => frame.function.startsWith("test"))?.function
      : TEST_HEADER.exec(log.text(header))?.[1];
  const fault = workerTrouble.read(text, at, log);
  // A test's failed connection is the test's failure, and a mock can raise anything.
  const isFullDisk =
    fault?.workerFault === "disk" && !frames.some(({ file }) => file?.includes("mock"));
  if (fault?.workerFault && (!test || isFullDisk)) return { ...fault, start };
  const isMismatch = type === "AssertionError";
  const continues = text.endsWith(":") && log.text(at + 1) !== "";
  return {
    kind: kindOf(type, own, frames),
    role: WRAPS_COMMAND.test(type)
      ? "echo"
      : start === at && !isMismatch && log.find(CUT_FRAME, at - 3, 3) === undefined
        ? "hint"
        : "cause",
    lines: causeLines(at, continues ? at + 1 : undefined),
    start: header ?? start,
    end: at + 1,
    message: text,
    location: own?.file ? { file: own.file, line: own.line } : undefined,
    frames: frames.slice(0, MAX_FRAMES),
    tests: test ? [test] : [],
    reproduce: rerun(log, header),
    symbols: missingName(text),
    tool: "python",
  };
}

const TEST_ID = /^\s*(?:FAIL|ERROR): (\w+) \(([\w.]+?)(?:\.\1)?\)/;

/** CPython's own tests are in the package `test`, and have a runner of their own. */
function rerun(log: Log, header: number | undefined): string[] | undefined {
  const [method, owner] = log.captures(TEST_ID, header);
  if (!method || !owner) return undefined;
  const [, module] = /^test\.(test_\w+)/.exec(owner) ?? [];
  return module
    ? ["./python", "-m", "test", module, "-m", method]
    : ["python", "-m", "unittest", `${owner}.${method}`];
}

const MISSING_NAME =
  /(?:cannot import name|No module named|has no attribute|^NameError: name|unexpected keyword argument) '([\w.]+)'/;

/** The name that an exception says is missing, as a list of none or one. */
export function missingName(message: string): string[] {
  return MISSING_NAME.exec(message)?.slice(1) ?? [];
}

function kindOf(type: string, frame: Frame | undefined, frames: readonly Frame[]): Kind {
  if (frames.some(({ file }) => READS_CONFIGURATION.test(file ?? ""))) return "configure-error";
  if (type.endsWith("AssertionError")) return "test-mismatch";
  if (type.endsWith("TimeoutExpired")) return "timeout";
  return SYSTEM_ERROR.test(type) && TEST_RUNNER.test(frame?.file ?? "")
    ? "infrastructure"
    : "runtime-error";
}

/** Whether a failure's traceback runs through a test, or through the module of that name. */
export function passesThrough({ finding }: Draft, test: string): boolean {
  const frames = finding?.frames ?? [];
  const module = `/${test.replace(/^test\./, "").replaceAll(".", "/")}`;
  return (
    frames.some((frame) => frame.function === test) ||
    [finding?.location, ...frames].some((place) => {
      const file = `/${place?.file?.replaceAll("\\", "/") ?? ""}`;
      return file.endsWith(`${module}.py`) || file.includes(`${module}/`);
    })
  );
}

export const python: Toolchain = {
  parsers: [traceback],
  totals: totalsByLine({
    cues: ["FAIL", "ERROR: "],
    failed: /^\s*FAILED \((?:failures=(\d+))?(?:, )?(?:errors=(\d+))?/,
    listed: (text) => /^\s*(?:FAIL|ERROR): (?:LLDB \(.*\) :: )?(test\w*) [([]/.exec(text)?.[1],
    shows: passesThrough,
    // unittest counts each failed `subTest`, and prints a heading for each.
    count: (names, { listed }) => Math.max(names.length, listed.length),
  }),
  echoes: /\.\.\. (?:FAIL|ERROR)$|^\s*(?:FAIL|ERROR)$/,
  isFileOfTest: (test, path) =>
    /^test[\w.]+$/.test(test) && test.split(".").some((part) => `/${path}`.endsWith(`/${part}.py`))
      ? true
      : null,
};
