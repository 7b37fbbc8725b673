import { framesIn } from "../failed-test.js";
import { causeLines } from "../finding.js";
import { functionName } from "../stack-frames.js";
import { anyPattern, firstGroup } from "../text/patterns.js";
import type { Parser, Toolchain } from "../toolchain.js";

/** Only the class of the bug is kept, so that the stack tells one report from the next. */
const COMPLAINT = anyPattern(
  /== (Invalid (?:read|write|free)|Mismatched free|Syscall param)/,
  /== (?:Use of|Conditional jump or move depends on) (uninitialised value)/,
  / blocks are (definitely lost) in loss record/,
);
const STACK_LINE = /^\s*==\d+== +(?:at|by) 0x/;
const FRAME = /0x[\dA-F]+: (?<name>.+) \((?<file>(?!vg_replace)[^\s:()]+):(?<line>\d+)\)$/;
const REPORT_LINE = /^\s*==\d+== {2,}\S/;

const memcheck: Parser = {
  cues: ["== Invalid ", "== Mismatched", "uninitialised", "== Syscall param", "definitely lost in"],
  read(text, at, log) {
    const complaint = firstGroup(COMPLAINT.exec(text));
    const stackEnd = log.skip(STACK_LINE, at + 1);
    if (!complaint || stackEnd === at + 1) return null;
    const frames = framesIn(log, at + 1, stackEnd, FRAME);
    return {
      kind: "sanitizer",
      // Valgrind fails no program unless it is asked to, so something else may have failed the step.
      role: "hint",
      isGuess: true,
      lines: causeLines(at, log.find(FRAME, at + 1, stackEnd - at - 1)),
      end: log.skip(REPORT_LINE, stackEnd),
      message: `Valgrind: ${complaint}`,
      frames: frames.map((frame) => ({ ...frame, function: functionName(frame.function) })),
    };
  },
};

export const valgrind: Toolchain = { parsers: [memcheck], echoes: /^==\d+== ERROR SUMMARY: / };
