import { oneLine, type Parser } from "./parser.js";

const ERROR = /^\s*(?:(\S+): )?(?:fatal error|error|ERROR|Error|fatal|FATAL): +(\S.*)/;
const SHELL_ERROR =
  /^(?!.*(?:[Ww]arning|note): ).*: (?:command not found|Permission denied|No such file or directory|cannot execute binary file.*)$|^.* is not recognized as an internal or external command/;
const ECHO =
  /^(?:command failed with exit status|command reached timeout|'[\w.+-]+' failed$|Process completed with exit code|\w+ \(\w+\.\w+)/;

/** `tool: error: words`, the convention of LLVM's tools and of many others. */
export const plainError: Parser = {
  cues: [
    "rror: ",
    "ERROR: ",
    "fatal: ",
    "FATAL: ",
    "not found",
    " denied",
    "cannot execute",
    "No such file",
    "as an internal",
  ],
  read(text, at) {
    const [, tool, message = SHELL_ERROR.exec(text)?.[0]] = ERROR.exec(text) ?? [];
    if (!message || ECHO.test(message)) return null;
    return { kind: "runtime-error", role: "hint", ...oneLine(at), message, tool };
  },
};
