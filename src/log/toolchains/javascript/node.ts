import { locationOf } from "../../finding.js";
import type { Parser, Toolchain } from "../../toolchain.js";
import { failedWithError } from "./errors.js";

const PLACE = /^\s*(?:file:\/\/)?(\S+):(\d+)$/;
const CARET = /^\s*\^+$/;
const ERROR = /^\s*\w*Error\b.*: \S/;
const FRAME = /^\s+at \S/;
const VERSION = /^\s*Node\.js v\d/;
const LONGEST_MESSAGE = 30;
const MOST_PROPERTIES = 30;

/** Above an error that nothing caught, Node.js quotes the line that threw it. */
const uncaughtError: Parser = {
  cues: ["Error"],
  read(text, at, log) {
    if (!ERROR.test(text) || !CARET.test(log.text(at - 2))) return null;
    const [file, line] = log.captures(PLACE, at - 4);
    const firstFrame = file && log.find(FRAME, at + 1, LONGEST_MESSAGE);
    if (!file || typeof firstFrame !== "number") return null;
    const stackEnd = log.skip(FRAME, firstFrame);
    const end = (log.find(VERSION, stackEnd, MOST_PROPERTIES) ?? stackEnd - 1) + 1;
    const finding = failedWithError(log, at, { tests: [], start: at - 4, end });
    // A syntax error has no frame in its own file.
    const isOwn = !/^node:|node_modules/.test(file);
    return finding && { ...finding, location: isOwn ? locationOf(file, line) : finding.location };
  },
};

/** A script that Node.js runs outside any test runner. */
export const node: Toolchain = { parsers: [uncaughtError] };
