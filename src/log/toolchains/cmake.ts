import { causeLines, locationOf, oneLine } from "../finding.js";
import { anyPattern } from "../text/patterns.js";
import type { Parser, Toolchain } from "../toolchain.js";
import { workerTrouble } from "./machine.js";

const HEADER = /CMake Error(?: \(dev\))?(?: at (.+?):(\d+)(?: \(\w+\))?| in (.+?))?:(?: (.+)|$)/;
const BODY = /^(?:\s|$)|^Call Stack \(most recent/;
const CALL_STACK = /^\s*Call Stack \(most recent/;
const ECHO = /Configuring incomplete, errors occurred|CMake Generate step failed/;
/** CMake's own sentences, for when an excerpt lacks their header. Status lines start with `--`. */
const HEADLESS = anyPattern(
  /^ *(?:Could NOT find \S+|Could not find a package configuration|Unknown CMake command)/,
  /^ *(?:Cannot find source file:|No SOURCES given to target|Target ".*" links to)/,
  /^ *(?:The dependency target ".*" of target|[A-Z]\w+ value for (?:CMAKE|LLVM)_)/,
);
const SUB_BUILD_FAILED =
  /^(?:Failed to (?:clone|checkout|update)|(?:Build|CMake) step for \S+ failed|Command failed: |Each download failed|.* failed with (?:error|exit))/;

const configureError: Parser = {
  cues: [
    "CMake Error",
    "Configuring incomplete",
    "CMake Generate",
    "Could NOT",
    "package config",
    "source file:",
    "No SOURCES",
    "CMake command",
    "dependency target",
    " links to",
    " value for ",
  ],
  read(text, at, log) {
    const configure = { kind: "configure-error", tool: "cmake" } as const;
    if (ECHO.test(text))
      return { ...configure, role: "echo", ...oneLine(at), message: text.trim() };
    const [header, file, line, listFile, inline] = HEADER.exec(text) ?? [];
    if (!header)
      return HEADLESS.test(text)
        ? { ...configure, role: "hint", ...oneLine(at), message: text }
        : null;

    const end = inline ? at + 1 : log.slice(at, at + 80).skip(BODY, at + 1);
    const bodyEnd = log.find(CALL_STACK, at, end - at) ?? Math.max(end, inline ? 0 : at + 2);
    const body = log
      .texts(at + 1, bodyEnd)
      .map((words, offset) => ({ words, index: at + 1 + offset }))
      .filter(({ words }) => words !== "");
    const fault = body
      .map(({ words, index }) => workerTrouble.read(words, index, log))
      .find((found) => found?.workerFault);
    if (fault) return { ...fault, start: at, end };
    // CMake indents what it quotes deeper than its own sentences. One word is a name, not output.
    const sentences = body.filter(
      ({ words }) => indentOf(words) <= indentOf(body[0]?.words ?? "") || /^\s*\S+$/.test(words),
    );
    const message =
      inline ??
      (body
        .slice(0, 4)
        .map(({ words }) => words.trim())
        .join(" ") ||
        "CMake Error");
    return {
      ...configure,
      role: SUB_BUILD_FAILED.test(message) ? "echo" : "cause",
      lines: causeLines(at, ...[...sentences, ...body].map(({ index }) => index)),
      end,
      message,
      location: locationOf(file ?? listFile, line),
    };
  },
};

function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

export const cmake: Toolchain = { parsers: [configureError] };
