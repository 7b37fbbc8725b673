import { oneLine, type Parser } from "./parser.js";

const NINJA_ERROR = /^\s*(ninja): (?:error|fatal): (.+)/;
const MAKE_ERROR = /^\s*g?(make)(?:\[\d+\])?: \*\*\* (No rule to make target .+)/;
const LIT_ERROR = /^\s*\S*(llvm-lit|lit)(?:\.py)?: .*?\b(?:fatal|error): (.+)/;
const ECHO = /^rebuilding '.*': subcommand failed/;

/** ninja, make or lit could not work out what to run. */
export const buildGraph: Parser = {
  cues: ["ninja: ", "No rule to make", "lit: ", "lit.py: "],
  read(text, at) {
    const [, tool, message] =
      NINJA_ERROR.exec(text) ?? MAKE_ERROR.exec(text) ?? LIT_ERROR.exec(text) ?? [];
    if (!message) return null;
    const hasTraceback = message.includes("Traceback");
    return {
      kind: "configure-error",
      role: ECHO.test(message) ? "echo" : "cause",
      ...oneLine(at),
      contextEnd: at + (hasTraceback ? 20 : 1),
      message,
      tool,
    };
  },
};
