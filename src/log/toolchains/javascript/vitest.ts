import { reportEnd } from "../../failed-test.js";
import { totalsByLine, type Parser, type Toolchain } from "../../toolchain.js";
import { failedWithError, titlePattern } from "./errors.js";

const HEADING = /^\s*FAIL +(?:\S+ +)?((\S+\.[cm]?[jt]sx?)(?: > (.+)|(?= \[ )))/;
const NEXT_REPORT = /^\s*(?:⎯{3}|FAIL |Test Files |```)/;

/** Tests that fail with the same error share one report, under a heading each. */
const report: Parser = {
  cues: ["FAIL "],
  read(text, start, log) {
    const [, name, testFile, title] = HEADING.exec(text) ?? [];
    if (!name || !testFile) return null;
    const bodyStart = log.skip(HEADING, start);
    const filter = title ? ["-t", titlePattern(title.split(" > "))] : [];
    return failedWithError(log, bodyStart, {
      tests: log.texts(start, bodyStart).flatMap((heading) => HEADING.exec(heading)?.[1] ?? []),
      start,
      end: reportEnd(log, bodyStart, NEXT_REPORT),
      reproduce: ["npx", "vitest", "run", testFile, ...filter],
    });
  },
};

const CONSOLE = /^std(?:out|err) \| \S/;
const CROSSED = /^\s+× (.+?)(?: \d+ms)?(?: \(retry x\d+\))?$/;

export const vitest: Toolchain = {
  parsers: [report],
  sections: {
    cues: ["stdout | ", "stderr | "],
    open: (text) =>
      CONSOLE.test(text) ? { type: "passed", names: [], isEnd: (line) => line === "" } : null,
  },
  totals: totalsByLine({
    cues: ["FAIL ", "× ", " failed"],
    failed: /^\s+Tests {2}(\d+) failed/,
    listed(text) {
      const [, name, testFile] = HEADING.exec(text) ?? [];
      const title = /\dms/.test(text) ? CROSSED.exec(text)?.[1] : undefined;
      return name ? { name, testFile } : title ? { name: title, isGroup: true } : null;
    },
    shows: ({ tests }, title) => tests.some((test) => test.endsWith(` > ${title}`)),
  }),
  echoes: /^\s*(?:⎯+ Failed (?:Tests|Suites)|Test Files |❯ .*\(\d+ tests? \| \d+ failed|→ )/,
};
