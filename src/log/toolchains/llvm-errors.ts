import { causeLines, locationOf, oneLine } from "../finding.js";
import { DUMP_ANNOTATION, isChatter } from "../text/chatter.js";
import type { Parser, Toolchain } from "../toolchain.js";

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
const verifier: Parser = {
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

const UNREACHABLE = /UNREACHABLE executed(?: at (.+):(\d+))?!?/;
const NOT_A_MESSAGE = /^\s*(?:$|--$|\.\.\.$|```|# |Command Output|Exit Code|FAILED: |\S*\/\S+ -)/;
const LLVM_ERROR = /(?:(?:LLVM ERROR|error in backend): ?|^\s*(?=Cannot select: ))(.*)/;
const FLANG_INTERNAL = /fatal internal error: (.*?)(?: at (\S+)\((\d+)\))?$/;
const COMPILER_INTERNAL =
  /(?:^|\s)(?:(\S+?):(\d+):(?:\d+:)? )?(internal compiler error: .*|(?<=C1001: ).*|(?<=: )internal error in .*)/;
const NOT_YET_IMPLEMENTED = /(?<!\S)(\S+\.cpp):(\d+): (not yet implemented: .*)/;
const REGISTERED_TWICE = /CommandLine Error: Option .* registered more than once/;
const UNCHECKED_ERROR =
  /^\s*(?:Program aborted due to an unhandled Error:|Expected<T> must be checked before|Failure value returned from cantFail)/;
/** It may cut into the line of pytest's progress. */
const PYTHON_FATAL =
  /^\s*(?:\S+\.py\S* )?[.FEsx]*(?:Fatal Python error|Windows fatal exception): (.*)/;
const SUMS_UP =
  /^(?:inconsistency in registered CommandLine|Found \d+ machine code errors|Broken (?:module|function) found|aborting)/;

/** A compiler or interpreter that gives up on purpose. */
const fatalError: Parser = {
  cues: [
    "UNREACHABLE",
    "LLVM ERROR",
    "error in backend",

    "internal ",
    "C1001",
    "not yet impl",
    "Program aborted",
    "Expected<T>",
    "cantFail",
    "Cannot select",
    "CommandLine Error",
    "Fatal Python",
    "Windows fatal",
  ],
  read(text, at, log) {
    const crash = { kind: "crash", role: "cause", ...oneLine(at) } as const;

    const unreachable = UNREACHABLE.exec(text);
    if (unreachable) {
      const location = locationOf(unreachable[1], unreachable[2]);
      const inline = text.slice(0, unreachable.index).trim();
      const above = DUMP_ANNOTATION.test(log.text(at - 1)) ? at - 2 : at - 1;
      const hasLineAbove =
        !inline && !NOT_A_MESSAGE.test(log.text(above)) && !isChatter(log, above);
      if (!hasLineAbove) return { ...crash, location, message: inline || "UNREACHABLE executed" };
      return { ...crash, location, lines: [above, at], message: log.text(above) };
    }

    const message = LLVM_ERROR.exec(text)?.[1];
    if (message !== undefined)
      return { ...crash, role: SUMS_UP.test(message) ? "stack" : "cause", message };

    const flang = FLANG_INTERNAL.exec(text);
    if (flang)
      return { ...crash, message: flang[1] ?? text, location: locationOf(flang[2], flang[3]) };

    const internal =
      COMPILER_INTERNAL.exec(text) ??
      (text.includes("error") ? NOT_YET_IMPLEMENTED.exec(text) : null);
    if (internal)
      return {
        ...crash,
        message: internal[3] ?? text,
        location: locationOf(internal[1], internal[2]),
      };

    const twice = REGISTERED_TWICE.exec(text)?.[0];
    if (twice)
      return { ...crash, lines: causeLines(at, log.find(LLVM_ERROR, at + 1, 1)), message: twice };

    if (UNCHECKED_ERROR.test(text)) {
      const reason = log.find(/\S/, at + 1, 2) ?? at;
      return {
        ...crash,
        lines: causeLines(at, reason),
        end: reason + 1,
        message: reason === at ? text : `${text} ${log.text(reason)}`,
      };
    }
    const python = PYTHON_FATAL.exec(text)?.[1];
    return python === undefined
      ? null
      : { ...crash, message: python.replace(/^code /, "exception "), tool: "python" };
  },
};

/** What LLVM, and other compilers and interpreters, print when they find that they cannot go on. */
export const llvmErrors: Toolchain = { parsers: [verifier, fatalError] };
