import { causeLines, oneLine, type Parser } from "./parser.js";

const BAD_MACHINE_CODE = /\*\*\* (Bad machine code: .*?)(?: \*\*\*|$)/;
const DETAIL = /^\s*(?:$|- [\w. ]+:|\*\*\* Bad machine code)/;
const INSTRUCTION = /^\s*- instruction:/;
const BROKEN_IR =
  /(?:LLVM ERROR|error in backend): Broken (?:module|function) found|input module is broken/;
const DOMINANCE = /^Instruction does not dominate all uses!/;
const STALE_ANALYSIS = /^\w+ is different than a freshly computed one!/;
const COMPLAINT = /^[A-Za-z!#].* .*/;
const PRINTED_IR = /^(?:\s|$|ptr |label |i\d+ |!\d|in function )/;

/** LLVM's checks of machine code and IR, whose complaint comes before the fatal error. */
export const verifier: Parser = {
  cues: [
    "Bad machine code",
    "Broken module",
    "Broken function",
    "module is broken",
    "does not dominate",
    "freshly computed",
  ],
  read(text, at, log) {
    const crash = { kind: "crash", role: "cause" } as const;
    const message = BAD_MACHINE_CODE.exec(text)?.[1];
    if (message) {
      const end = log.skip(DETAIL, at + 1);
      return {
        ...crash,
        lines: causeLines(at, log.find(INSTRUCTION, at, Math.min(5, end - at))),
        end,
        message,
      };
    }
    if (DOMINANCE.test(text)) {
      const next = log.skip(/^\s|^Instruction does not/, at + 1);
      const fatal = log.find(BROKEN_IR, next, 3);
      return {
        ...crash,
        lines: causeLines(at, fatal),
        end: fatal === undefined ? next : fatal + 1,
        message: text,
      };
    }
    if (STALE_ANALYSIS.test(text)) return { ...crash, ...oneLine(at), message: text };
    if (!BROKEN_IR.test(text)) return null;
    let above = at - 1;
    while (above > at - 8 && PRINTED_IR.test(log.text(above))) above--;
    if (above === at - 1 || !COMPLAINT.test(log.text(above))) return null;
    return { ...crash, lines: [above, at], end: at + 1, message: log.text(above) };
  },
};
