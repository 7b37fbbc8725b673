import { anyPattern } from "../text/any-pattern.js";
import { oneLine, type Parser } from "./parser.js";

const SILENT_STEP = /\b\d+ seconds without output/;
const SLOW_STEP = anyPattern(
  /command timed out|\b\d+ seconds elapsed running|No output has been received in the last/,
  /exceeded the maximum (?:time limit|execution time)/,
  /has timed out after \d+ minutes|Build timed out \(after/,
);
const SLOW_TEST =
  /Reached timeout of \d+ seconds|command reached timeout: True|\*\*\*Timeout +[\d.]+ sec|\btest_\w+ timed out \(|^\s*Timeout: Reached|TIMING OUT PROCESS/;
const STEP_COMMAND = /running \[(.*?)\]/;
const PYTHON_QUOTING = /',?|\bb(?=')/g;

/** Buildbot's limits on a step, and lit's on a test. */
export const timeout: Parser = {
  cues: [
    "without output",
    "timed out",
    "seconds elapsed",
    "No output has",
    "exceeded the max",
    "eached timeout",
    "***Timeout",
    "TIMING OUT",
  ],
  read(text, at) {
    const timedOut = { kind: "timeout", role: "cause", ...oneLine(at) } as const;
    if (SLOW_TEST.test(text)) return { ...timedOut, message: "test timed out" };
    if (!SILENT_STEP.test(text) && !SLOW_STEP.test(text)) return null;
    const command = STEP_COMMAND.exec(text)?.[1]?.replace(PYTHON_QUOTING, "");
    return { ...timedOut, message: "command timed out", command };
  },
};
