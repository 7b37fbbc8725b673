import { anyPattern } from "../text/any-pattern.js";
import { causeLines, oneLine, type Parser } from "./parser.js";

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
export const abort: Parser = {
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
