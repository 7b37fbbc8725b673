import { causeLines, locationOf, oneLine, type Finding } from "../finding.js";
import { functionName } from "../stack-frames.js";
import type { Log } from "../text/log.js";
import { anyPattern } from "../text/patterns.js";
import type { Parser, Toolchain } from "../toolchain.js";

/** Forms that put the place after the expression. */
const PLACE_LAST = {
  macOS:
    /Assertion failed: \((?<expression>.*)\), function (?<name>.+?), file (?<file>.+?), line (?<line>\d+)/,
  msvc: /Assertion failed: (?<expression>.*), file +(?<file>.+?), line (?<line>\d+)(?:, function (?<name>.+))?/,
  musl: /Assertion failed: (?<expression>.*) \((?<file>[^\s:]+): (?<name>.+): (?<line>\d+)\)$/,
  newlib:
    /assertion "(?<expression>.*)" failed: file "(?<file>.+?)", line (?<line>\d+)(?:, function:? "?(?<name>[^"]+))?/,
  systemdAndFFmpeg:
    /Assertion '?(?<expression>.+?)'? failed at +(?<file>[^\s:]+):(?<line>\d+)(?:, function +(?<name>\w+))?(?:$|\(\)\. Aborting)/,
  openMP: /Assertion failure at (?<file>\S+)\((?<line>\d+)\): (?<expression>.*?)\.?$/,
};
/** Forms that follow `tool: file:line: function: `. */
const PLACE_FIRST = {
  glibc: /Assertion [`'‘"]?(?<expression>.+?)['’`"]? failed(?:\.|$| in |: )/,
  bionic: /(?<=: )assertion "(?<expression>.+)" failed/,
  libcxx: /(?<=: |Hardening )assertion (?<expression>.+ failed: .*)/,
  msvcLibrary: /(?<=\) : )Assertion failed: (?<expression>.+)/,
};
const FORMS = [...Object.values(PLACE_LAST), ...Object.values(PLACE_FIRST)];
const CUT_SHORT = /(?:^\s*|: )Assertion (?:failed: |[`‘'])(?<expression>.+)/;
const PLACE =
  /(?:^|\s)(?:([\w.+/\\:-]+): )?((?:[A-Za-z]:)?[^\s:]+\.\w+)(?::(\d+)|\((\d+)\) ):(?: (.*))?/;
const OPENING = /[Aa]ssertion(?: |$)/;
const STATIC_ASSERTION = /static assertion failed/;
const MACRO_NULL = /\b(?:__null|NULL)\b/g;

/** A failed `assert`, in the words of any C library, also when wrapped over lines. */
const assertion: Parser = {
  cues: ["ssertion"],
  read(text, at, log) {
    if (!OPENING.test(text) || STATIC_ASSERTION.test(text)) return null;
    for (let end = at + 1; end <= at + 3; end++) {
      const joined = log.texts(at, end).join(" ");
      for (const form of FORMS) {
        const match = form.exec(joined);
        if (match && match.index < text.length) return findingOf(match, at, end, log);
      }
    }
    const cut = CUT_SHORT.exec(text);
    return cut && findingOf(cut, at, at + 1, log);
  },
};

function findingOf(match: RegExpExecArray, at: number, end: number, log: Log): Finding {
  const { expression = "", name, file, line } = match.groups ?? {};
  const message = `Assertion failed: ${expression.replace(MACRO_NULL, "nullptr")}`;
  const lines = oneLine(at).lines;
  for (let index = at + 1; index < end; index++) lines.push(index);
  const finding: Finding = { kind: "crash", role: "cause", lines, end, message };
  if (file)
    return { ...finding, location: locationOf(file, line), function: name && functionName(name) };

  // Wrapping may have left the place up to two lines above.
  const heads = [0, 1, 2].map((above) =>
    [...log.texts(at - above, at), match.input.slice(0, match.index)].join(" "),
  );
  const above = Math.max(
    0,
    heads.findIndex((head) => PLACE.test(head)),
  );
  for (let index = at - 1; index >= at - above && lines.length < 3; index--) lines.unshift(index);
  const [, tool, source, number, msvcNumber, signature = ""] = PLACE.exec(heads[above] ?? "") ?? [];
  const location = locationOf(source, number ?? msvcNumber);
  const isFunction = signature.trimEnd().endsWith(":");
  return {
    ...finding,
    tool,
    location,
    function: isFunction ? functionName(signature.trimEnd().slice(0, -1)) : undefined,
  };
}

const CHECKS = {
  glogAndAbseil: /^\s*F\d{4,8} [\d:.]+ +\d+ (?<file>\S+):(?<line>\d+)\] (?<message>.+)/,
  chromium: /:FATAL:(?<file>[^\s(:]+)[(:](?<line>\d+)\)?\] (?<message>.+)/,
  glib: /ERROR:(?<file>[^\s:]+):(?<line>\d+):(?<name>\w+): (?<message>assertion failed.+|code should.+)/,
  skia: /^\s*(?<file>\S+):(?<line>\d+): fatal error: "(?<message>(?:assertf?|check)\(.*)"$/,
  // Their message is on the next line.
  qemu: /^\s*Unexpected error in (?<name>\w+)\(\) at (?<file>\S+):(?<line>\d+):$/,
  v8: /^\s*# Fatal error in:? (?<file>.*), line (?<line>\d+)$/,
};

/** WebRTC prints this between the place and the message. */
const LAST_SYSTEM_ERROR = /^\s*# last system error: /;

/** The macros with which libraries replace `assert`. */
const check: Parser = {
  cues: [
    "Check failed",
    ":FATAL:",
    "ERROR:",
    'fatal error: "',
    "# Fatal error in",
    "Unexpected error",
  ],
  read(text, at, log) {
    const forms = Object.values(CHECKS);
    const groups = forms.map((form) => form.exec(text)).find(Boolean)?.groups;
    if (!groups) return null;
    const last = groups.message ? at : log.skip(LAST_SYSTEM_ERROR, at + 1);
    return {
      kind: "crash",
      role: "cause",
      lines: causeLines(at, last),
      // GLib repeats its message for the test harness.
      end: log.skip(/^Bail out! /, last + 1),
      message: groups.message ?? log.text(last).replace(/^\s*# /, ""),
      location: locationOf(groups.file, groups.line),
      function: groups.name,
    };
  },
};

const UNCAUGHT =
  /terminate called (?:after throwing an instance of|without an active exception|recursively).*|(?<=libc\+\+abi(?:\.dylib)?: )terminat.*/;
const WHAT = /^\s*what\(\):/;
const PURE_VIRTUAL = /pure virtual (?:method|function) called/i;
const CORRUPTION = anyPattern(
  /^\s*(?:free|malloc|realloc|munmap_chunk|malloc_consolidate)\(\): .*/,
  /^\s*(?:double free or corruption|corrupted (?:size vs|double-linked)|Fatal glibc error: ).*/,
  /^\s*\*\*\* (?:stack smashing|buffer overflow) detected.*/,
  /(?<=malloc: \*\*\* )error for object.*/,
  /^\s*(?:Scudo ERROR: |Run-Time Check Failure #).*/,
);
/** The debug mode of libstdc++, which the expensive checks turn on, frames its plain `Error:`. */
const DEBUG_MODE_ERROR = /^Error: (.*)/;
const DEBUG_MODE_FRAME = /^In function:$|^Objects involved in the operation|\/c\+\+\/.*:\d+:$/;

/** The C and C++ runtimes' last words. */
const abort: Parser = {
  cues: [
    "terminat",
    "ure virtual",
    "free(): ",
    "alloc(): ",
    "munmap_chunk",
    "malloc_consolidate",
    "double free",
    "corrupted ",
    " detected ***",
    "Fatal glibc",
    "malloc: ***",
    "Scudo ERROR",
    "Run-Time Check",
    "Error: ",
  ],
  read(text, at, log) {
    const crash = { kind: "crash", role: "cause", ...oneLine(at) } as const;
    if (PURE_VIRTUAL.test(text)) return { ...crash, message: "pure virtual function called" };
    const misuse = DEBUG_MODE_ERROR.exec(text)?.[1];
    if (misuse && log.find(DEBUG_MODE_FRAME, at - 6, 12) !== undefined) {
      const wrapped = misuse.endsWith(".") ? undefined : log.find(/\S/, at + 1, 1);
      return { ...crash, lines: causeLines(at, wrapped), message: misuse };
    }
    const message = (UNCAUGHT.exec(text) ?? CORRUPTION.exec(text))?.[0];
    if (message === undefined) return null;
    const what = log.find(WHAT, at + 1, 1);
    if (what === undefined) return { ...crash, message };
    return {
      ...crash,
      lines: causeLines(at, what),
      end: what + 1,
      message: message + log.text(what),
    };
  },
};

export const cRuntime: Toolchain = {
  parsers: [check, assertion, abort],
  echoes: /^\*{3} Check failure stack|^#FailureMessage /,
};
