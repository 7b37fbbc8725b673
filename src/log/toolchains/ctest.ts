import { oneLine, type Finding } from "../finding.js";
import type { Log } from "../text/log.js";
import { anyPattern } from "../text/patterns.js";
import { totalsByLine, type Opening, type Toolchain } from "../toolchain.js";

const START = /^\s*Start +(\d+): (.+)/;
const RESULT =
  /^\s*(?:\d+\/\d+ )?Test +#(\d+): (.+?) \.* *(Passed|Subprocess .*?|\*\*\*.*?)(?: +[\d.]+ sec| Regex=\[.*)$/;
const SUMMARY = /^\s*\d+% tests passed, (\d+) tests failed/;
const NEXT_TEST = anyPattern(START, RESULT, SUMMARY, /^test \d+$/);
const LISTED =
  /^\s*\d+ - (.+) \((Failed|Not Run|SEGFAULT|Timeout|ILLEGAL|NUMERICAL|BAD_COMMAND|OTHER_FAULT|SIG\w+|Exit code \w+|(?:Subprocess|Child) \w+)\)/;
const DID_NOT_FAIL = /^Passed|Skipped|Disabled/;
const CRASHES: Record<string, RegExp> = {
  "Segmentation fault": /SegFault|SEGFAULT/,
  Aborted: /aborted/,
  "Illegal instruction": /Illegal|ILLEGAL/,
  "Floating point exception": /Numerical|NUMERICAL/,
};
const MAX_OUTPUT = 20_000;

/** A test's output follows its result, or with `--verbose` stands between its start and its result. */
function openTest(text: string, at: number, log: Log): Opening | null {
  const [, started] = START.exec(text) ?? [];
  if (started && !log.text(at + 2).startsWith("Test command: ")) return null;
  const resultLine = started ? log.find(NEXT_TEST, at + 1, MAX_OUTPUT) : at;
  const [number, name, result = ""] = log.captures(RESULT, resultLine);
  if (resultLine === undefined || !name || (started && number !== started)) return null;
  const isEnd = (line: string, index: number) =>
    started
      ? index > resultLine
      : NEXT_TEST.test(line) || log.text(index).startsWith("Errors while running");
  if (DID_NOT_FAIL.test(result)) return started ? { type: "passed", names: [], isEnd } : null;
  return { type: "test", names: [name], outcome: outcomeOf(result, resultLine), isEnd };
}

function outcomeOf(result: string, at: number): Finding | undefined {
  const symptom = { role: "symptom", ...oneLine(at) } as const;
  if (result.includes("Timeout")) return { ...symptom, kind: "timeout", message: "test timed out" };
  if (result.includes("Not Run"))
    return { ...symptom, kind: "runtime-error", message: "test could not be started" };
  const message = Object.keys(CRASHES).find((crash) => CRASHES[crash]?.test(result));
  return message ? { ...symptom, kind: "crash", message } : undefined;
}

export const ctest: Toolchain = {
  sections: {
    cues: ["Start ", "***Failed", "***Exception", "***Timeout", "***Not Run"],
    open: openTest,
  },
  totals: totalsByLine({
    // prettier-ignore
    cues: [" tests failed", "(Failed)", "(Not Run)", "(SEGFAULT)", "(Timeout)", "aborted)", "(ILLEGAL)", "(NUMERICAL)", "(Exit code", "(Subprocess", "(SIG", "(BAD_", "(OTHER_"],
    failed: SUMMARY,
    listed(text, at) {
      const [, name, result = ""] = LISTED.exec(text) ?? [];
      if (!name) return null;
      const pattern = `^${name.replace(/[^\w\s/-]/g, "\\$&")}$`;
      const reproduce = ["ctest", "--output-on-failure", "-R", pattern];
      return { name, finding: outcomeOf(result, at) ?? null, reproduce };
    },
  }),
  echoes:
    /^\s*(?:The following tests FAILED:|Errors while running CTest|Use "--rerun-failed|\d+\/\d+ Test +#\d+: )/,
};
