// make, Autoconf, and Automake's test harness.
import { locationOf, oneLine } from "../finding.js";
import type { Log } from "../text/log.js";
import { totalsByLine, type Opening, type Parser, type Toolchain } from "../toolchain.js";

const NO_RULE = /^\s*g?(?<tool>make)(?:\[\d+\])?: \*\*\* (?<message>No rule to make target .+)/;
const BAD_MAKEFILE = /^\s*(?<file>\S+):(?<line>\d+): \*\*\* (?<message>.+)\. {2}Stop\.$/;
const BAD_INPUT =
  /^\s*(?<file>\S*(?:configure\.ac|Makefile\.am)):(?<line>\d+): error: (?<message>.+)/;
const CONFIGURE = /^\s*(?<tool>configure): error: (?<message>.+)/;

const configureError: Parser = {
  cues: ["No rule to make", ".  Stop.", "configure: error", "configure.ac:", "Makefile.am:"],
  read(text, at) {
    const forms = [NO_RULE, BAD_MAKEFILE, BAD_INPUT, CONFIGURE];
    const { tool, file, line, message } =
      forms.map((form) => form.exec(text)).find(Boolean)?.groups ?? {};
    if (!message) return null;
    return {
      kind: "configure-error",
      // The next error says what went wrong in that directory.
      role: /^in [`'].*':$/.test(message) ? "echo" : "cause",
      ...oneLine(at),
      message,
      location: locationOf(file, line),
      tool,
    };
  },
};

const FAILED_TARGET = /^\s*g?make(\[\d+\])?: \*\*\* \[(.+)\] Error \d+$/;

/** Whether make names a failed target between two lines, as it does after each failed command. */
export function endsCommand(log: Log, start: number, end: number): boolean {
  return log.find(FAILED_TARGET, start, end - start) !== undefined;
}

/** For each depth of make, the lines at which it first names a target as failed. */
export function failedTargetsByLevel(log: Log, lines: readonly number[]): number[][] {
  const levels = new Map<string, Map<string, number>>();
  for (const at of lines) {
    const [level = "", target] = log.captures(FAILED_TARGET, at);
    if (!target) continue;
    const targets = levels.get(level) ?? new Map<string, number>();
    levels.set(level, targets);
    if (!targets.has(target)) targets.set(target, at);
  }
  return [...levels.values()].map((targets) => [...targets.values()]);
}

const DIRECTORY = /^\s*g?make(\[\d+\])?: (Entering|Leaving) directory [`'](.+)'$/;
const DIRECTORY_REACH = 2000;

/** The line that names the directory in which make ran a command. A `cd`, or `-j`, may leave it unknown. */
export function findEntering(log: Log, at: number): number | undefined {
  const entered = new Map<string, { level: string; line: number }>();
  for (const line of log.matching(DIRECTORY, Math.max(log.start, at - DIRECTORY_REACH), at)) {
    const [level = "", verb, directory] = log.captures(DIRECTORY, line);
    if (verb === "Entering") entered.set(`${level}${directory ?? ""}`, { level, line });
    else entered.delete(`${level}${directory ?? ""}`);
  }
  const open = [...entered.values()];
  const areNested = new Set(open.map(({ level }) => level)).size === open.length;
  const line = areNested ? open.at(-1)?.line : undefined;
  return line === undefined || log.find(/^\s*cd /, line, at - line) !== undefined
    ? undefined
    : line;
}

/** The directory that a line says make has entered or left. */
export function directoryIn(line: string): string | undefined {
  return DIRECTORY.exec(line)?.[3];
}

const RESULT = /^(FAIL|XPASS|ERROR): ([\w./+-]+)$/;
const UNDERLINE = /^={5,}$/;
const LAST_LINE = /^(?:FAIL|XPASS|ERROR|SKIP|XFAIL) \S+ \(exit status: \d+\)$/;
const HEADING = /^(FAIL|XPASS|ERROR|SKIP|XFAIL): (\S+)$/;

/** `test-suite.log` has the output of each test that did not pass, under an underlined heading. */
function openTest(text: string, at: number, log: Log): Opening | null {
  const [, result, name] = HEADING.exec(text) ?? [];
  if (!name || log.text(at + 1) !== "=".repeat(text.length)) return null;
  return {
    type: result === "SKIP" || result === "XFAIL" ? "passed" : "test",
    names: [name],
    bodyStart: at + 2,
    isEnd: (line, index) => LAST_LINE.test(line) || UNDERLINE.test(log.text(index + 1)),
  };
}

export const make: Toolchain = {
  parsers: [configureError],
  sections: { cues: ["FAIL: ", "XPASS: ", "ERROR: ", "SKIP: "], open: openTest },
  totals: totalsByLine({
    cues: ["FAIL: ", "XPASS: ", "ERROR: "],
    listed(text, at, log) {
      const [, result, name] = RESULT.exec(text) ?? [];
      // Many programs print `ERROR: word`.
      if (
        !name ||
        (result === "ERROR" && log.find(/^(?:X?PASS|SKIP|X?FAIL): /, at - 1, 3) === undefined)
      )
        return null;
      const passed = {
        kind: "unexpected-pass",
        role: "cause",
        ...oneLine(at),
        message: "unexpected pass",
      } as const;
      return {
        name,
        finding: result === "XPASS" ? passed : null,
        reproduce: ["make", "check", `TESTS=${name}`],
      };
    },
  }),
  echoes: /^# (?:X?FAIL|ERROR): +\d+$|^(?:FAIL|XPASS|ERROR) \S+ \(exit status/,
};
