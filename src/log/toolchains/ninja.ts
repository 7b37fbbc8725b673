import { oneLine } from "../finding.js";
import { PROGRESS } from "../text/chatter.js";
import type { Log } from "../text/log.js";
import { shellWord, type Opening, type Parser, type Toolchain } from "../toolchain.js";

const NINJA_ERROR =
  /^\s*(ninja): (?:error|fatal|build stopped(?!: (?:subcommand|cannot make|interrupted))): (.+)/;
const LIT_ERROR = /^\s*\S*(llvm-lit|lit)(?:\.py)?: .*?\b(?:fatal|error): (.+)/;
const FORMS = [NINJA_ERROR, LIT_ERROR];
const ECHO = /^rebuilding '.*': subcommand failed/;

/** Ninja or lit could not work out what to run. */
const buildGraph: Parser = {
  cues: ["ninja: ", "lit: ", "lit.py: "],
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

/** Bazel and some test frameworks also open a line with this word, and go on in prose. */
const FAILED = /^\s*FAILED: (?:\[code=-?\d+\] ?)?(?!\S*cmTC_|Build did NOT)(\S.*)/;
const END = /^\s*(?:ninja: build stopped|-- Testing: |@@@)/;
const ABSOLUTE = /^(?:\/|[A-Za-z]\$?:)/;
const RUNS_OTHERS = /(?:^|[/\\])check-[\w+-]+$|-stamps[/\\]|-stamp[/\\]|[/\\]stage2[\w-]*$/;

function openTarget(text: string, at: number, log: Log): Opening | null {
  const outputs = FAILED.exec(text)?.[1]?.split(" ");
  if (!outputs || log.line(at).origin !== "log") return null;
  // CMake names each output twice, the second time by its absolute path.
  const relative = outputs.filter((output) => !ABSOLUTE.test(output));
  const names = (relative.length > 0 ? relative : outputs).slice(0, 5);
  return {
    type: "target",
    names,
    isWrapper: names.some((name) => RUNS_OTHERS.test(name)),
    isEnd: (line) => PROGRESS.test(line) || END.test(line),
  };
}

export const ninja: Toolchain = {
  parsers: [buildGraph],
  sections: { cues: ["FAILED: "], open: openTarget },
  reproduce: ({ failedIn, section = failedIn, targets: [target] }) =>
    target && !target.startsWith("-") && FAILED.test(section?.log.text(section.log.start) ?? "")
      ? `ninja ${shellWord(target)}`
      : null,
};
