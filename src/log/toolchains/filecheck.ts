import { causeLines, locationOf, oneLine } from "../finding.js";
import { OTHER_JOB } from "../text/chatter.js";
import { anyPattern } from "../text/patterns.js";
import type { Parser, Toolchain } from "../toolchain.js";

const WORDING = anyPattern(
  /(?:[\w-]+(?:\{LITERAL\})?: )?(?:(?:expected )?string not found|excluded string found in input)/,
  /[\w-]+: is (?:not )?on the (?:same line as|line after) (?:the )?previous match/,
  /undefined variable: \w+|found '[\w-]+' without previous|found empty check string/,
);
const COMPLAINT = new RegExp(
  String.raw`(?:^|(?<place>:\d+:\d+: )|\s)error: (?<message>(?:${WORDING.source}).*)`,
);
const PLACE = /(?:^|\s)(?!line:)(\S+):(\d+):\d+: $/;
const NO_CHECKS = /error: (no check strings found with prefix.*)/;
const EMPTY_INPUT = /FileCheck(?:\.exe)? error: '.*' is empty/i;
const DUMP_MARK =
  /^\s*(?:check|next|same|not|dag|label|empty|count):\S+ .*error: (no match (?:found|expected)|match on wrong line)/;
const NEAREST = /note: (?:possible intended match here|found here|'next' match was here)/;
const EXPLANATION_END = anyPattern(
  /^\s*(?:Input file: |Input was:|# `---|--$)|: error: /,
  OTHER_JOB,
);
const DIRECTIVE = /^\s*--?implicit-check-not=|^.{0,200}?[A-Za-z\d](?:\{LITERAL\})?:\s*/;
const CARET = /^\s*\^/;

/** The directive that failed, the text that it expected, and the nearest match in the input. */
const failedCheck: Parser = {
  cues: ["error: "],
  read(text, at, log) {
    const mismatch = { kind: "test-mismatch", tool: "FileCheck", ...oneLine(at) } as const;
    if (EMPTY_INPUT.test(text))
      return { ...mismatch, role: "echo", message: "FileCheck's input is empty" };
    const mark = DUMP_MARK.exec(text)?.[1];
    if (mark) return { ...mismatch, role: "echo", message: mark };
    const noChecks = NO_CHECKS.exec(text)?.[1];
    if (noChecks) return { ...mismatch, role: "cause", message: noChecks };

    const match = COMPLAINT.exec(text);
    if (!match) return null;
    const { place = "", message = "" } = match.groups ?? {};
    const [, file, line] = PLACE.exec(text.slice(0, match.index) + place) ?? [];
    const check = log.text(at + 1);
    const showsCheck =
      CARET.test(log.text(at + 2)) || (DIRECTIVE.test(check) && !EXPLANATION_END.test(check));
    const end = log.find(EXPLANATION_END, at + 1, 40) ?? at + (showsCheck ? 2 : 1);
    const nearest = log.slice(at, end).find(NEAREST, at, 40);
    const hasNearestText = nearest !== undefined && log.text(nearest + 1) !== "";
    return {
      ...mismatch,
      role: "cause",
      lines: causeLines(
        at,
        showsCheck ? at + 1 : undefined,
        hasNearestText ? nearest + 1 : undefined,
      ),
      // The input that it shows next may hold the real error.
      end: at + (showsCheck ? 2 : 1),
      contextEnd: end,
      message: showsCheck ? `${message}: ${check.replace(DIRECTIVE, "")}` : message,
      location: locationOf(file, line),
    };
  },
};

const CLANG_HEADER =
  /'(?:[\w-]+-)?(\w+)' (?:diagnostics|severity) (seen but not expected|expected but not seen)/;
const CLANG_ENTRY =
  /^\s*(?:File (.+?) Line (\d+|\*)(?: \(directive at .*?\))?(?: '[\w-]+')?|Line (\d+)|\(frontend\)): (.*)/;
const CLANG_BODY =
  /^\s*(?:File .+? Line |Line \d|\(frontend\))|(?:seen but not expected|expected but not seen):/;
const NO_DIRECTIVES = /error: (no expected directives found.*)/;
const MLIR =
  /(\S+):(\d+):\d+: error: (unexpected (?:error|warning|note|remark): .*|expected \w+ ".*" was not produced)/;

/** Tests of diagnostics: clang's `-verify` and MLIR's `-verify-diagnostics`. */
const verify: Parser = {
  cues: [" but not ", " Line ", "no expected dir", "error: unexpected", "was not produced"],
  read(text, at, log) {
    const mismatch = { kind: "test-mismatch", role: "cause", ...oneLine(at) } as const;
    const header = CLANG_HEADER.exec(text);
    if (header) {
      const [entry, file, line, bareLine, diagnostic] = CLANG_ENTRY.exec(log.text(at + 1)) ?? [];
      const end = log.skip(CLANG_BODY, at + 1);
      return {
        ...mismatch,
        lines: causeLines(at, entry ? at + 1 : undefined, end > at + 2 ? at + 2 : undefined),
        end,
        message: `${header[1] ?? ""} ${header[2] ?? ""}${diagnostic ? `: ${diagnostic}` : ""}`,
        location: locationOf(file, line === "*" ? undefined : (line ?? bareLine)),
        otherErrors: log.texts(at + 2, end),
      };
    }
    const [, file, line, , diagnostic] = CLANG_ENTRY.exec(text) ?? [];
    if (file && diagnostic) {
      const end = log.skip(CLANG_BODY, at + 1);
      const [location, otherErrors] = [locationOf(file, line), log.texts(at + 1, end)];
      return { ...mismatch, end, message: diagnostic, location, otherErrors };
    }
    const mlir = text.includes(": error: ") ? MLIR.exec(text) : null;
    if (mlir)
      return { ...mismatch, message: mlir[3] ?? text, location: locationOf(mlir[1], mlir[2]) };
    const message = NO_DIRECTIVES.exec(text)?.[1];
    return message ? { ...mismatch, message } : null;
  },
};

const DIFF_HEADER = /^(?:---|\*\*\*|\+\+\+) (?:\S*[/\\](?:Output|test|Inputs)[/\\]|-$)/;
const FIRST_HEADER = /^(?:---|\*\*\*) \S/;
const SECOND_HEADER = /^(?:---|\+\+\+) \S/;
/** Only lit's tests write here, so a diff of such a file is no patch that someone pasted. */
const TEST_OUTPUT = /^(?:---|\*\*\*|\+\+\+) \S*[/\\]Output[/\\]/;
const CHANGED_LINE = /^[-+!](?![-+]{2} |-{4})/;
/** Any line of one file's hunks. The next file begins with a header. */
const DIFF_LINE = /^(?!(?:---|\*\*\*|\+\+\+) (?![\d,]+ [-*]{4}$))(?:[-+!@* ]|$)/;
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
const comparison: Parser = {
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
      otherErrors: log
        .texts(changed + 1, log.skip(DIFF_LINE, changed))
        .filter((line) => CHANGED_LINE.test(line)),
    };
  },
};

/** The tools with which LLVM's tests check their output. */
export const fileCheck: Toolchain = { parsers: [failedCheck, verify, comparison] };
