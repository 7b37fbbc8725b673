import { causeLines, locationOf, oneLine, type Finding } from "../finding.js";
import { functionName } from "../stack-frames.js";
import type { Log } from "../text/log.js";
import { anyPattern, firstGroup } from "../text/patterns.js";
import type { Parser, Toolchain } from "../toolchain.js";

const UNDEFINED = [
  /(?:^\s*|error: )undefined (?:hidden |protected )?(?:symbol|reference): (.+)/,
  /[Uu]ndefined reference to (?:symbol )?[`'‘"]?(.+?)['’"]?(?: follow| in '.*)?$/,
  /unresolved external symbol (?:"(.+?)"|(\S+))/,
  /^\s*"_?(.+)", referenced from:$/,
  /ERROR: Undefined symbol: \.?(.+)/,
  /ERROR: (?:modpost: )?"(\w+)" \[\S+\.ko\] undefined!/,
];
const DUPLICATE = [
  /(?:^\s*|error: )duplicate symbol: (.+)/,
  /multiple definition of [`'‘](.+?)['’](?:;|$)/,
  /error LNK2005: (?:"(.+?)"|(\S+)).* already defined/,
  /^\s*duplicate symbol '?_?(.+?)'? in:$/,
];
const BEFORE_SYMBOL =
  /(?:reference to(?: symbol)?|(?:undefined|external) symbol:?|definition of|__cdecl)$/;
/** GNU ld's words are broken in the middle. */
const BROKEN_WORDS = /: (?:undefined(?: reference)?|multiple(?: definition)?)$/;
const STARTS_WITH_SYMBOL = /^\s*(?:[`'‘"]|[\w:~]*\w(?:\(|$))/;
const LD64_HEADER = /^\s*(?:ld: )?Undefined symbols(?: for architecture \w+)?:/;
const SOLARIS_HEADER = /^\s*Undefined\s+first referenced/;
const SOLARIS_ROW = /^\s*\S+\s+\S+\.(?:o|a|so)\b/;
const LINKER =
  /^\s*(?:\S*[/\\])?((?:[\w.]+-)*?(?:ld(?:64)?(?:\.(?:lld|gold|bfd|mold))?|lld(?:-link)?|mold|nvlink|collect2))(?:-\d+)?(?:\.exe)? ?(?::| (?=error|fatal))\s*(.*)/;
const LINKER_ERROR = anyPattern(
  /^(?:fatal error|error|fatal|\d{4}-\d{3} (?:SEVERE )?ERROR) ?: ?(.+)/,
  /^(.*(?:[Cc]annot (?:find|open|move)|can't |not found|failed to|final link failed).*)/,
  /^(.*(?:error adding symbols|relocation |will not fit|overflowed|referenced by DSO).*)/,
  /^(.*(?:unrecognized |unknown option|file format not|out of range|malformed).*)/,
);
const OTHER_ERROR = anyPattern(
  /[Ee]rror\s+(LNK\d+\b.+)/,
  /((?:relocation truncated to fit|error adding symbols): .+)/,
  /^\s*(IEW\d{4}[ES] .+)|(defined in discarded section .+)/,
  /error: (.*relocation R_\w+ (?:out of range|cannot be used|against).*)/,
);
const TOOL_ERROR = /^\s*\S+[^\d\s)]: error: (.+)/;
const HARMLESS = /\b(?:warning|note|NOTE): /;
/** rustc quotes all that its linker printed as one note. */
const QUOTED_BY_RUSTC = /^\s*= note: /;
const SUMS_UP =
  /^(?:LNK1120|LNK1169|symbol\(s\) not found|symbol referencing errors|too many errors|final link failed: (?:bad value|nonrep))/i;
const DRIVER_ECHO =
  /error: ((?:linker|ld\.lld|\S*link\S*) command failed with exit code.*|ld returned \d+ exit status|linking with `.*` failed.*)/;

const DETAIL =
  /^\s*(?:$|>>>|&gt;|defined at )|^ {4,}\S|: [Ii]n function [`'‘]|first defined here|more undefined references/;
const IN_FUNCTION = /: [Ii]n function [`'‘]/;
const REFERENCES = [
  />>> (?:referenced by|defined at) \S+ \(([^()]+):(\d+)\)/,
  /(?:>>> referenced by|defined at) (\S+\.\w+):(\d+)/,
  /(?:^|\s)(\S+\.(?:c|cc|cpp|h)):(\d+): (?:error: )?(?:undefined|multiple)/,
  /(?<![\w+-])([\w+-]+\.(?:c|cc|cpp|cxx|f90))(?:\.o|\.obj|:\(|$)/,
];
const DECORATION =
  /^(?:__declspec\(dllimport\) |__imp_)| \(--no-allow-shlib-undefined\)$|@@?[A-Z]+_[\d.]+$/g;
const COMPILER_MADE = /^(?:vtable|typeinfo(?: name)?|VTT) for /;
const MAX_SYMBOLS = 50;

/** lld in all its flavours, GNU ld, gold, ld64, link.exe, and the linkers of AIX and Solaris. */
const linker: Parser = {
  cues: [
    "error:",
    "error :",
    "r LNK",
    "r\tLNK",
    "error add",
    "fatal",
    "ndefined sym",
    "ndefined ref",
    ": undefined",
    "first referenced",
    "referenced from",
    "unresolved ext",
    "ndefined hid",
    "undefined!",
    "multiple definition",
    ": multiple",
    "duplicate symbol",
    "relocation ",
    "ld: ",
    "ld.bfd",
    "ld.exe",
    " IEW",
    "discarded section",
  ],
  read(line, at, log) {
    const text = line.replace(QUOTED_BY_RUSTC, "");
    if (HARMLESS.test(text)) return null;
    const [, tool, said = ""] = LINKER.exec(text) ?? [];
    const link = { kind: "link-error", role: "cause", tool, ...oneLine(at) } as const;
    if (SOLARIS_HEADER.test(text)) {
      const symbol =
        log
          .text(at + 2)
          .trim()
          .split(/\s/, 1)[0] ?? "";
      const end = log.skip(SOLARIS_ROW, at + 3);
      return {
        ...link,
        lines: [at + 2],
        start: at,
        end,
        otherErrors: log.texts(at + 3, end),
        message: `undefined symbol: ${symbol}`,
        symbols: [symbol],
      };
    }
    const first = LD64_HEADER.test(text) ? at + 1 : at;
    const symbols =
      readSymbols(log, first, UNDEFINED, "undefined") ??
      readSymbols(log, first, DUPLICATE, "duplicate");
    if (symbols) return { ...link, ...symbols, lines: causeLines(at, first, symbols.lines[1]) };

    const echo = DRIVER_ECHO.exec(text)?.[1] ?? LD64_HEADER.exec(text)?.[0];
    if (echo) return { ...link, role: "echo", message: echo };
    // Whatever a linker says last, before the driver reports its failure, is why.
    const lastWords = DRIVER_ECHO.test(log.text(at + 1))
      ? said || TOOL_ERROR.exec(text)?.[1]
      : undefined;
    const known = firstGroup(OTHER_ERROR.exec(text) ?? LINKER_ERROR.exec(said));
    const message = known ?? lastWords;
    if (!message) return null;
    return {
      ...link,
      role: SUMS_UP.test(message) ? "echo" : known ? "cause" : "hint",
      end: log.skip(/^\s*>>>/, at + 1),
      message,
    };
  },
};

/** One link's complaints come in a run, and are one failure. */
function readSymbols(
  log: Log,
  at: number,
  forms: RegExp[],
  complaint: string,
): Pick<Finding, "lines" | "end" | "message" | "symbols" | "otherErrors" | "location"> | null {
  const printed = new Set<string>();
  // A mail or a commit message may break the line before the symbol.
  const isWrapped = (index: number) =>
    BROKEN_WORDS.test(log.text(index)) ||
    (BEFORE_SYMBOL.test(log.text(index)) && STARTS_WITH_SYMBOL.test(log.text(index + 1)));
  let end = at;
  for (; end < log.end; end++) {
    let text = log.text(end);
    if (isWrapped(end)) {
      end++;
      text += ` ${log.text(end).trim()}`;
    }
    const symbol = forms.map((form) => firstGroup(form.exec(text))).find(Boolean);
    if (!symbol && (end === at || !DETAIL.test(text))) break;
    if (symbol) printed.add(symbol);
  }
  const symbols = new Set([...printed].slice(0, MAX_SYMBOLS).map(symbolName));
  const [first] = symbols;
  if (first === undefined) return null;
  const nearby = [at, at + 1, at + 2, ...(IN_FUNCTION.test(log.text(at - 1)) ? [at - 1] : [])]
    .filter((index) => index < end)
    .map((index) => log.text(index));
  const reference = REFERENCES.flatMap((form) => nearby.map((text) => form.exec(text))).find(
    Boolean,
  );
  return {
    lines: causeLines(at, isWrapped(at) ? at + 1 : log.slice(at, end).find(/^\s*>>> /, at + 1, 1)),
    end,
    message: `${complaint} symbol: ${first}`,
    symbols: [...symbols],
    otherErrors: [...printed].slice(1),
    location: locationOf(reference?.[1], reference?.[2]),
  };
}

function symbolName(symbol: string): string {
  const bare = symbol.replace(DECORATION, "");
  return COMPILER_MADE.test(bare) ? bare : functionName(bare) || bare;
}

export const linkers: Toolchain = { parsers: [linker] };
