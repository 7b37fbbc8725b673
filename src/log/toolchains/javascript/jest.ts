import { reportEnd } from "../../failed-test.js";
import { locationOf } from "../../finding.js";
import type { Log } from "../../text/log.js";
import { anyPattern } from "../../text/patterns.js";
import { totalsByLine, type Opening, type Parser, type Toolchain } from "../../toolchain.js";
import { failedWithError, titlePattern } from "./errors.js";

const SUITE = /^\s*(FAIL|PASS) +(?:\S+ +)?(\S+\.[cm]?[jt]sx?)(?: \(.*\))?$/;
const HEADING =
  /^\s*● (?!Console$|(?:Validation|Deprecation) Warning|Cannot log after|process\.exit)(\S.*)/;
const NEXT_REPORT = anyPattern(
  SUITE,
  /^\s*● |^\s*(?:Test Suites: |Summary of all failing|Snapshot Summary|```)|^ ?[^\s|>\d]/,
);
const WHOLE_FILE = "Test suite failed to run";
const ADVICE = /Jest encountered an unexpected token/;
const SYNTAX_ERROR = /^\s*SyntaxError: (?:(\S+): .* \((\d+):\d+\)$)?/;
/** Only this line, above the error, tells one package that Jest cannot parse from another. */
const PACKAGE = /^\s*\S*node_modules[/\\]((?:@[\w.-]+[/\\])?[\w.-]+)\S*:\d+$/;
const LOOK_BACK = 5000;

const report: Parser = {
  cues: ["● "],
  read(text, start, log) {
    const title = HEADING.exec(text)?.[1];
    // systemd marks its units in the same way.
    if (!title || /^\S+\.service\b/.test(title)) return null;
    const whole = log.whole();
    const [, testFile] = whole.captures(SUITE, whole.findAbove(SUITE, start, LOOK_BACK));
    const isWholeFile = title === WHOLE_FILE;
    const first = log.skip(/^$/, start + 1);
    const end = reportEnd(log, first + 1, NEXT_REPORT);
    // A page of advice comes before a syntax error.
    const syntaxError = ADVICE.test(log.text(first))
      ? log.find(SYNTAX_ERROR, first, end - first)
      : undefined;
    const [file, line] = log.captures(SYNTAX_ERROR, syntaxError);
    const bodyStart = syntaxError ?? first;
    const [unparsed] = log.captures(PACKAGE, log.find(PACKAGE, first, bodyStart - first));
    const filter = isWholeFile ? [] : ["-t", titlePattern(title.split(" › "))];
    return failedWithError(log, bodyStart, {
      tests: isWholeFile ? [testFile ?? []].flat() : [title],
      start,
      end,
      ...(file && { location: locationOf(file, line) }),
      testFile,
      otherErrors: unparsed ? [unparsed] : undefined,
      reproduce: ["npx", "jest", ...(testFile ? [testFile] : []), ...filter],
      ...(isWholeFile &&
        !/SyntaxError|error TS|unexpected token/.test(log.text(bodyStart)) && {
          kind: "runtime-error",
        }),
    });
  },
};

const CONSOLE = /^( +)console\.(?:log|info|warn|error|debug)(?: \S+:\d+)?$/;

/** Jest repeats what tests wrote to the console, whether or not they passed. */
function openConsole(text: string, _: number, log: Log): Opening | null {
  const indent = CONSOLE.exec(text)?.[1];
  if (!indent) return null;
  const isEnd = (line: string, at: number) =>
    line !== "" && !log.text(at).startsWith(`${indent}  `);
  return { type: "passed", names: [], isEnd };
}

const CROSSED = /^\s+✕ (.+?)(?: \(\d+ ?m?s\))?$/;

export const jest: Toolchain = {
  parsers: [report],
  sections: { cues: [" console."], open: openConsole },
  totals: totalsByLine({
    cues: ["FAIL ", "✕ ", "Tests: "],
    failed: /^\s*Tests: +(\d+) failed, .*total$/,
    listed(text) {
      const [, result, testFile] = SUITE.exec(text) ?? [];
      const name = result === "FAIL" ? testFile : CROSSED.exec(text)?.[1];
      return name ? { name, testFile, isGroup: true } : null;
    },
    shows: ({ finding, tests }, name) =>
      finding?.testFile === name || tests.some((test) => test.endsWith(` › ${name}`)),
  }),
  echoes: /^\s*(?:Test Suites: |● Console$|› \d+ snapshots? failed)/,
};
