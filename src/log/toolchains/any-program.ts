import { causeLines, oneLine } from "../finding.js";
import { anyPattern } from "../text/patterns.js";
import type { Parser, Toolchain } from "../toolchain.js";

const FORMS = {
  gpu: anyPattern(
    /(?:AMDGPU|CUDA|HIP|PluginInterface"?|OFFLOAD) (?:fatal )?(?:error|ERROR|failed with)\b.*/,
    /(?:(?:Lib)?omptarget|Liboffload) (?:fatal )?error\b.*/,
    /^(?!.*: (?:warning|note): ).*\b(?:HSA_STATUS|(?:UR|ZE)_RESULT|PI|CUDA)_ERROR.*/,
    /^(?!.*: (?:warning|note): ).*\b(?:hip|cuda)Error[A-Z].*/,
    /(?:Memory access fault|HW Exception) by GPU.*/,
  ),
  openMP: /OMP: Error #\d+.*/,
  loader: anyPattern(
    /(?:error while loading shared libraries|symbol lookup error|Library not loaded): .*/,
    /version [`'][A-Z]+_[\d.]+' not found.*/,
    /(?<=dyld(?:\[\d+\])?: )(?:[\w-]+ )?[Ss]ymbol (?:'\S+' )?(?:not found|missing).*/,
    /(?<=^\s*ld-elf\S*: ).*|\b(?:0509-\d{3} +Cannot load|0712-001 Symbol) .*/,
  ),
  bolt: /BOLT-ERROR: .*/,
  jit: /(?:JIT session error|Failed to materialize symbols|Symbols not found): .*/,
  fortran: /fatal Fortran runtime error.*|Fortran (?:ERROR STOP|STOP: code [1-9]).*/,
  commandLine:
    /(?:Unknown command line argument|unknown pass name|(?<=: )for the --?\S+ option:) .*/,
  target: /(?:No available targets are compatible|[Uu]nable to (?:get|find) target for ).*/,
};
const ONLY_FOLLOWS =
  /Assertion failure at|Consult https:|Source location information|Compile with|Run with/;

/** Errors that only a running program, its loader or its GPU runtime can print. */
const runtime: Parser = {
  cues: [
    " error",
    "ERROR",
    "hipError",
    "cudaError",
    "failed with",
    "dyld",
    "ld-elf",
    "0509-",
    "0712-",
    " STOP",
    " option: ",
    " by GPU",
    "OMP: Error",
    "error while",
    "not loaded",
    "materialize",
    "unknown pass",
    "not found",
    "Unknown command",
    "find target",
    "No available targets",
    "get target",
  ],
  read(text, at) {
    if (ONLY_FOLLOWS.test(text)) return null;
    for (const form of Object.values(FORMS)) {
      const message = form.exec(text)?.[0];
      if (message) return { kind: "runtime-error", role: "cause", ...oneLine(at), message };
    }
    return null;
  },
};

const LABELLED_ERROR = /^\s*(?:(\S+): )?(?:fatal error|error|ERROR|Error|fatal|FATAL): +(\S.*)/;
const SHELL_ERROR =
  /^(?!.*(?:[Ww]arning|note): ).*: (?:command not found|Permission denied|No such file or directory|cannot execute binary file.*)$|^.* is not recognized as an internal or external command/;
const ECHO =
  /^(?:command failed with exit status|command reached timeout|'[\w.+-]+' failed$|Process completed with exit code|\w+ \(\w+\.\w+)/;

/** `tool: error: words`, the convention of LLVM's tools and of many others. */
const plainError: Parser = {
  cues: [
    "rror: ",
    "ERROR: ",
    "fatal: ",
    "FATAL: ",
    "not found",
    " denied",
    "cannot execute",
    "No such file",
    "as an internal",
  ],
  read(text, at) {
    const [, tool, message = SHELL_ERROR.exec(text)?.[0]] = LABELLED_ERROR.exec(text) ?? [];
    if (!message || ECHO.test(message)) return null;
    return { kind: "runtime-error", role: "hint", ...oneLine(at), message, tool };
  },
};

const WRAPPER_FAILED = anyPattern(
  /^\s*(?:ninja: build stopped: (?!interrupted)|g?make(?:\[\d+\])?: \*\*\* .*Error \d+$)/,
  /^\s*(?:program finished with exit code (?!0)|@@@STEP_(?:FAILURE|EXCEPTION)@@@)/,
  /^\s*(?:(?:# )?error: command failed with exit status|Exit Code: (?!0))/,
  /^\s*[1-9]\d* (?:warnings? and \d+ )?errors? generated/,
  /: error MSB\d+: .* exited with code/,
);

/** Lines that prove that something failed, and say nothing more. */
const exitStatus: Parser = {
  cues: [
    "build stopped",
    ": *** ",
    "exit code",
    "error MSB",
    "exit status",
    "Exit Code",
    " generated",
    "@@@STEP_",
  ],
  read(text, at) {
    if (!WRAPPER_FAILED.test(text)) return null;
    return { kind: "unknown", role: "echo", ...oneLine(at), message: text.trim() };
  },
};

const DIFF_LINE = /^(?:[-+ \\]|@@ |diff |index |$)/;
const CHANGED_LINE = /^[-+](?![-+]{2} ).*\S/;
const EXIT = anyPattern(WRAPPER_FAILED, /exit(?:ed with| code) [1-9]/);

/** A step that compares its output with a file, or checks the layout of code, fails with a diff. */
const diff: Parser = {
  cues: ["@@ -"],
  read(text, at, log) {
    if (!text.startsWith("@@ -") || !log.text(at - 1).startsWith("+++ ")) return null;
    const end = log.skip(DIFF_LINE, at);
    const [first, ...others] = log.matching(CHANGED_LINE, at, Math.min(end, at + 50));
    if (first === undefined || log.find(EXIT, end, 3) === undefined) return null;
    const lines = causeLines(first, ...others);
    const message = `output differs: ${lines.map((index) => log.text(index)).join(" ")}`;
    return {
      kind: "test-mismatch",
      role: "cause",
      lines,
      start: at - 2,
      end,
      message,
      tool: "diff",
    };
  },
};

/** Conventions that many programs and shells share. */
export const anyProgram: Toolchain = { parsers: [diff, runtime, plainError, exitStatus] };
