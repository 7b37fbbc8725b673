import { failedTest, firstLines, reportEnd } from "../failed-test.js";
import type { Frame } from "../failure.js";
import { causeLines, locationOf, type Finding } from "../finding.js";
import type { Log } from "../text/log.js";
import { anyPattern } from "../text/patterns.js";
import { totalsByLine, type Parser, type Toolchain } from "../toolchain.js";

const ERROR = /^\s*error(\[E\d+\])?: (.+)/;
const PLACE = /^\s*--> (\S+\.(?:rs|toml)):(\d+):\d+$/;
const TYPES = /\^ (expected .+, found .+)/;
const MISSING_NAME = anyPattern(
  /^(?:cannot find|no (?:method|field|variant|function)|unresolved import|missing field)[^`]*`([\w:]+)`/,
  /^failed to resolve: [^`]*`([\w:]+)`/,
);

/** A diagnostic of rustc or Clippy. */
const diagnostic: Parser = {
  cues: ["error[E", "error: "],
  read(text, at, log) {
    const [, code, message] = ERROR.exec(text) ?? [];
    if (!message) return null;
    const [file, line] = log.captures(PLACE, log.find(PLACE, at + 1, 2));
    if (!code && !file) return null;
    const name = MISSING_NAME.exec(message)?.slice(1).find(Boolean)?.split("::").at(-1);
    const end = log.find(/^$|^\s*(?:error|warning)\b|^```/, at + 1, 100) ?? at + 1;
    // Every type error has the same first line.
    const [types] = log.captures(TYPES, log.find(TYPES, at + 1, end - at - 1));
    return {
      kind: file?.endsWith(".toml") ? "configure-error" : "compile-error",
      role: "cause",
      lines: [at],
      end,
      message: types ? `${message}: ${types}` : message,
      location: locationOf(file, line),
      symbols: name ? [name] : [],
      tool: "rustc",
    };
  },
};

const CARGO_ERROR = anyPattern(
  /^\s*error: (?:failed to (?:get|select a version for|parse manifest|load manifest) |no matching package)/,
  /^\s*error: (?:the lock file .* needs to be updated|package `.*` cannot be built because|rustc \S+ is not supported)/,
);
const PACKAGE = /(?:failed to get|package named|the requirement|version for) `([\w-]+)/;
const NETWORK = /network|resolve host|failed to download|[Tt]imeout was reached|got 5\d\d/;

/** Cargo could not work out what to build. */
const manifest: Parser = {
  cues: [
    "error: failed to",
    "no matching package",
    "the lock file",
    "cannot be built",
    "error: rustc",
  ],
  read(text, at, log) {
    if (!CARGO_ERROR.test(text)) return null;
    const end = log.slice(at, at + 40).skip(/^$|^\s|^Caused by:|^[a-z]+ (?!.*error)/, at + 1);
    const isOffline = log.find(NETWORK, at, end - at) !== undefined;
    const name = PACKAGE.exec(text)?.[1];
    return {
      kind: isOffline ? "infrastructure" : "configure-error",
      role: "cause",
      lines: causeLines(at, log.findAbove(/^ {2}\S/, end, end - at)),
      end,
      message: text.replace(/^\s*error: /, ""),
      symbols: name && !isOffline ? [name] : [],
      tool: "cargo",
    };
  },
};

const HEADING = /^\s*---- (.+) stdout ----$/;
const NEXT_REPORT = anyPattern(HEADING, /^\s*(?:failures:$|test result: |```)/);
/** Since Rust 1.73 the place comes first, and the message has lines of its own. */
const PANIC = /thread '(.*?)' (?:\(\d+\) )?panicked at (?:(\S+):(\d+):\d+:$|'?(.*))/;
const OLD_PLACE = /', (\S+\.rs):(\d+)(?::\d+)?$/;
const MESSAGE_END = /^\s*(?:note: |stack backtrace:|$)/;
const OTHER_VERDICT = /^\s*(?:Error: |note: test did not panic|error(?:\[E\d+\])?: )/;
const FRAME_PLACE = /^\s+at (?!\/rustc\/|.*\.cargo.registry)(?:\.\/)?(\S+\.rs):(\d+)/;
const BACKTRACE = /^\s+\S|^\s*(?:stack backtrace:|note: )/;
const DOC_TEST = /^(\S+\.(?:rs|md)) - .*\(line (\d+)\)/;
const RUNNING = /^\s*Running (?:unittests )?(\S+\.rs) \(/;

/** What a failed test printed, or a panic outside any such report. */
const panic: Parser = {
  cues: [" stdout ----", "panicked at"],
  read(text, start, log) {
    const name = HEADING.exec(text)?.[1];
    if (!name) return readPanic(log, start, log.end);
    const end = reportEnd(log, start + 1, NEXT_REPORT);
    const at = log.find(PANIC, start, end - start);
    const finding =
      at === undefined ? otherVerdict(log, name, start, end) : readPanic(log, at, end, name);
    return finding && { ...finding, start, end, ...whereAndHow(log, name, start) };
  },
};

function readPanic(log: Log, at: number, limit: number, name?: string): Finding | null {
  const [thread, file, line, inline] = log.captures(PANIC, at);
  if (thread === undefined) return null;
  const below = inline === undefined ? log.find(/\S/, at + 1, Math.min(2, limit - at - 1)) : at;
  const first = below ?? at;
  const cause = firstLines(log, first, limit, MESSAGE_END);
  const [oldFile, oldLine] = log.captures(OLD_PLACE, log.find(OLD_PLACE, at, 8));
  const message = [inline ?? log.text(first), ...cause.slice(1).map((index) => log.text(index))]
    .map((words) => words.replace(OLD_PLACE, "").trim())
    .join(" ");
  const end = log.slice(at, limit).skip(BACKTRACE, first + 1);
  // A test's thread has its name. Other threads are `main`, `<unnamed>` or like `tokio-runtime-worker`.
  const test = name ?? (/^(?!main$)[\w:]+$/.test(thread) ? thread : undefined);
  if (
    !name &&
    test &&
    log.find(new RegExp(`^test ${test} .*\\.\\.\\. ok$|^ok$`), end, 20) !== undefined
  )
    return null;
  return failedTest(log, {
    tests: test ? [test] : [],
    start: at,
    end,
    cause,
    message,
    kind: test && /^assertion |^snapshot assertion/.test(message) ? "test-mismatch" : "crash",
    location: locationOf(file ?? oldFile, line ?? oldLine),
    frames: readFrames(log, first, end),
  });
}

function readFrames(log: Log, start: number, end: number): Frame[] {
  return log.matching(FRAME_PLACE, start, end).map((at) => {
    const [file = null, line] = log.captures(FRAME_PLACE, at);
    const name = log.text(at - 1).replace(/^\s*(?:\d+: )?(?:0x\w+ - )?|::h[\da-f]{16}$/g, "");
    return { function: name, file, line: Number(line) };
  });
}

/** A test that returned an error, did not panic when it should, or did not compile. */
function otherVerdict(log: Log, name: string, start: number, end: number): Finding | null {
  const at = log.find(OTHER_VERDICT, start, end - start);
  if (at === undefined) return null;
  const [file, line] = log.captures(/ at (\S+\.rs):(\d+)/, at);
  const report = { tests: [name], start, end, location: locationOf(file, line) };
  return diagnostic.read(log.text(at), at, log) ?? failedTest(log, { ...report, cause: [at] });
}

function whereAndHow(log: Log, name: string, at: number): Partial<Finding> {
  const [, testFile, line] = DOC_TEST.exec(name) ?? [];
  if (testFile) {
    // Since the 2024 edition, a doctest panics in a temporary file that holds all of them.
    const isBundled = log.find(/panicked at \S*doctest_bundle/, at, 20) !== undefined;
    const place = isBundled && { location: locationOf(testFile, line) };
    return { tests: [name], testFile, reproduce: rerun(name), ...place };
  }
  // A test in a module may be in any file of its crate.
  const [root] = name.includes("::") ? [] : log.captures(RUNNING, log.findAbove(RUNNING, at, 2000));
  return { tests: [name], testFile: root, reproduce: rerun(name) };
}

function rerun(name: string): string[] {
  return DOC_TEST.test(name)
    ? ["cargo", "test", "--doc"]
    : ["cargo", "test", name, "--", "--exact"];
}

const FAILED_TEST = anyPattern(
  /^\s*test (.+?)(?: - should panic)? \.\.\. FAILED$/,
  // cargo-nextest
  /^\s*(?:TRY \d+ )?(?:FAIL|SIG[A-Z]+|TIMEOUT) \[ *[\d.]+s\] (?:\( *\d+\/\d+\) )?\S+ (\S+)$/,
);

/** rustc, Cargo and the test harness. */
export const cargo: Toolchain = {
  parsers: [diagnostic, manifest, panic],
  totals: totalsByLine({
    cues: ["FAILED", "FAIL [", "TIMEOUT [", " SIG", " tests run: "],
    failed: /^\s*test result: FAILED\. \d+ passed; (\d+) failed|^\s*Summary \[.* (\d+) failed/,
    listed(text) {
      const name = FAILED_TEST.exec(text)?.slice(1).find(Boolean);
      return name ? { name, reproduce: rerun(name) } : null;
    },
  }),
  echoes: anyPattern(
    /^\s*error: (?:[Cc]ould not compile|aborting due to|(?:doc)?test (?:run )?failed|\d+ targets? failed|build failed)/,
    /^\s*(?:failures:$|Some errors have|For more information about)/,
  ),
};
