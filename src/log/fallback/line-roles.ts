import type { Cued } from "../text/cue-scanner.js";
import { anyOf } from "../text/patterns.js";

/** Says that something failed, but leaves the reason to another line. */
export const ECHO = anyOf(
  {
    exitStatus:
      /\bexit(?:ed)?(?: with)?(?: (?:non-zero|error|exit))*(?: (?:code|status|value)\b| \d)|non-zero (?:exit|code|status)|\breturned \d/,
    buildTool:
      /\*\*\* .*Error \d|recipe for target|build stopped|^FAILED: |ELIFECYCLE|^npm ERR!(?!.*(?:not found|missing|no such|no matching))/,
    wholeRun:
      /\b(?:build|compilation|commands?|tests?|test run|task|script|job|step|check|suite)(?: has)? (?:failed|failure)(?:\W*$|\. | with | in \d|: \S+ \S+$)/,
    givingUp:
      /aborting due to|could not compile|errors occurred|aborted!|compilation (?:aborted|terminated)|^\W*errors? (?:while )?running \w+$|execution halted|^error: test failed|^\W*FAIL(?:ED)?\W*$|^FAIL\t|\*\* [A-Z]+ [A-Z ]+ \*\*$/,
    pointer:
      /^\s*https?:|^.{0,30}(?:\b(?:see (?:above|also|full|the)|refer to|visit http|re-?run|run with|total time)\b|for (?:more|further) (?:details|information))/,
    tally:
      /(?:^|[\s(])(?<!(?:not ok|expected|got) )\d+ (?:\w+ )?(?:errors?|fail(?:ed|ures?|ing)|problems?|offenses?|violations?|passed|examples)\b|\b(?:failures|errors|failed)[:= ] *\d+(?:[,;.)\s]|$)|failed \d+\/\d+/,
    reportHeader:
      /^Step \S+ \(.*\) failure|TEST '.*' FAILED \*|^(?:FAIL|UNRESOLVED|TIMEOUT): .* :: |^(?:Failed|Unresolved|Timed Out) Tests \(|^\s*(?:Expectedly )?Failed *: +\d/,
  },
  "i",
);

/** Reports success or progress, whatever words the name in it holds. */
export const ROUTINE = anyOf({
  passed:
    /^\W*(?:[✓✔√○]|pass\) |Subtest: |ok\b|OK\b|X?PASS|XFAIL|SKIP|UNSUPPORTED|RUN\b|\[\+\])|(?:\.\.\.?|\bms|:) ?(?:ok|OK|yes|no|skipped)$|\.\.\. skipped\b|\bPASSED\b|\b[Pp]assed +[(\d]/,
  progress:
    /^\W*(?:Compiling|Building|Linking|Downloading|Downloaded|Installing|Fetching|Cloning|Unpacking|Setting up|[Cc]hecking|Looking for|Performing Test|Running|Entering|Leaving)\b|^\s*(?:[\d.]+ )?\[ *\d+(?:%|\/\d+)/,
  command: /^\s*(?:\$|\++|RUN:) |^# executed command/,
});

export const CI_MARKER = /^travis_(?:time|fold)|^##\[(?:end)?group/;

/** The tool itself says that it can go on. */
export const TOLERATED = anyOf({
  warning: /\b(?:[Ww]arn(?:ing)?|WARN(?:ING)?)\b|\wWarning:|\b[Dd]eprecat|^W: /,
  aside: /\b(?:note|help|hint|Note|NOTE):/,
  logLevel: /\b(?:DEBUG|INFO|TRACE)\b/,
  carriesOn: /\b(?:[Ii]gnor(?:ed|ing)|[Rr]etrying|[Ss]kipping|[Ff]alling back|non-fatal)\b/,
});

export const STACK_FRAME =
  /^\W*(?:at \S.*\d\)?$|at \S+ ?\(|from \S+:\d+|File ".*", line \d|#\d+ +0x)|:\d+:in [`']/;

/** Says no more than "error", and leaves the words to the next line. */
export const BARE_LABEL =
  /^\W*(?:\w+\] |\d+\) )?(?:error|failure|failed tests?|what went wrong|caused by):$/i;

/** Opens a tool's own account of what went wrong. */
export const HEADING =
  /^\W*(?:(?:\d+\) )?(?:failures?|errors?)|offenses|issues|problems|failed tests|\d+ failing|what went wrong)\W*$|^\s*\d+\) \w|^[_-]{3,} \S.* [_-]{3,}$/i;

/** What follows a real report: a comparison, a place in the source, or a caret under it. */
export const DETAIL = anyOf({
  comparison: /^\W*(?:[Ee]xpected|[Aa]ctual|[Rr]eceived|[Gg]ot|left|right)\b/,
  caret: /^(?:\[\w+\])?[\s|~-]*\^[\s~^]*(?:$|\w)/,
  place: /^\s+(?:--> |# |at )?\S+\.\w+:\d+(?::\d+)?\W*$/,
});

export const KERNEL_FAULT = /^\s*(?:BUG: |kernel BUG at |Kernel panic - |Unable to handle kernel )/;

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
  kernel: KERNEL_FAULT,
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

/** As `isEmphatic` of the line's wording, without the time to rule out the weaker ones. */
export function isEmphaticLine(line: string): boolean {
  return FAILS_TEST.test(line) || DECLARES_ERROR.test(line);
}

export function isEmphatic(wording: Wording): boolean {
  return wording === "verdict" || wording === "declares";
}

/** A line that plainly reports a failure holds one of these. */
export const FAILURE_WORDS: Cued = {
  // prettier-ignore
  cues: [
  "FAIL", "Fail", "fail", "rror", "RROR", "atal", "FATAL", "panic", "xception", "not ok",
  "ssertion", "egmentation", "core dumped", "not found", "No such file", " denied", "BUG", "handle kernel",
  "(signal: ",
  "✗ ", "✘ ", "✖ ", "✕ ", "❌ ", "× ", "⨯ ", "● ",
  ],
};
