import { locationOf, oneLine, type Finding } from "../finding.js";
import type { Log } from "../text/log.js";
import {
  shellWord,
  totalsByLine,
  type Opening,
  type Parser,
  type Toolchain,
} from "../toolchain.js";

const ERROR = /^\s*(\S*meson(?:\.build|_options\.txt|\.options)):(\d+):\d+: ERROR: (.+)/;
const MISSING =
  /^(?:Dependency|Program|Unknown \w+|\S+ (?:\w+ )*(?:library|header)) ["']([^"']+)["']/;

const configureError: Parser = {
  cues: [": ERROR: "],
  read(text, at) {
    const [, file, line, message] = ERROR.exec(text) ?? [];
    if (!message) return null;
    return {
      kind: "configure-error",
      role: "cause",
      ...oneLine(at),
      message,
      location: locationOf(file, line),
      symbols: MISSING.exec(message)?.slice(1),
      tool: "meson",
    };
  },
};

const OLD_ERROR = /^Meson encountered an error in file (\S+), line (\d+), column \d+:$/;

const oldConfigureError: Parser = {
  cues: ["Meson encountered"],
  read(text, at, log) {
    const [, file, line] = OLD_ERROR.exec(text) ?? [];
    const message = log.text(at + 1);
    if (!file || !message) return null;
    const found = { ...oneLine(at + 1), message, location: locationOf(file, line), tool: "meson" };
    return { ...found, kind: "configure-error", role: "cause" };
  },
};

const RESULT =
  /^\s*\d+\/\d+ (.+?) +(OK|SKIP|EXPECTEDFAIL|FAIL|ERROR|TIMEOUT|UNEXPECTEDPASS) +[\d.]+ ?s\b(.*)/;
const FAILED = /^(?:FAIL|ERROR|TIMEOUT|UNEXPECTEDPASS)$/;
const SUMMARY = /^(?:Summary of Failures:|Ok: +\d)/;

function openTest(text: string, at: number, log: Log): Opening | null {
  const [, name, result = "", remark = ""] = RESULT.exec(text) ?? [];
  // The summary repeats these lines, and there no command follows.
  if (!name || !FAILED.test(result) || !log.text(at + 1).startsWith(">>> ")) return null;
  return {
    type: "test",
    names: [name],
    bodyStart: at + 2,
    outcome: outcomeOf(result, remark, at),
    isEnd: (line) => RESULT.test(line) || SUMMARY.test(line),
  };
}

function outcomeOf(result: string, remark: string, at: number): Finding | undefined {
  const symptom = { role: "symptom", ...oneLine(at) } as const;
  if (result === "TIMEOUT") return { ...symptom, kind: "timeout", message: "test timed out" };
  if (result === "UNEXPECTEDPASS")
    return { ...symptom, kind: "unexpected-pass", message: "unexpected pass" };
  const signal = /SIG[A-Z]+/.exec(remark)?.[0];
  return signal ? { ...symptom, kind: "crash", message: signal } : undefined;
}

/** A test in a suite is shown as `project:suite / name`. */
function rerun(name: string): string[] {
  return ["meson", "test", name.split(" / ").at(-1) ?? name];
}

export const meson: Toolchain = {
  parsers: [configureError, oldConfigureError],
  sections: { cues: [" FAIL ", " ERROR ", " TIMEOUT ", "UNEXPECTEDPASS"], open: openTest },
  totals: totalsByLine({
    cues: [" FAIL ", " ERROR ", " TIMEOUT ", "UNEXPECTEDPASS", "Fail:  ", "Timeout:  ", "Pass:  "],
    failed: /^(?:Fail|Timeout|Unexpected Pass): {4,}(\d+)$/,
    listed(text, at) {
      const [, name, result = "", remark = ""] = RESULT.exec(text) ?? [];
      if (!name || !FAILED.test(result)) return null;
      return { name, finding: outcomeOf(result, remark, at) ?? null, reproduce: rerun(name) };
    },
  }),
  echoes: /^Summary of Failures:|^Expected Fail: /,
  reproduce: ({ section, tests: [name] }) =>
    name && RESULT.test(section?.log.text(section.log.start) ?? "")
      ? rerun(name).map(shellWord).join(" ")
      : null,
};
