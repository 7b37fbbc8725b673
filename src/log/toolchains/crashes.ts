import { causeLines, oneLine } from "../finding.js";
import { isFrame, readFrames, tellingLine } from "../stack-frames.js";
import { isChatter } from "../text/chatter.js";
import { anyPattern, firstGroup } from "../text/patterns.js";
import type { Parser, Toolchain } from "../toolchain.js";

const OPENING =
  /PLEASE submit a bug report to |^\s*Stack dump(?::| without symbol names)|^\s*0\.\s+Program arguments: /;
const ENTRY = /^\s*\d+\.\s+(\S.*)$/;
const ARGUMENTS = /^Program arguments: (.*)$/;
const RUNNING_PASS = /^Running pass (?:'(.+?)'|"(.+?)"|(\S+))(?: on |$)/;
const PASS_OPTIONS = /<.*>$/;
const EXCEPTION_CODE = /^\s*Exception Code: 0x/;
const LLVM_HANDLER = /PrintStackTrace|SignalHandler/;
const GDB_SIGNAL = /(?:received|terminated with) signal SIG/;
const COMPLAINT = /\b(?:[Ee]rror|[Ff]ailed|[Cc]annot|[Uu]nable|[Ii]nvalid|[Uu]nsupported)\b/;
const SOURCE_POSITION = /^\S+:\d+:\d+(?: <[^>]*>)?: /;
const QUOTED_NAME = / '.*$/;

/** What LLVM's tools print as they crash: the command, what they were doing, and the frames. */
const stackDump: Parser = {
  cues: [
    "PLEASE submit",
    "Stack dump",
    "Exception Code",
    "Program arguments: ",
    "Running pass ",
    " 0x00",
    "#0 0x",
    "#0  ",
    "#1 0x",
  ],
  read(text, at, log) {
    const isOpened =
      OPENING.test(text) ||
      (EXCEPTION_CODE.test(text) && isFrame(log.text(at + 1))) ||
      RUNNING_PASS.test(ENTRY.exec(text)?.[1] ?? "");
    if (!isOpened && !isFrame(text)) return null;

    let command, pass, activity, activityLine, commandLine, exceptionLine;
    let end = at;
    for (let index = at; index < Math.min(end + 3, log.end) && !isFrame(log.text(index)); index++) {
      const line = log.text(index);
      const entry = ENTRY.exec(line)?.[1];
      if (EXCEPTION_CODE.test(line)) exceptionLine = index;
      else if (entry === undefined && !OPENING.test(line)) continue;
      end = index + 1;
      if (entry === undefined) continue;
      const running = RUNNING_PASS.exec(entry);
      if (running) pass = (running[1] ?? running[2] ?? running[3])?.replace(PASS_OPTIONS, "");
      if (ARGUMENTS.test(entry)) [command, commandLine] = [ARGUMENTS.exec(entry)?.[1], index];
      else [activity, activityLine] = [entry, index];
    }

    const stack = readFrames(log, end);
    const [frameLine, nextFrameLine] = stack.lines;
    const top = stack.frames[0]?.function;
    const doing = pass
      ? `pass ${pass}`
      : activity?.replace(SOURCE_POSITION, "").replace(QUOTED_NAME, "");
    const place = top ?? doing;
    const isOfSignal = LLVM_HANDLER.test(text) || log.findAbove(GDB_SIGNAL, at, 6) !== undefined;
    const opening = log.find(/Stack dump/, at, 3) ?? at;
    // A dump that shows no place says less than a complaint just above it.
    const lastWords =
      COMPLAINT.test(log.text(at - 1)) && !isChatter(log, at - 1) ? at - 1 : undefined;
    return {
      kind: "crash",
      role: isOpened || isOfSignal ? "stack" : "echo",
      lines: place
        ? causeLines(
            activityLine ?? frameLine ?? at,
            frameLine,
            tellingLine(stack),
            exceptionLine,
            nextFrameLine,
          )
        : causeLines(opening, lastWords, commandLine, exceptionLine),
      start: at,
      end: Math.max(stack.end, at + 1),
      message: place ? `crash in ${place}` : "crash",
      frames: stack.frames,
      tool: command?.split(" ", 1)[0],
      pass,
      command,
    };
  },
};

const SIGNALS: Record<number, string> = {
  4: "Illegal instruction",
  5: "Trace/breakpoint trap",
  6: "Aborted",
  7: "Bus error",
  8: "Floating point exception",
  10: "Bus error",
  11: "Segmentation fault",
};
/** Named as their signals are, so that one fault reads alike on Windows. */
const WINDOWS_EXCEPTIONS: Record<number, string> = {
  0x80000003: "Aborted",
  0xc0000005: "Segmentation fault",
  0xc000001d: "Illegal instruction",
  0xc0000094: "Floating point exception",
  0xc00000fd: "Stack overflow",
  0xc0000374: "Heap corruption",
  0xc0000409: "Aborted",
};
/** Windows's loader prints nothing, so its status is all that shows. */
const WINDOWS_LOADER: Record<number, string> = {
  0xc0000135: "DLL not found",
  0xc0000139: "Entry point not found",
  0xc0000142: "DLL initialization failed",
};

const SPELLINGS: Record<string, string> = {
  "Abort trap": "Aborted",
  "IOT/Abort trap": "Aborted",
  "Subprocess aborted": "Aborted",
  abort: "Aborted",
  "Access violation": "Segmentation fault",
  "Memory fault": "Segmentation fault",
  "Segmentation Fault": "Segmentation fault",
  "segmentation fault": "Segmentation fault",
  EXC_BAD_ACCESS: "Segmentation fault",
  SIGABRT: "Aborted",
  SegFault: "Segmentation fault",
  SIGSEGV: "Segmentation fault",
};

const EXIT_STATUS = anyPattern(
  /^\s*(?:Exit Code|Exception Code|exit): (-?\d+|0x[\dA-Fa-f]+)\b/,
  /(?:failed with|finished with|non-zero) exit (?:status|code):? (-?\d+|0x[\dA-Fa-f]+)\b/,
  /exited with (?:status|code) (-\d+)\b/,
);
const NINJA_STATUS = /^\s*FAILED: \[code=(-?\d+)\]/;
const REPORTER = anyPattern(
  /^\s*|: line \d+: +\d+ |\b\d{1,10} +(?=[A-Z][\w /]{1,30}\(core ?dump)/,
  /unable to execute command: |\*\*\* \[.*\] |[Ee]rror: |\*\*\*Exception: /,
);
const NAME = anyPattern(
  /Segmentation [Ff]ault|SegFault|Aborted|(?:IOT\/)?Abort trap|Illegal instruction|Bus error/,
  /Memory fault|Access violation|Subprocess aborted/,
  /Floating point exception|Trace\/(?:breakpoint|BPT) trap/,
);
const AFTER_NAME = /$|: \d+| *\(core ?dump| - core dumped| {2}| \S*\//;
const SIGNAL_NAME = new RegExp(`(?:${REPORTER.source})(${NAME.source})(?:${AFTER_NAME.source})`);
const SIGNAL_CONSTANT =
  /(?:received|terminated with|died with|killed by|stop reason =) (?:signal )?<?(?:Signals\.)?(SIG(?:SEGV|ABRT|ILL|BUS|FPE|TRAP))/;
const SIGNAL_NUMBER =
  /(?:uncaught target|terminated (?:with|by)|killed by|died with|due to|Tracer caught) signal:? (\d+)/;
const ZSH_OR_LLDB =
  /^\s*(?:zsh:|\[\d+\] +\d+) (segmentation fault|abort)\b|stop reason = (EXC_BAD_ACCESS)/;
const UNNAMED_SIGNAL =
  /command failed due to signal|frontend command failed with exit code (?:13[2-9]|70)/;

/** A program that a signal or a Windows exception ended. */
const signal: Parser = {
  cues: [
    "xit Code: ",
    "exit: ",
    "Exception Code",
    "exit status",
    "exit code",
    "exited with",
    "[code=",
    "Memory fault",
    "Access viol",
    "egmentation",
    " abort",
    "EXC_BAD",
    "SegFault",
    "Abort",
    "Illegal instr",
    "Bus error",
    "Floating point exc",
    "Trace/",
    "SIGSEGV",
    "SIGABRT",
    "SIGILL",
    "SIGBUS",
    "SIGFPE",
    "SIGTRAP",
    " signal",
  ],
  read(text, at) {
    const number = SIGNAL_NUMBER.exec(text)?.[1];
    const status = number ? `-${number}` : firstGroup(EXIT_STATUS.exec(text));
    const notLoaded = WINDOWS_LOADER[Number(status) >>> 0];
    if (notLoaded)
      return { kind: "runtime-error", role: "symptom", ...oneLine(at), message: notLoaded };
    const message = status ? nameOf(Number(status)) : spelledOut(text);
    if (message)
      return {
        kind: "crash",
        role: "symptom",
        ...oneLine(at),
        message: SPELLINGS[message] ?? message,
      };
    // Ninja's status stands above the command's output, which may say more.
    const echo = UNNAMED_SIGNAL.test(text) ? "crash" : nameOf(Number(NINJA_STATUS.exec(text)?.[1]));
    return echo ? { kind: "crash", role: "echo", ...oneLine(at), message: echo } : null;
  },
};

function spelledOut(text: string): string | undefined {
  const match = SIGNAL_NAME.exec(text) ?? SIGNAL_CONSTANT.exec(text) ?? ZSH_OR_LLDB.exec(text);
  return firstGroup(match);
}

function nameOf(status: number): string | undefined {
  // Python reports a signal as its negative, and a shell as 128 more.
  return SIGNALS[-status] ?? SIGNALS[status - 128] ?? WINDOWS_EXCEPTIONS[status >>> 0];
}

/** How a native program ended, and where it was at the time. */
export const crashes: Toolchain = { parsers: [stackDump, signal] };
