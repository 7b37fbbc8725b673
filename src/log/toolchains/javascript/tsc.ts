import { locationOf, oneLine } from "../../finding.js";
import { anyPattern, firstGroup } from "../../text/patterns.js";
import type { Parser, Toolchain } from "../../toolchain.js";

const DIAGNOSTIC = /(?:^|\s)(?:(\S+?)(?:\((\d+),\d+\):|:(\d+):\d+ -) )?error (TS\d+): (.+)/;
const MISSING_NAME = anyPattern(
  /^(?:Property|Cannot find (?:name|module|namespace)) '([^']+)'/,
  /has no exported member(?: named)? '(\w+)'/,
);
/** These codes are about options and project files. */
const OF_CONFIGURATION = /^TS(?:5\d{3}|6053|18003)$/;

const diagnostic: Parser = {
  cues: ["error TS"],
  read(text, at, log) {
    const [, file, plainLine, prettyLine, code = "", message] = DIAGNOSTIC.exec(text) ?? [];
    if (!message) return null;
    const name = firstGroup(MISSING_NAME.exec(message));
    return {
      kind: OF_CONFIGURATION.test(code) ? "configure-error" : "compile-error",
      role: "cause",
      ...oneLine(at),
      contextEnd: log.slice(at, at + 20).skip(/^ |^$|^\d+ /, at + 1),
      message,
      location: locationOf(file, plainLine ?? prettyLine),
      symbols: name ? [name] : [],
      tool: "tsc",
    };
  },
};

/** TypeScript's compiler. */
export const tsc: Toolchain = {
  parsers: [diagnostic],
  echoes: /^\s*(?:Found \d+ errors?\b|Errors {2}Files$)/,
};
