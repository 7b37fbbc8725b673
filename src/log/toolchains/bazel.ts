import { basename, dirname } from "node:path/posix";
import type { Kind } from "../failure.js";
import { causeLines, locationOf, oneLine } from "../finding.js";
import type { Log } from "../text/log.js";
import { totalsByLine, type Opening, type Parser, type Toolchain } from "../toolchain.js";

const ERROR =
  /^\s*ERROR: (?:(\S*(?:BUILD|WORKSPACE|\.bazel|\.bzl)):(\d+):\d+: (.+)|((?:Skipping '|no such (?:package|target)|[Ee]rror loading package).+))/;
/** An action failed, and its own output follows. */
const ACTION_FAILED = /failed: \((?:Exit|Segm|Abort|Killed)|failed \(Exit \d/;
const DOWNLOAD =
  /Error downloading .*(?:Unknown host|timed out|Connection re|GET returned (?:5|429))/;
const MISSING =
  /no such target '[^']*:([^']+)'|name '(\w+)' is not defined|missing input file '[^']*:([^']+)'/;

const buildError: Parser = {
  cues: [
    "BUILD:",
    ".bazel:",
    ".bzl:",
    "WORKSPACE:",
    "ERROR: no such",
    "ERROR: Skipping",
    "loading package",
  ],
  read(text, at, log) {
    const [, file, line, placed, message = placed] = ERROR.exec(text) ?? [];
    if (!message) return null;
    const name = MISSING.exec(message)?.slice(1).find(Boolean);
    return {
      kind: kindOf(message),
      role: ACTION_FAILED.test(message) ? "echo" : "cause",
      lines: causeLines(at, message.endsWith(":") && at + 1 < log.end ? at + 1 : undefined),
      end: at + 1,
      message,
      location: locationOf(file, line),
      symbols: name ? [name] : [],
      tool: "bazel",
    };
  },
};

const STARLARK_ERROR = /^\s*Error(?: in \w+)?: (.+)/;
const STARLARK_FRAME = /^\s*File "(.+)", line (\d+), column \d+, in /;
const MAX_TRACEBACK = 40;

/** A BUILD file or a macro failed as it was evaluated. Its targets then go missing too. */
const starlarkError: Parser = {
  cues: ["ERROR: Traceback"],
  read(_text, start, log) {
    const at = log.find(STARLARK_ERROR, start + 1, MAX_TRACEBACK);
    const [file, line] = log.captures(STARLARK_FRAME, start + 1);
    const [words] = log.captures(STARLARK_ERROR, at);
    if (at === undefined || !file || !words) return null;
    // Every package's file is called BUILD, so only the folder tells two such faults apart.
    const message = `${words} (in ${basename(dirname(file))})`;
    return {
      kind: kindOf(message),
      role: "cause",
      ...oneLine(at),
      start,
      message,
      location: locationOf(file, line),
      tool: "bazel",
    };
  },
};

function kindOf(message: string): Kind {
  return DOWNLOAD.test(message) ? "infrastructure" : "configure-error";
}

const OUTPUT = /^={20} Test output for (\S+?)(?: \(shard .*\))?:$/;
const RESULT = /^\s*(@{0,2}[\w.~+-]*\/\/\S*) +(FAILED|TIMEOUT) in /;

/** With `--test_output=all` Bazel also shows the tests that passed. */
function openTest(text: string, at: number, log: Log): Opening | null {
  const name = OUTPUT.exec(text)?.[1];
  if (!name) return null;
  const hasPassed = log.texts(at - 3, at).some((line) => line.startsWith(`PASS: ${name} `));
  return {
    type: hasPassed ? "passed" : "test",
    names: [name],
    isEnd: (line, index) => OUTPUT.test(line) || /^={80}$/.test(log.text(index - 1)),
  };
}

export const bazel: Toolchain = {
  parsers: [starlarkError, buildError],
  sections: { cues: ["Test output for "], open: openTest },
  totals: totalsByLine({
    cues: ["FAILED in ", "TIMEOUT in ", " locally", " remotely"],
    failed:
      /^Executed \d+ out of \d+ tests?: (?=(?:.*?(\d+) fails? locally)?)(?=(?:.*?(\d+) fails? remotely)?)/,
    listed(text, at) {
      const [, name, result] = RESULT.exec(text) ?? [];
      const timeout = {
        kind: "timeout",
        role: "symptom",
        ...oneLine(at),
        message: "test timed out",
      } as const;
      return name
        ? {
            name,
            finding: result === "TIMEOUT" ? timeout : null,
            reproduce: ["bazel", "test", name],
          }
        : null;
    },
  }),
  echoes:
    /^\s*(?:(?:FAILED|ERROR): Build did NOT|(?:FAIL|TIMEOUT): @*\S*\/\/|Target \S+ failed to build|ERROR: Analysis of target|INFO: |Use --verbose_failures)/,
};
