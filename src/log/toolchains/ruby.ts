import { failedTest, firstLines, framesIn, reportEnd } from "../failed-test.js";
import type { Frame } from "../failure.js";
import { causeLines, locationOf } from "../finding.js";
import type { Log } from "../text/log.js";
import { totalsByLine, type Parser, type Toolchain } from "../toolchain.js";

const FRAME = /^\s*(?:# )?(?<file>[^\s:]+\.(?:rb|rake|erb)):(?<line>\d+)(?::in [`'](?<name>.*)')?$/;
const LIBRARY = /\/gems\/|\/lib\/ruby\/|\/vendor\//;

function ownFrames(log: Log, start: number, end: number): Frame[] {
  return framesIn(log, start, end, FRAME).filter(({ file }) => !LIBRARY.test(file ?? ""));
}

const EXAMPLE = /^ {0,3}\d+\) (\S.*)/;
const NOT_LOADED = /^An error occurred (?:while loading (\S+\.rb)|in an? `)/;
const FAILURE = /^\s*Failure\/Error:/;
const NEXT_EXAMPLE =
  /^ {0,3}\d+\) \S|^(?:Finished in |Failures:$|Failed examples:|An error occurred|Top \d+ slowest|```)/;
const EXCEPTION = /^\s*[A-Z][\w:]*(?:Error|Exception|Invalid|NotFound|Timeout|::[A-Z]\w+):$/;
const RERUN = /^rspec '?(\S+?\.rb)(:\d+|\[[\d:]+\])'? # (.+)/;

/** An expectation of several lines is quoted under the label, and an empty line follows it. */
function afterQuotedSource(log: Log, at: number): number {
  const isBelow = log.text(at).trimEnd().endsWith("Failure/Error:");
  return (isBelow ? log.find(/^\s*(?:$|expected\b)/, at + 2, 30) : undefined) ?? at + 1;
}

/** RSpec quotes the failing line, and then gives the matcher's words or the exception. */
const example: Parser = {
  cues: ["Failure/Error:"],
  read(text, at, log) {
    if (!FAILURE.test(text)) return null;
    const end = reportEnd(log, at + 1, NEXT_EXAMPLE);
    const heading = log.findAbove(EXAMPLE, at, 4);
    // A pending example has its reason as a comment under its name.
    if (heading !== undefined && /^\s+# /.test(log.text(heading + 1)))
      return {
        kind: "unknown",
        role: "echo",
        lines: [at],
        start: heading,
        end,
        message: "pending",
      };

    const [name] =
      heading === undefined
        ? log.captures(NOT_LOADED, log.findAbove(NOT_LOADED, at, 5))
        : log.captures(EXAMPLE, heading);
    const messageEnd = log.find(FRAME, at, end - at) ?? end;
    const exception = log.find(EXCEPTION, at, messageEnd - at);
    const details = log.matching(/\S/, exception ?? afterQuotedSource(log, at), messageEnd);
    const cause = causeLines(at, ...details);
    const frames = ownFrames(log, at, end);
    const words = log.text(exception ?? -1);
    return failedTest(log, {
      tests: name ? [name] : [],
      start: heading ?? at,
      end,
      cause,
      message: (details.length > 0 ? cause.slice(1) : cause)
        .map((index) => log.text(index))
        .join(" "),
      kind:
        words === "" ? "test-mismatch" : words.includes("Timeout") ? "timeout" : "runtime-error",
      frames,
      testFile: frames.findLast(({ file }) => file?.endsWith("_spec.rb"))?.file ?? undefined,
    });
  },
};

export const rspec: Toolchain = {
  parsers: [example],
  totals: totalsByLine({
    cues: ["rspec ", " examples, ", " example, "],
    failed: /^\d+ examples?, (\d+) failures?/,
    listed(text) {
      const [, testFile = "", place = "", name] = RERUN.exec(text) ?? [];
      return name ? { name, testFile, reproduce: ["rspec", testFile + place] } : null;
    },
  }),
  echoes: /^(?:Failures|Failed examples):$|^Pending: |\(FAILED - \d+\)$|^An error occurred/,
};

const VERDICT = /^\s*(?:\d+\) )?(Failure|Error):$/;
const TEST = /^([A-Z][\w:]*.*#test_.*?)(?: \[(\S+):(\d+)\])?:$/;

const minitestReport: Parser = {
  cues: ["Failure:", "Error:"],
  read(text, start, log) {
    const verdict = VERDICT.exec(text)?.[1];
    const [name, file, line] = log.captures(TEST, start + 1);
    if (!verdict || !name || start + 2 >= log.end) return null;
    const end = log.find(/^$/, start + 3, 200) ?? log.end;
    const frames = ownFrames(log, start, end);
    return failedTest(log, {
      tests: [name],
      start,
      end,
      cause: firstLines(log, start + 2, end, FRAME),
      kind: verdict === "Failure" ? "test-mismatch" : "runtime-error",
      frames,
      location: locationOf(file, line),
      testFile:
        file ??
        frames.findLast((frame) => /_test\.rb$|\/test_/.test(frame.file ?? ""))?.file ??
        undefined,
    });
  },
};

export const minitest: Toolchain = {
  parsers: [minitestReport],
  totals: totalsByLine({
    cues: [" assertions, "],
    failed: /^\d+ (?:runs|tests), \d+ assertions, (\d+) failures, (\d+) errors/,
  }),
};
