import type { Frame } from "./failure.js";
import type { Log } from "./text/log.js";
import { anyPattern } from "./text/patterns.js";

export interface Frames {
  frames: Frame[];
  /** The line of each of `frames`. */
  lines: number[];
  end: number;
}

const MAX_FRAMES = 30;

const NUMBERED_FRAME = /^\s*#(\d+) +(?:0x[\da-fA-F]+ *(?:in )?|(?=[\w:~(]\S* .*[)\d]$))(.*)$/;
const UNSYMBOLIZED_FRAME = /^\s*(\d+) +\S+ +0x[\da-f]{8,} ?(.*?)(?: \+ \d+)?$/;
const WINDOWS_FRAME = /^\s*0x[\dA-F]{8,16}(?:, \S+| \([^)]*\)),? ?(.*)$/;
const WINDOWS_SOURCE = /^(.*?)\(\) \+ 0x\w+ bytes?\(s\)(?:, (.+), line (\d+))?/;
const MODULE = /(?:^| )\((?:BuildId: \w+|[^()]*\+0x[\da-fA-F]+|<unknown module>)\)/g;
const SOURCE = /(?:^| )(?:at )?((?:[A-Za-z]:)?[^\s:()]+\.\w+)(?::(\d+)(?::\d+)?)?$/;
const GDB_SOURCE = /^\s+at (\S+):(\d+)$/;

const HANDLES_SIGNAL = anyPattern(
  /^llvm::sys::(?:PrintStackTrace|RunSignalHandlers|CleanupOnSignal|Process::Exit)$/,
  /^llvm::(?:CrashRecoveryContext::\w+|llvm_unreachable_internal|report_\w+_error|reportFatal\w+)$/,
  /^(?:\w*SignalHandler|HandleAbort|LLVMErrorHandler|Fortran::common::die|backtrace|err)$/,
  /^_*(?:restore_rt|sigtramp|sigaction|kernel_rt_sigreturn|default_\w+_restorer)$/,
  /^_*(?:GI_+)?(?:raise|gsignal|abort\w*|pthread_kill\w*|w?assert(?:_\w+)?|libc_message\w*)$/,
  // Where a C library without symbols seems to be when it asserts.
  /^(?:get_sysdep_segment_value|_nl_load_domain|_get_wide_winmain_command_line)$/,
);
const STARTS_PROCESS =
  /^(?:main|_?start|_*libc_start\w*|start_thread|_*clone3?|thread_start|invoke_main|__scrt_\w+|\w*CRTStartup|BaseThreadInitThunk|RtlUserThreadStart)$/;
const SANITIZER_RUNTIME =
  /^(?:_+(?:interceptor|sanitizer|[amtl]san|ubsan|hwasan)(?:_|::)|operator (?:new|delete)|(?:m|c|re)alloc$|free$)/;
const C_LIBRARY =
  /\/(?:libc|libpthread|ucrtbased?)\.(?:so|dll)|\blibsystem_|\/sysdeps\/|glibc-|\.\/(?:nptl|stdlib|assert|signal|csu)\//;

/** Containers and casts, in which everyone's faults end up. */
const GENERAL_PURPOSE =
  /^(?:std|__gnu_cxx)::|\binclude[/\\](?:c\+\+|llvm[/\\](?:ADT|Support))[/\\]|^llvm::(?:Small\w+|Dense\w+|ArrayRef|StringRef|isa|cast|dyn_cast)\b/;

/** The line of the first frame that says whose fault it was. */
export function tellingLine({ frames, lines }: Frames): number | undefined {
  const telling = frames.findIndex(
    (frame) => !GENERAL_PURPOSE.test(frame.function) && !GENERAL_PURPOSE.test(frame.file ?? ""),
  );
  return lines[Math.max(telling, 0)];
}

export function isFrame(text: string): boolean {
  return NUMBERED_FRAME.test(text) || UNSYMBOLIZED_FRAME.test(text) || WINDOWS_FRAME.test(text);
}

/** Reads one stack of LLVM, a sanitizer or gdb, and keeps the frames that mean something. */
export function readFrames(log: Log, start: number): Frames {
  const result: Frames = { frames: [], lines: [], end: start };
  // Mail and issues wrap long frames, so a line or two that is no frame does not end the stack.
  for (let at = start, previous = -1; at < Math.min(result.end + 3, log.end); at++) {
    const text = log.text(at);
    const numbered = NUMBERED_FRAME.exec(text) ?? UNSYMBOLIZED_FRAME.exec(text);
    const description = numbered?.[2] ?? WINDOWS_FRAME.exec(text)?.[1];
    if (description === undefined) continue;
    const number = numbered ? Number(numbered[1]) : previous + 1;
    if (number < previous) break;
    previous = number;
    result.end = at + 1;
    if (result.frames.length === MAX_FRAMES || C_LIBRARY.test(text)) continue;
    const frame = parseFrame(description, log.text(at + 1));
    // A test program may have no function but `main`.
    if (!isMeaningful(frame.function) && !(frame.function === "main" && result.frames.length === 0))
      continue;
    result.frames.push(frame);
    result.lines.push(at);
  }
  return result;
}

function parseFrame(description: string, nextLine: string): Frame {
  const windows = description.includes(" byte") ? WINDOWS_SOURCE.exec(description) : null;
  if (windows) return frameOf(windows[1] ?? "", windows[2], windows[3]);
  const text = description.replace(MODULE, "");
  const source = SOURCE.exec(text);
  if (source) return frameOf(text.slice(0, source.index), source[1], source[2]);
  const wrapped = GDB_SOURCE.exec(nextLine);
  return frameOf(text, wrapped?.[1], wrapped?.[2]);
}

function frameOf(signature: string, file?: string, line?: string): Frame {
  return { function: functionName(signature), file: file ?? null, line: Number(line) || null };
}

function isMeaningful(name: string): boolean {
  if (!/^[A-Za-z_~.]/.test(name) || name.includes("\\")) return false;
  return !HANDLES_SIGNAL.test(name) && !STARTS_PROCESS.test(name) && !SANITIZER_RUNTIME.test(name);
}

const ANONYMOUS_NAMESPACE = /(?:\(anonymous namespace\)|\{anonymous\}|`anonymous namespace')::/g;
const SYMBOLIC_OPERATOR = /operator ?(?:\(\)|\[\]|->\*?|<=>|<<=?|>>=?|[<>]=?|[-+*/%^&|~!=,]{1,2})/y;
const NAMED_OPERATOR = /operator [\w: ]+/y;
const DECLTYPE = /decltype ?\([^()]*\)/g;
const ABI_TAG = /\[abi:\w+\]/g;

/** `virtual bool a::B<int>::run(M &) const` gives `a::B::run`, as every compiler can agree on. */
export function functionName(signature: string): string {
  const text = signature
    .replace(ANONYMOUS_NAMESPACE, "")
    .replace(DECLTYPE, "auto")
    .replace(ABI_TAG, "");
  let name = "";
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === "o" && depth === 0) {
      const operator = matchAt(SYMBOLIC_OPERATOR, text, at) ?? matchAt(NAMED_OPERATOR, text, at);
      if (operator) return name + operator.trimEnd();
    }
    if (char === "<") depth++;
    else if (char === ">") depth = Math.max(0, depth - 1);
    else if (depth > 0) continue;
    else if (char === "(" || char === "[") break;
    else if (!" *&".includes(char)) name += char;
    // What came before was a return type, unless only gdb's arguments follow.
    else if (!"([".includes(text.charAt(at + 1))) name = "";
  }
  return name;
}

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}
