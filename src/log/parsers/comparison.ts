import { causeLines, oneLine, type Parser } from "./parser.js";

const DIFF_HEADER = /^(?:---|\*\*\*|\+\+\+) (?:\S*[/\\](?:Output|test|Inputs)[/\\]|-$)/;
const FIRST_HEADER = /^(?:---|\*\*\*) \S/;
const SECOND_HEADER = /^(?:---|\+\+\+) \S/;
/** Only lit's tests write here, so a diff of such a file is no patch that someone pasted. */
const TEST_OUTPUT = /^(?:---|\*\*\*|\+\+\+) \S*[/\\]Output[/\\]/;
const CHANGED_LINE = /^[-+!](?![-+]{2} |-{4})/;
const ONE_LINE_FORMS = {
  diff: /^(?:Binary files|Files) \S+ and \S+ differ$|^\S+ \S+ differ: (?:byte|char) \d+/,
  count: /^Expected \d+ lines, got \d+\./,
  fpcmp:
    /fpcmp\S*: (?:Comparison failed|FP Comparison failed|files differ).*|^Compared: \S+ and \S+/,
  abiList: /^(?:Symbol added|SYMBOL (?:REMOVED|CHANGED)): .*/,
  doctest: /^Failed example:$/,
  flang: /^(?:actual|expect) at \d+: .*/,
};
const UNEXPECTED_SUCCESS = /^\s*(?:UNEXPECTED SUCCESS:|XPASS: LLDB \(.*\) ::) (\w+)/;
const ONLY_SUCCESSES = /^\s*FAILED \((?:(?:skipped|expected failures)=\d+, )*unexpected successes=/;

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
    "Symbol added",
    "SYMBOL ",
    "Failed example",
    "unexpected successes",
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
    if (ONLY_SUCCESSES.test(text))
      return {
        kind: "unexpected-pass",
        role: "echo",
        ...oneLine(at),
        message: "unexpectedly passed",
      };
    const mismatch = { kind: "test-mismatch", role: "cause", ...oneLine(at) } as const;
    for (const form of Object.values(ONE_LINE_FORMS)) {
      const message = form.exec(text)?.[0];
      if (message) return { ...mismatch, message };
    }
    const isHeader =
      DIFF_HEADER.test(text) || (FIRST_HEADER.test(text) && SECOND_HEADER.test(log.text(at + 1)));
    const isOfTest = log.line(at).origin === "output" || log.find(TEST_OUTPUT, at, 2) !== undefined;
    if (!isHeader || !isOfTest) return null;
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
