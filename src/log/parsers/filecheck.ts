import { anyPattern } from "../text/any-pattern.js";
import { OTHER_JOB } from "../text/chatter.js";
import { causeLines, locationOf, oneLine, type Parser } from "./parser.js";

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
export const fileCheck: Parser = {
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
