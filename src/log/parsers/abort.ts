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
);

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
  ],
  read(text, at, log) {
    const crash = { kind: "crash", role: "cause", ...oneLine(at) } as const;
    if (PURE_VIRTUAL.test(text)) return { ...crash, message: "pure virtual function called" };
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
