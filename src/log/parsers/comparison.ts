import { causeLines, oneLine, type Parser } from "./parser.js";

const DIFF_HEADER = /^(?:---|\*\*\*|\+\+\+) (?:\S*[/\\](?:Output|test|Inputs)[/\\]|-$)/;
const CHANGED_LINE = /^[-+!](?![-+]{2} |-{4})/;
const ONE_LINE_FORMS = {
  diff: /^(?:Binary files|Files) \S+ and \S+ differ$|^\S+ \S+ differ: (?:byte|char) \d+/,
  count: /^Expected \d+ lines, got \d+\./,
  fpcmp:
    /fpcmp\S*: (?:Comparison failed|FP Comparison failed|files differ).*|^Compared: \S+ and \S+/,
  flang: /^(?:actual|expect) at \d+: .*/,
};
const UNEXPECTED_SUCCESS = /^\s*(?:UNEXPECTED SUCCESS:|XPASS: LLDB \(.*\) ::) (\w+)/;

/** The small tools with which tests compare output, and unittest's own unexpected pass. */
export const comparison: Parser = {
  cues: [
    "--- ",
    "*** ",
    "+++ ",
    " differ",
    " lines, got",
    "fpcmp",
    "Compared: ",
    "actual at",
    "expect at",
    "UNEXPECTED SUC",
    "XPASS: LLDB",
  ],
  read(text, at, log) {
    const test = UNEXPECTED_SUCCESS.exec(text)?.[1];
    if (test)
      return {
        kind: "unexpected-pass",
        role: "cause",
        ...oneLine(at),
        message: "unexpectedly passed",
        tests: [test],
      };
    const mismatch = { kind: "test-mismatch", role: "cause", ...oneLine(at) } as const;
    for (const form of Object.values(ONE_LINE_FORMS)) {
      const message = form.exec(text)?.[0];
      if (message) return { ...mismatch, message };
    }
    // A diff that lit did not capture may be a patch that someone pasted.
    if (!DIFF_HEADER.test(text) || log.line(at).origin !== "output") return null;
    const changed = log.find(CHANGED_LINE, at + 1, 12);
    if (changed === undefined) return null;
    return {
      ...mismatch,
      lines: causeLines(at, changed),
      end: changed + 1,
      message: `files differ: ${log.text(changed)}`,
    };
  },
};
