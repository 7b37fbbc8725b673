import { causeLines, locationOf, oneLine, type Finding } from "../finding.js";
import { functionName, isFrame, readFrames, tellingLine } from "../stack-frames.js";
import type { Log } from "../text/log.js";
import { anyPattern, firstGroup } from "../text/patterns.js";
import type { Parser, Toolchain } from "../toolchain.js";

const HEADER =
  /(?:(?:ERROR|WARNING|FATAL|SUMMARY): |^\s*|==)(\w+Sanitizer|libFuzzer)(?:: | (?=failed|has enc|CHECK|can ?not|requires|does not))(.+)/;
const UNDEFINED_BEHAVIOR = /(?:^\s*|(?<!\S)(\S+?):(\d+)(?::\d+)?: |<unknown>: )runtime error: (.*)/;
/** What the runtimes print with no sanitizer's full name. */
const NAMELESS = anyPattern(
  /==\d+==(?:ERROR: )?((?:Shadow memory range|ASan runtime|ReserveShadowMemoryRange).*)/,
  /==\d+==((?:interception_win: |Sanitizer CHECK failed).*)/,
  /^\s*(ubsan: [a-z-]+)(?: by 0x|$)/,
);
const TOOL = /==([A-Za-z][\w.+-]*)==\d+==/;
const SUMMARY = /SUMMARY: \w+(?:Sanitizer|Fuzzer): /;
const SUMMARY_PLACE =
  /Sanitizer: .*? (?:(\S+?):(\d+)(?::\d+)?|\(\S+\))(?: \(BuildId: \w+\))?(?: in (.*))?$/;
const SUMMARY_OR_NEXT = /SUMMARY: |(?:ERROR|WARNING): \w+Sanitizer|: runtime error: /;
const CIRCUMSTANCES =
  / (?:on (?:unknown )?address|on 0x|at pc|\(pid=|\(tid=|\(pc |\(0x|in thread|\S+:\d+(?::\d+)?(?: in |$)|\(\S+\+0x).*/;
const LEAK = /^(?:detected memory leaks|\d+ byte\(s\) leaked)/;
const LEAKED_BLOCK = /^\s*(?:Direct|Indirect) leak of \d+ byte/;
const NOT_AN_ERROR =
  /^(?:DEADLYSIGNAL|nested bug|verbosity|reported \d+ warn|Suppressions used|Matched \d+ supp|failed to intercept)/;
/** Lines from the middle of a report, for when an excerpt has neither its header nor its summary. */
const MIDDLE = anyPattern(
  /^\s*(?:(?:READ|WRITE) of size \d+ at|0x[\da-f]+ is located \d+ bytes)/,
  /^\s*(?:(?:freed|previously allocated) by thread|Uninitialized (?:value was|bytes in))/,
  /^\s*(?:(?:Shadow bytes|Memory tags) around|\w+Sanitizer:DEADLYSIGNAL|==\d+==ABORTING)/,
);
const REPORT_REACH = 600;
const LEAK_FRAMES = 5;

/** ASan, HWASan, LSan, MSan, TSan, UBSan and their kin, also from a report's tail alone. */
const sanitizer: Parser = {
  cues: [
    "Sanitizer",
    "libFuzzer",
    "runtime error: ",
    "irect leak of",
    "Shadow memory range",
    "ShadowMemoryRange",
    "ASan runtime",
    " of size ",
    "is located",
    "by thread",
    "Shadow bytes",
    "Uninitialized ",
    "interception_win",
    "ubsan: ",
    "Memory tags",
    "ABORTING",
  ],
  read(text, at, log) {
    const undefinedBehavior = UNDEFINED_BEHAVIOR.exec(text);
    if (undefinedBehavior) {
      const [, file, line, complaint = ""] = undefinedBehavior;
      return {
        ...report(`UndefinedBehaviorSanitizer: ${complaint}`, at, log),
        location: locationOf(file, line),
      };
    }
    const [, name = "", complaint] = HEADER.exec(text) ?? [];
    if (LEAKED_BLOCK.test(text) || LEAK.test(complaint ?? ""))
      return report("LeakSanitizer: detected memory leaks", at, log);
    if (complaint && !NOT_AN_ERROR.test(complaint))
      return report(`${name}: ${complaint.replace(CIRCUMSTANCES, "")}`, at, log);
    if (MIDDLE.test(text))
      return { kind: "sanitizer", role: "echo", ...oneLine(at), message: text };
    const nameless = firstGroup(NAMELESS.exec(text));
    return nameless ? report(nameless, at, log) : null;
  },
};

function report(message: string, at: number, log: Log): Finding {
  const next = SUMMARY.test(log.text(at)) ? at : log.find(SUMMARY_OR_NEXT, at + 1, REPORT_REACH);
  const summary = next !== undefined && SUMMARY.test(log.text(next)) ? next : undefined;
  const body = log.slice(at, next ?? log.end);
  const stackStart = [1, 2, 3, 4, 5, 6]
    .map((step) => at + step)
    .find((index) => isFrame(body.text(index)));
  const stack = readFrames(body, stackStart ?? at + 1);
  const [, file, line, signature] =
    summary === undefined ? [] : (SUMMARY_PLACE.exec(log.text(summary)) ?? []);
  const named = signature
    ? [{ function: functionName(signature), file: file ?? null, line: Number(line) || null }]
    : [];
  const frames = stack.frames.length > 0 ? stack.frames : named;
  return {
    kind: "sanitizer",
    role: "cause",
    lines: causeLines(at, tellingLine(stack), summary, stack.lines[0]),
    end: summary === undefined ? Math.max(stack.end, at + 1) : summary + 1,
    message,
    frames,
    location: frames.length === 0 ? locationOf(file, line) : undefined,
    tool: TOOL.exec(log.text(at))?.[1],
    otherErrors: summary === undefined ? undefined : otherLeaks(body, stack.end),
  };
}

/** One report lists every leak, each with the stack that allocated it. */
function otherLeaks(report: Log, from: number): string[] {
  return report.matching(LEAKED_BLOCK, from, report.end).map((at) => {
    const { frames } = readFrames(report, at + 1);
    return String(frames.slice(0, LEAK_FRAMES).map((frame) => frame.function));
  });
}

export const sanitizers: Toolchain = { parsers: [sanitizer] };
