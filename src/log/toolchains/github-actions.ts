import { guessKind } from "../fallback/guess-cause.js";
import { oneLine } from "../finding.js";
import type { Parser, Toolchain } from "../toolchain.js";

const MARK = "##[error]";
/** What wrappers and the runner say of any failure under them. */
const ECHO = /exit(?:ed with)? code|task was canceled|custom container implementation failed/i;

/** An action's own word on why it failed. Any script can print one, so it is only a guess. */
const annotation: Parser = {
  cues: [MARK],
  read(text, at, log) {
    if (!log.raw(at).startsWith(MARK) || ECHO.test(text)) return null;
    return { kind: guessKind(text), role: "hint", ...oneLine(at), message: text, isGuess: true };
  },
};

export const githubActions: Toolchain = { parsers: [annotation] };
