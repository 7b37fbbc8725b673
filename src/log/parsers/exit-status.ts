import { anyPattern } from "../text/any-pattern.js";
import { oneLine, type Parser } from "./parser.js";

const WRAPPER_FAILED = anyPattern(
  /^\s*(?:ninja: build stopped: (?!interrupted)|g?make(?:\[\d+\])?: \*\*\* .*Error \d+$)/,
  /^\s*(?:program finished with exit code (?!0)|@@@STEP_(?:FAILURE|EXCEPTION)@@@)/,
  /^\s*(?:(?:# )?error: command failed with exit status|Exit Code: (?!0))/,
  /^\s*[1-9]\d* (?:warnings? and \d+ )?errors? generated/,
  /: error MSB\d+: .* exited with code/,
);

/** Lines that prove that something failed, and say nothing more. */
export const exitStatus: Parser = {
  cues: [
    "build stopped",
    ": *** ",
    "exit code",
    "error MSB",
    "exit status",
    "Exit Code",
    " generated",
    "@@@STEP_",
  ],
  read(text, at) {
    if (!WRAPPER_FAILED.test(text)) return null;
    return { kind: "unknown", role: "echo", ...oneLine(at), message: text.trim() };
  },
};
