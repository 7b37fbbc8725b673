import { causeLines, locationOf, oneLine } from "../finding.js";
import type { Log } from "../text/log.js";
import { anyPattern, firstGroup } from "../text/patterns.js";
import type { Parser, Toolchain } from "../toolchain.js";

const FORMS = {
  // Also flang, TableGen, assemblers and MLIR.
  clangAndGcc:
    /^\s*(?<file>(?:[A-Za-z]:)?[^\s:][^:]*):(?<line>\d+)(?::\d+)?: *(?:fatal error|error|Error|Fatal Error): ?(?<message>.+)/,
  msvcAndClangCl:
    /^\s*(?<file>\S.*?)\((?<line>\d+)(?:,\d+)?\) ?: +(?:fatal |catastrophic )?error(?: (?:[A-Z#]|RC)\d+(?:-D)?)? ?: ?(?<message>.+)/,
  edg: /^\s*"(?<file>[^"]+)", line (?<line>\d+): (?:fatal )?[Ee]rror(?: #[\dD-]+)?: +(?<message>.+)/,
  assemblerWithoutLine: /^\s*(?<file>\S+\.[sS]): (?:Fatal error|Error): (?<message>.+)/,
  ptxas: /^\s*(?<tool>ptxas) (?:[^;]*; )?(?:error|fatal) +: (?<message>.+)/,
  afterOtherText: /(?<!\S)(?<file>\S+\.\w+):(?<line>\d+):\d+: (?:fatal )?error: (?<message>.+)/,
  mlirLocation: /error: loc\("(?<file>[^"]+)":(?<line>\d+):\d+\): (?<message>.+)/,
  msvcWithoutPlace: /\b[Ee]rror\s+[CD]\d{4}\b ?:?\s*(?<message>.+)/,
  driver:
    /^\s*(?:\S*[/\\])?(?<tool>(?:[\w.]+-)*?(?:clang(?:\+\+|-cl)?|flang(?:-new)?|g?cc|[gc]\+\+|cc1(?:plus)?|gfortran|nvcc|ptxas|\w+-tblgen))(?:-[\d.]+)?(?:\.exe)? ?: (?:fatal )?error: (?<message>.+)/,
  commandLine:
    /^\s*<(?:built-in|command[ -]line|unknown)>(?::\d+)*: (?:fatal )?error: (?<message>.+)/,
};
const LABEL = /^\s*(?:fatal )?error\b/;
const ENDS_WITH_LABEL = /\d\)? ?: +(?:fatal )?error(?: [A-Z]\d+)? ?:$/;
const GOES_ON = /^(?!\s*(?:g?make\b|ninja:|\d+ \|)|.*\berror:).*\w/;
const PLACE_ALONE = /^\s*\S+\.\w+(?::\d+:\d+|\(\d+(?:,\d+)?\)) ?:$/;
const BARE_ERROR = /^\s*(?:\S+: )?(?:fatal )?error: (?<message>.+)/;
/** Words that only a compiler uses, for a diagnostic that has no location or has lost it. */
const COMPILER_WORDING = anyPattern(
  /\[-[Wf][\w=,+-]+\]$|' file not found|has been modified since the |^(?:PCH|AST|module) file /,
  /\b(?:constexpr|constructor|destructor|[lr]value|typedef|instantiation|initializer|enumerat(?:or|ion))\b/,
  /\b(?:undeclared|not declared|declaration of|redefinition of|deleted function|overloaded)\b/,
  /\b(?:member (?:named|of|access|function)|(?:type|template) named|template (?:arg|param))/,
  /\b(?:type ['‘]|incomplete type|name a type|type name|static.assert|implicit conversion)/,
  /^(?:no (?:matching|viable)|call to |invalid (?:use of|operands?|conversion|instruction))/,
  /^(?:(?:cannot|could not) (?:convert|bind) ['‘n]|expected ['‘]|unused (?:variable|function))/,
  /^(?:<unknown>:0:0: |instruction requires|ran out of registers|unknown (?:argument|warning))/,
);
const SHOWS_SOURCE = /^ +\d+ \| |^[\s~]*\^[\s~]*$/;
const ECHO =
  /^(?:.*command failed (?:with|due)|unable to execute command|too many errors emitted|Semantic errors in|Could not (?:scan|parse) |Ptx assembly aborted|ld returned|all warnings being)/;
const WARNING_AS_ERROR =
  /^(?:the following warning is treated as an error|warning treated as error)/;
const MSVC_WARNING = /^\s*(\S.*?)\((\d+)(?:,\d+)?\) ?: warning C\d+: (.+)/;
const MSBUILD_PROJECT = / \[[^[\]]+\.vcxproj\]$/;
/** An assembler's line is one of the compiler's output, and not of any file. */
const NO_FILE = /\{standard input\}$|<inline asm>$/;
const WORDS_BEFORE_PATH = /^(?:[^/\\]* )?["'`]?/;
const NOTE_OR_SOURCE = /^\s|: note: |^In file included|^Included from/;
const MISSING_FILE =
  /^'([^']+)' file not found|^(\S+): No such file|(?:open|find) include file:? '([^']+)'/;
const MISSING_NAME = anyPattern(
  /(?:no (?:member|type|template) named|undeclared identifier|unknown type name) ['‘]([\w:~]+)/,
  /(?:for (?:call to|initialization of)|redefinition of|enumeration value) ['‘]([\w:~]+)/,
  /incomplete type ['‘]([\w:~]+)/,
  /['‘]([\w:~]+)['’]:? (?:was not declared|is not a member|undeclared|does not name a type)/,
  /['‘]([\w:~]+)['’]:? (?:identifier not found|has not been declared)/,
);

/** Diagnostics of clang, gcc, MSVC, flang and TableGen. */
const compiler: Parser = {
  cues: [
    "rror:",
    "rror :",
    "rror C",
    "rror\tC",
    "rror  ",
    "rror #",
    "error D",
    "error A",
    "error RC",
    "ptxas ",
  ],
  read(text, at, log) {
    const { whole, first, last } = unwrap(text, at, log);
    const groups = diagnostic(whole, at, log);
    if (!groups) return null;
    let { file, line, message = "" } = groups;
    if (ECHO.test(message)) return { kind: "compile-error", role: "echo", ...oneLine(at), message };

    // MSVC's error only points at the warning that follows it.
    const warning = WARNING_AS_ERROR.test(message) ? log.find(MSVC_WARNING, at + 1, 8) : undefined;
    if (warning !== undefined)
      [, file, line, message = ""] = MSVC_WARNING.exec(log.text(warning)) ?? [];
    const symbol = firstGroup(MISSING_NAME.exec(message) ?? MISSING_FILE.exec(message));
    return {
      kind: "compile-error",
      role: "cause",
      lines: causeLines(first, at, last, warning),
      end: last + 1,
      contextEnd: log.slice(at, at + 20).skip(NOTE_OR_SOURCE, (warning ?? last) + 1),
      message: message.replace(MSBUILD_PROJECT, ""),
      location: NO_FILE.test(file ?? "")
        ? undefined
        : locationOf(file?.replace(WORDS_BEFORE_PATH, ""), line),
      symbols: symbol ? [symbol] : [],
      tool: groups.tool,
    };
  },
};

/** A mail or a commit message may break the line on either side of `error:`. */
function unwrap(text: string, at: number, log: Log) {
  const first = LABEL.test(text) && PLACE_ALONE.test(log.text(at - 1)) ? at - 1 : at;
  const head = first < at ? `${log.text(first)} ${text.trim()}` : text;
  const last = ENDS_WITH_LABEL.test(head) && GOES_ON.test(log.text(at + 1)) ? at + 1 : at;
  return { whole: last > at ? `${head} ${log.text(last).trim()}` : head, first, last };
}

function diagnostic(
  text: string,
  at: number,
  log: Log,
): Partial<Record<string, string>> | undefined {
  for (const form of Object.values(FORMS)) {
    const groups = form.exec(text)?.groups;
    if (groups) return groups;
  }
  const bare = BARE_ERROR.exec(text)?.groups;
  if (!bare) return undefined;
  const showsSource = log.find(SHOWS_SOURCE, at + 1, 2) !== undefined;
  return showsSource || COMPILER_WORDING.test(bare.message ?? "") ? bare : undefined;
}

/** A file that is compiled by itself, unlike a header. */
export function isTranslationUnit(path: string): boolean {
  return /\.(?:c|cc|cpp|cxx|mm?)$/.test(path);
}

export const cCompilers: Toolchain = { parsers: [compiler] };
