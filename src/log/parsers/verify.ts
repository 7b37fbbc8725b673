import { causeLines, locationOf, oneLine, type Parser } from "./parser.js";

const CLANG_HEADER =
  /'(?:[\w-]+-)?(\w+)' (?:diagnostics|severity) (seen but not expected|expected but not seen)/;
const CLANG_ENTRY =
  /^\s*(?:File (.+?) Line (\d+|\*)(?: \(directive at .*?\))?(?: '[\w-]+')?|Line (\d+)|\(frontend\)): (.*)/;
const CLANG_BODY =
  /^\s*(?:File .+? Line |Line \d|\(frontend\))|(?:seen but not expected|expected but not seen):/;
const NO_DIRECTIVES = /error: (no expected directives found.*)/;
const MLIR =
  /(\S+):(\d+):\d+: error: (unexpected (?:error|warning|note|remark): .*|expected \w+ ".*" was not produced)/;

/** Tests of diagnostics: clang's `-verify` and MLIR's `-verify-diagnostics`. */
export const verify: Parser = {
  cues: [" but not ", " Line ", "no expected dir", "error: unexpected", "was not produced"],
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
    const [, file, line, , diagnostic] = CLANG_ENTRY.exec(text) ?? [];
    if (file && diagnostic) {
      return {
        ...mismatch,
        end: log.skip(CLANG_BODY, at + 1),
        message: diagnostic,
        location: locationOf(file, line),
      };
    }
    const mlir = text.includes(": error: ") ? MLIR.exec(text) : null;
    if (mlir)
      return { ...mismatch, message: mlir[3] ?? text, location: locationOf(mlir[1], mlir[2]) };
    const message = NO_DIRECTIVES.exec(text)?.[1];
    return message ? { ...mismatch, message } : null;
  },
};
