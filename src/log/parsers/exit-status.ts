import { oneLine, type Parser } from "./parser.js";

const WRAPPER_FAILED =
  /^\s*(?:ninja: build stopped: (?!interrupted)|g?make(?:\[\d+\])?: \*\*\* .*Error \d+$|program finished with exit code (?!0)|(?:# )?error: command failed with exit status|Exit Code: (?!0)|\d+ (?:warnings? and \d+ )?errors? generated|@@@STEP_(?:FAILURE|EXCEPTION)@@@)/;

/** Lines that prove that something failed, and say nothing more. */
export const exitStatus: Parser = {
  cues: [
    "build stopped",
    ": *** ",
    "exit code",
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
