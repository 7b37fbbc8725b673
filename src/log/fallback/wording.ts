import { anyOf } from "./any-of.js";

/** Forms that tools keep for reporting an error. */
const DECLARES_ERROR = anyOf({
  label:
    /(?:^|[\s:\])>=])(?:[Ee]rror|ERROR|[Ff]atal|FATAL|panic)(?: ?\[[\w-]+\]| [A-Z]+\d+)?(?::(?!:)| \|)/,
  openingLabel:
    /^\W*(?:ERROR|FATAL|(?:[A-Z]\w+ )?Error (?:in|at|on|while))(?:\s|$)|^(?:E:|E {2,}|!) \S|^\*\* \(\w/,
  bracketedLabel: /\[ *(?:error|ERROR|Error|FATAL) *\]/,
  lintTable: /^\s*\d+:\d+\s+error\s/,
  exception:
    /\w(?:Error|Exception)(?::(?!:)| in thread)|^\s*[\w.$]+(?:Error|Exception)$|\bFailure(?:\/Error)?: /,
  crash:
    /\bpanicked at\b|Segmentation fault|core dumped|[Aa]ssertion.{0,200} failed|^Exception in /,
  shell:
    /: (?:command not found|No such file or directory|Permission denied|not found|cannot execute)|is not recognized as an? /,
});

/** A test runner's verdict, which outweighs errors that passing tests may have logged. */
const FAILS_TEST = anyOf({
  cross: /^\W{0,20}[✗✘✖✕❌×⨯●]|^\s*\[-\] /,
  failedTest:
    /^\W*(?:FAIL(?:ED|URE)?\b|not ok\b|Failed test\b|Failure\b)|\* ?(?:FAILED|[Ff]ailed\b)|\sFAILED\W*$|\[FAIL(?:ED)?\]|<<< (?:FAILURE|ERROR)/,
});

/** Words for trouble, which ordinary output and the names of tests use as well. */
const COMPLAINS = anyOf(
  {
    failure:
      /(?<![\w/.-])(?:errors?|fail(?:s|ed|ures?)?|fatal|exception|crashed|aborted)(?![\w/-]|\.\w)/,
    inability:
      /\b(?:can ?not|can't|could ?n[o']t|unable to|did ?n[o']t|does ?n[o']t|is not|was not)\b/,
    absence:
      /\b(?:not (?:found|defined|installed)|no such|no .{1,40} found|missing|undefined|unknown|unresolved)\b/,
    rejection:
      /\b(?:invalid|illegal|unexpected|denied|refused|conflicts?|mismatch|exceed(?:s|ed)|timed out|too (?:long|many|large))\b/,
    comparison: /\bexpected\b/,
  },
  "i",
);

/** How linters, formatters and many compilers report without saying "error". */
const POINTS_AT_SOURCE = anyOf({
  place: /^\W{0,8}[\w./\\@+-]+\.\w+(?:: ?\d+(?::\d+)?:|:\d+:\d+|\(\d+,\d+\):) +\S/,
  caretWithWords: /^\s*\^[-~^]+ \w/,
  diffHeader: /^diff (?:--git|-\w+) |^--- a\//,
});

export type Wording = "verdict" | "declares" | "points" | "complains" | "neutral";

export function wordingOf(line: string): Wording {
  if (FAILS_TEST.test(line)) return "verdict";
  if (DECLARES_ERROR.test(line)) return "declares";
  if (POINTS_AT_SOURCE.test(line)) return "points";
  return COMPLAINS.test(line) ? "complains" : "neutral";
}

export function isEmphatic(wording: Wording): boolean {
  return wording === "verdict" || wording === "declares";
}

/** A line that plainly reports a failure holds one of these. */
// prettier-ignore
export const FAILURE_CUES = [
  "FAIL", "Fail", "fail", "rror", "RROR", "atal", "FATAL", "panic", "xception", "not ok",
  "ssertion", "egmentation", "core dumped", "not found", "No such file", " denied",
  "✗ ", "✘ ", "✖ ", "✕ ", "❌ ", "× ", "⨯ ", "● ",
];
