import { causeLines, locationOf, oneLine } from "../finding.js";
import type { Parser, Toolchain } from "../toolchain.js";

const HEADER =
  /^\s*(?:Warning, treated as error|(?:Extension|Configuration|Theme|Sphinx|Application) error(?: \(.*\))?):$/;
const PLACE =
  /^\s*(?:[a-z ]+\.\.\. |sphinx\.errors\.\w+: )?((?:[A-Za-z]:)?[^\s:]+\.(?:rst|md|txt|inc))(?::(\d*))?: ?(?:(WARNING|ERROR|CRITICAL|SEVERE): )?(.+)/;
const WARNINGS_ARE_FATAL =
  /warnings treated as errors|build finished with problems|FAILED: \S*docs/;
const TRACEBACK = /^\s*Traceback \(/;
const REACH = 60;

const docsError: Parser = {
  cues: [
    "treated as error",
    " error:",
    " error (",
    ": WARNING: ",
    ": ERROR: ",
    ": CRITICAL: ",
    ": SEVERE: ",
    ".rst:",
    "[myst.",
  ],
  read(text, at, log) {
    const docs = { kind: "configure-error", tool: "sphinx-build" } as const;
    const isHeader = HEADER.test(text);
    const complaint = isHeader ? log.text(at + 1) : text;
    const [, file, line, level, message = complaint] = PLACE.exec(complaint) ?? [];
    const location = locationOf(file, line);
    if (isHeader)
      return {
        ...docs,
        role: log.find(TRACEBACK, at, 6) === undefined ? "cause" : "echo",
        lines: causeLines(at, at + 1),
        end: at + 2,
        message,
        location,
      };
    // Only as an error does a warning lose its level.
    if (!level && line && (file?.endsWith(".rst") || message.includes("[myst.")))
      return { ...docs, role: "hint", ...oneLine(at), message, location };
    // Without -W, Sphinx prints the same lines and succeeds.
    if (!level || log.find(/^build succeeded/, at, REACH) !== undefined) return null;
    const isFatal =
      level !== "WARNING" || log.find(WARNINGS_ARE_FATAL, at - REACH, 2 * REACH) !== undefined;
    return isFatal ? { ...docs, role: "cause", ...oneLine(at), message, location } : null;
  },
};

export const sphinx: Toolchain = { parsers: [docsError] };
