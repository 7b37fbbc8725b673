import type { Log } from "./log.js";
import { anyPattern } from "./patterns.js";

/** Ninja's and make's, also with the elapsed time first: `617.256 [102/16/4259] Building`. */
export const PROGRESS = /^\s*(?:[\d.]+ )?\[ *\d+(?:%|(?:\/\d+)+)[^\]]{0,30}\](?: |$)/;
export const HARMLESS_RESULT =
  /^\s*(?:(?:PASS|XFAIL|FLAKYPASS|UNSUPPORTED|SKIPPED|EXCLUDED): |[\d.]+s: \S.* :: |\[ +(?:RUN|OK|SKIPPED|DEATH) +\])/;
/** What a run prints for the jobs around a failure. */
export const OTHER_JOB = anyPattern(PROGRESS, HARMLESS_RESULT);
/** A command as lit or a shell's trace shows it. */
export const COMMAND =
  /^\s*(?:# executed command: |(?:# )?RUN: at line \d|\++ [^ ]|\$ |: 'RUN: at )|(?<!error on )RUN: at line \d+(?:$|: )/;

/** lit shows the command of a `RUN` line on the line after this. */
export const BEFORE_COMMAND = /^\s*# (?:RUN: at line \d+|COMPILED WITH|EXECUTED AS)$/;

export const NUMBERED_SOURCE = /^ +\d* \|(?: |$)/;
const CARET = /^[\s~]*\^[\s~^]*$/;
const CHECK_DIRECTIVE = /^\s*(?:\/\/|;|#|!|--)+ ?(?:[A-Z][\w-]*:(?<!ERROR:|FATAL:)|expected-\w+)/;
const DIAGNOSTIC = /(?:^|: )(?:fatal )?(?:error|warning|note): /;

/** A test of error handling has the error's words in its title, also when it passes. */
const PASSED_TITLE = anyPattern(
  /^\s*(?:[✓✔√○] |ok \d+ |--- (?:PASS|SKIP): |# Subtest: |\(pass\) |PASSED \S+::)/,
  /^(?:\S+\.py::.* PASSED(?: +\[ *\d+%\])?|[\w.$]+ > .* PASSED|test[ _].* \.\.\. ok)$/,
);

const CHATTER = anyPattern(
  OTHER_JOB,
  PASSED_TITLE,
  COMMAND,
  /^\[condensed\]/,
  NUMBERED_SOURCE,
  CHECK_DIRECTIVE,
);

const BEFORE_INPUT = /: note: (?:scanning from here|possible intended match here|found here)$/;

/** FileCheck's marks under each line of the input that it dumps. */
export const DUMP_ANNOTATION = /^\s*(?:check|next|same|not|dag|label|empty|count):[\w']+(?: |$)/;

/** Whether FileCheck is showing a line of its input, which a test may well expect. */
export function isQuoted(log: Log, index: number): boolean {
  return log.line(index).origin === "quoted" || BEFORE_INPUT.test(log.text(index - 1));
}

/** Whether a line only names, quotes or runs something, so that no word in it is a finding. */
export function isChatter(log: Log, index: number): boolean {
  const text = log.text(index);
  if (CHATTER.test(text)) return true;
  if (BEFORE_COMMAND.test(log.text(index - 1))) return true;
  return CARET.test(log.text(index + 1)) && !DIAGNOSTIC.test(text) && !isQuoted(log, index);
}
