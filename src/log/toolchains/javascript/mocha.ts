import { reportEnd } from "../../failed-test.js";
import { totalsByLine, type Parser, type Toolchain } from "../../toolchain.js";
import { failedWithError, ownFrames, titlePattern } from "./errors.js";

const HEADING = /^ {0,4}\d+\) (\S.*)/;
const NEXT_REPORT = /^ {0,4}\d+\) \S|^(?:npm |error |```|\s*\d+ (?:passing|failing))/;
const ERROR = /^\s*(?:Uncaught )?[\w.]*(?:Error|Exception)\b/;
const FRAME = /^\s+at .*(?:\.[cm]?[jt]sx?|\.coffee|node:\S+):\d+/;
/** A failed hook is run again by way of the test that it ran for, or else of its whole suite. */
const HOOK = /"(?:before|after) (?:each|all)" hook(?:.*? for "(.*)"|.*)$/;
const MAX_DEPTH = 8;

/** The heading has a line for each `describe`, and ends in a colon. */
const report: Parser = {
  cues: Array.from({ length: 10 }, (_, digit) => [`  ${digit})`, ` 1${digit})`]).flat(),
  read(text, start, log) {
    const first = HEADING.exec(text)?.[1];
    const last = first && log.find(/:$/, start, MAX_DEPTH);
    if (!first || typeof last !== "number") return null;
    const inner = log.texts(start + 1, last + 1);
    if (!inner.every((line) => /^ {5,}\S/.test(line))) return null;
    const lastFrame = log.findAbove(FRAME, reportEnd(log, last + 1, NEXT_REPORT), 5000) ?? 0;
    const error = log.skip(/^$/, last + 1);
    if (!ERROR.test(log.text(error)) || (lastFrame < last && !log.text(error).includes("Timeout")))
      return null;

    const end = Math.max(lastFrame, error) + 1;
    const title = [first, ...inner]
      .map((part) => part.trim())
      .join(" ")
      .slice(0, -1);
    const isInBody = (name: string) => name.startsWith("Context.");
    return failedWithError(log, last + 1, {
      tests: [title],
      start,
      end,
      testFile:
        ownFrames(log, last, end).findLast((frame) => isInBody(frame.function))?.file ?? undefined,
      reproduce: ["npx", "mocha", "--grep", titlePattern([title.replace(HOOK, "$1").trim()])],
    });
  },
};

export const mocha: Toolchain = {
  parsers: [report],
  totals: totalsByLine({ cues: [" failing"], failed: /^\s*(\d+) failing$/ }),
  echoes: /^\s+\d+\) \S/,
};
