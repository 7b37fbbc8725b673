import { oneLine, type Parser } from "./parser.js";

const NINJA_ERROR =
  /^\s*(ninja): (?:error|fatal|build stopped(?!: (?:subcommand|cannot make|interrupted))): (.+)/;
const MAKE_ERROR = /^\s*g?(make)(?:\[\d+\])?: \*\*\* (No rule to make target .+)/;
const LIT_ERROR = /^\s*\S*(llvm-lit|lit)(?:\.py)?: .*?\b(?:fatal|error): (.+)/;
const BAZEL_ERROR = /^\s*ERROR: \S*BUILD(?:\.(bazel))?:\d+:\d+: (.+)/;
const AUTOCONF_ERROR = /^\s*(configure): error: (.+)/;
const FORMS = [NINJA_ERROR, MAKE_ERROR, LIT_ERROR, BAZEL_ERROR, AUTOCONF_ERROR];
const ECHO = /^rebuilding '.*': subcommand failed|failed: \((?:Exit|Segm|Abort)/;

/** A build system or lit could not work out what to run. */
export const buildGraph: Parser = {
  cues: [
    "ninja: ",
    "No rule to make",
    "lit: ",
    "lit.py: ",
    "BUILD:",
    "BUILD.bazel",
    "configure: error",
  ],
  read(text, at) {
    const [, tool, message] = FORMS.map((form) => form.exec(text)).find(Boolean) ?? [];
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
