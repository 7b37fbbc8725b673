// The Test Anything Protocol, with the details that Perl's Test::More, Node.js and Bats add to it.
import { failedTest, firstLines, framesIn } from "../failed-test.js";
import { causeLines, locationOf, type Finding } from "../finding.js";
import type { Log } from "../text/log.js";
import { totalsByLine, type Parser, type Toolchain } from "../toolchain.js";

const NOT_OK = /^\s*not ok\b(?: \d+)?(?: -)? ?(.*?)(?: # time=.*| in \d+ms)?$/;
const EXCUSED = /# (?:TODO|SKIP)\b/i;
const PERL_FAILED = /^\s*# +Failed (\(TODO\) )?test(?: '(.*)'| at .*)?$/;
const COMMENT = /^\s*#(?! Looks like| Subtest| +Failed .*test)/;
const PLACE = /(?: at |in test file )(\S+?),? line (\d+)/;
const MAX_DETAILS = 300;

const report: Parser = {
  cues: ["not ok", "Failed test", "Failed (TODO)"],
  read(text, start, log) {
    const title = NOT_OK.exec(text)?.[1];
    const perl = PERL_FAILED.exec(title === undefined ? text : log.text(start + 1));
    if (title === undefined && !perl) return null;
    const hasYaml = /^\s+---$/.test(log.text(start + 1));
    const bodyStart = start + (title !== undefined && perl ? 2 : 1);
    const end = hasYaml
      ? (log.find(/^\s+\.\.\.$/, start, MAX_DETAILS) ?? bodyStart) + 1
      : log.skip(COMMENT, bodyStart);
    const isOfSuite = log.find(/failureType: 'subtestsFailed'/, start, end - start) !== undefined;
    if (EXCUSED.test(text) || perl?.[1] || isOfSuite)
      return { kind: "unknown", role: "echo", lines: [start], end, message: text };

    const name = title ?? perl?.[2];
    const details = hasYaml ? readYaml(log, start, end) : readComments(log, start, bodyStart, end);
    const reproduce = rerun(details.testFile);
    return failedTest(log, { tests: name ? [name] : [], start, end, reproduce, ...details });
  },
};

function rerun(file = ""): string[] | undefined {
  if (file.endsWith(".t")) return ["prove", file];
  if (file.endsWith(".bats")) return ["bats", file];
  return /\.[cm]?[jt]s$/.test(file) ? ["node", "--test", file] : undefined;
}

function readComments(log: Log, start: number, bodyStart: number, end: number) {
  const [file, line] = log.captures(PLACE, log.find(PLACE, start, end - start));
  const details = log.matching(/\w/, bodyStart, end).filter((at) => !PLACE.test(log.text(at)));
  const cause = causeLines(start, ...details);
  const message = cause
    .map((at) => log.text(at).replace(/^\s*(?:#|not ok \d*(?: -)?)/, ""))
    .join(" ");
  return {
    cause,
    message,
    kind: "test-mismatch",
    location: locationOf(file, line),
    testFile: file,
  } as const;
}

const YAML_ERROR = /^\s+(?:error|message): (.*)/;
const YAML_KEY = /^\s+(?:code|name|expected|actual|operator|stack|severity|at): |^\s+\.\.\.$/;
const YAML_PLACE = /(?:[ ('"]|file:\/\/)(?<file>(?!node:)[^\s('":]+\.\w+):(?<line>\d+):\d+/;

function readYaml(log: Log, start: number, end: number) {
  const key = log.find(YAML_ERROR, start, end - start);
  const isBlock = /^[|>]/.test(log.captures(YAML_ERROR, key)[0] ?? "");
  const cause: Finding["lines"] =
    key === undefined
      ? causeLines(start, ...log.matching(/^\s+(?:expected|actual):/, start, end))
      : firstLines(log, isBlock ? key + 1 : key, end, YAML_KEY);
  const [type = ""] = log.captures(/^\s+name: '(\w+)'/, log.find(/^\s+name: /, start, end - start));
  const words = cause.map((at) =>
    log
      .text(at)
      .replace(/^\s+(?:error|message): /, "")
      .trim(),
  );
  const [first, ...others] = framesIn(log, start, end, YAML_PLACE).filter(
    ({ file }) => !file?.includes("node_modules"),
  );
  // Node.js first says where the test is defined, and then gives the stack.
  const isDefinition = log.find(/^\s+location: /, start, end - start) !== undefined;
  return {
    cause,
    message: [type && `${type}:`, ...words].join(" ").trim(),
    frames: isDefinition && others.length > 0 ? others : [first ?? [], others].flat(),
    testFile: isDefinition ? (first?.file ?? undefined) : undefined,
  };
}

const PROVE_FILE = /^(\S+\.t) +\(Wstat: (?!0 Tests: \d+ Failed: 0)/;

export const tap: Toolchain = {
  parsers: [report],
  totals: totalsByLine({
    cues: ["(Wstat: ", "# fail "],
    failed: /^# fail +(\d+)$/,
    listed(text) {
      const name = PROVE_FILE.exec(text)?.[1];
      return name ? { name, testFile: name, isGroup: true, reproduce: ["prove", name] } : null;
    },
    shows: ({ finding }, file) => finding?.testFile?.endsWith(file) === true,
  }),
  echoes:
    /^\s*(?:# Looks like you|Dubious, test|Failed \d+\/\d+ |Failed tests?: +\d|Non-zero exit status|Result: FAIL)/,
};
