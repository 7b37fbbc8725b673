import { locationOf, oneLine } from "../../finding.js";
import type { Parser, Toolchain } from "../../toolchain.js";

const PROBLEM = /^\s+(\d+):\d+ +error +(\S.*)/;
const FILE = /^((?:[A-Za-z]:)?[^\s:]+\.\w+)$/;

/** The default format has a file's name, and under it a row for each problem. */
const problem: Parser = {
  cues: ["  error  "],
  read(text, at, log) {
    const [, line, message] = PROBLEM.exec(text) ?? [];
    if (!message) return null;
    const heading = log.findAbove(/^\S/, at, 200);
    const location = locationOf(log.captures(FILE, heading)[0], line);
    return {
      kind: "compile-error",
      role: "cause",
      ...oneLine(at),
      start: heading ?? at,
      message,
      location,
      tool: "eslint",
    };
  },
};

export const eslint: Toolchain = {
  parsers: [problem],
  echoes: /^\W*\d+ problems? \(|potentially fixable/,
};
