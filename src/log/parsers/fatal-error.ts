import { DUMP_ANNOTATION, isChatter } from "../text/chatter.js";
import { causeLines, locationOf, oneLine, type Parser } from "./parser.js";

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
const PYTHON_FATAL = /^\s*(?:Fatal Python error|Windows fatal exception): (.*)/;
const SUMS_UP =
  /^(?:inconsistency in registered CommandLine|Found \d+ machine code errors|Broken (?:module|function) found|aborting)/;

/** A compiler or interpreter that gives up on purpose. */
export const fatalError: Parser = {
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
