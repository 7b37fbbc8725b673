import { causeLines, locationOf, oneLine, type Parser } from "./parser.js";

const CLANG_HEADER =
  /error: '(?:[\w-]+-)?(\w+)' diagnostics ((?:seen but not expected|expected but not seen))/;
const CLANG_ENTRY =
  /^\s*(?:File (.+?) Line (\d+|\*)(?: \(directive at .*?\))?(?: '[\w-]+')?|Line (\d+)|\(frontend\)): (.*)/;
const CLANG_BODY = /^\s*(?:File .+? Line |Line \d|\(frontend\))|error: '[\w-]+' diagnostics /;
const NO_DIRECTIVES = /error: (no expected directives found.*)/;
const MLIR =
  /(\S+):(\d+):\d+: error: (unexpected (?:error|warning|note|remark): .*|expected \w+ ".*" was not produced)/;
const DIFF_HEADER =
  /^(?:--- |\*\*\* )\S*[/\\]Output[/\\]|^\+\+\+ \S*[/\\]Output[/\\]|^Files \S+ and \S+ differ$/;

/** Tests that compare diagnostics or files: clang's `-verify`, MLIR's `-verify-diagnostics`, `diff`. */
export const verify: Parser = {
  cues: [
    "diagnostics ",
    "no expected dir",
    "error: unexpected",
    "was not produced",
    "Output/",
    "Output\\",
    " differ",
  ],
  read(text, at, log) {
    const mismatch = { kind: "test-mismatch", role: "cause", ...oneLine(at) } as const;
    const header = CLANG_HEADER.exec(text);
    if (header) {
      const [entry, file, line, bareLine, diagnostic] = CLANG_ENTRY.exec(log.text(at + 1)) ?? [];
      const end = log.skip(CLANG_BODY, at + 1);
      return {
        ...mismatch,
        lines: causeLines(at, entry ? at + 1 : undefined, end > at + 2 ? at + 2 : undefined),
        end,
        message: `${header[1] ?? ""} ${header[2] ?? ""}${diagnostic ? `: ${diagnostic}` : ""}`,
        location: locationOf(file, line === "*" ? undefined : (line ?? bareLine)),
      };
    }
    const mlir = text.includes(": error: ") ? MLIR.exec(text) : null;
    if (mlir)
      return { ...mismatch, message: mlir[3] ?? text, location: locationOf(mlir[1], mlir[2]) };
    const message = NO_DIRECTIVES.exec(text)?.[1];
    if (message) return { ...mismatch, message };
    if (!DIFF_HEADER.test(text)) return null;
    const changed = log.find(/^[-+!](?![-+]{2} )/, at + 1, 12);
    return {
      ...mismatch,
      lines: causeLines(at, changed),
      message: `files differ: ${changed === undefined ? "" : log.text(changed)}`,
    };
  },
};
