// A change is cleared only if every failure is, so a failure that no parser knows must not vanish
// beside one that a parser does know. These checks look at the lines that no failure accounts for.
import { guessKind, SCAFFOLDING } from "../fallback/guess-cause.js";
import {
  FAILURE_WORDS,
  isEmphaticLine,
  STACK_FRAME,
  TOLERATED,
  wordingOf,
} from "../fallback/line-roles.js";
import type { Kind } from "../failure.js";
import { oneLine, type Finding } from "../finding.js";
import { isChatter } from "../text/chatter.js";
import type { Log } from "../text/log.js";
import { anyPattern } from "../text/patterns.js";
import type { Draft } from "../toolchain.js";
import { TOOLCHAINS } from "../toolchains/index.js";
import { isSourceStep, type StepFailures } from "./read-step.js";
import type { Scan } from "./scan.js";
import { hasSilentCommand } from "./silent-commands.js";

const FAILED_TOTAL = anyPattern(
  /(?:^|[\s(,])[1-9]\d* (?:\w+ )?(?:[Ff]ail(?:ed|ures?|ing)|FAILED|errored)\b/,
  /\b(?:[Ff]ail(?:ures|ed)?|FAIL)(?: *[:=] *| )[1-9]\d*(?:[,;.)]|$| +[A-Za-z]+:)/,
);
const FAILED_CHECK = /(?:\.\.\.|:|\btests?\b.*) ?\bfailed\b(?:[.!:]?$| \(| after )/i;
/** Cargo's word for a test program that died. */
const KILLED = /\(signal: \d+, SIG/;
const PASSED = /^\W*(?:[✓✔√]|ok\b|OK\b|PASS(?:ED)?\b)|\.\.\. ?(?:ok|OK|yes|no)$|\bPASSED\b/;
/** The first label on a line tells how serious it is, whatever words follow. A part of a path is none. */
const FIRST_LABEL =
  /(?<![\w/\\.-])(warn(?:ing)?|note|remark|info|debug)(?![\w/\\-]|\.\w)|\b(?:error|fatal|fail(?:ed|ure)?)\b/i;
const CONFIGURE_STATUS = /^-- [A-Z]|^checking /;
const COMPILER_CONTEXT =
  /^In file included from |^\s+from \S+:\d+[,:]$|: (?:In|At) \w+ |required from/;

/** A build tool's word that one of its commands failed. */
const BUILD_STOPPED = /^\s*(?:ninja: build stopped|g?make(?:\[\d+\])?: \*\*\* )/;
/** What wrappers and CI systems print after any failure. None of it tells of a second one. */
const AFTERMATH = anyPattern(
  /^\W*$|^\s*(?:ninja: build stopped|g?make(?:\[\d+\])?: (?:Leaving|\*\*\* (?:Waiting|Deleting)))/,
  /^\s*g?make(?:\[\d+\])?: \*\*\* \[(?:.*[ /])?all\] Error 2$/,
  /^\s*(?:program finished with exit code|elapsedTime=|@@@|Testing Time: |Total Discovered Tests)/,
  /^\s*(?:Passed|Unsupported|Skipped|Excluded|Expectedly Failed) *: +\d|^\s*\d+ warning\(s\) in tests/,
  /^\s*(?:Error: )?Process completed with exit code|^ERROR: (?:Job failed:|script returned) exit code/,
  /^The command ".*" (?:failed and )?exited with|^(?:Done\. )?Your build (?:exited|has been stopped)/,
  /^Exited with code|^Finished: FAILURE|^Build step '.*' marked build as failure/,
);
/** What a program says as it gives up, right after the machine has failed it. */
const GIVING_UP = anyPattern(
  /\b(?:[Cc]ould ?n[o']t|[Cc]an(?:not|'t)|[Uu]nable to|[Ff]ailed to) (?:write|close|create|copy|flush|fetch|clone|download|check ?out|read from remote)\b/,
  /^\s*(?:compilation terminated|\d+ errors? generated|error: \d+ bytes of body are still expected)/,
  /^\s*(?:fatal: clone of|Please make sure you have|and the repository exists|Cloning into |-- Had to git clone|\d+ times\.$)/,
  /^\s*(?:(?:\S+ ){0,2}clang version |Target: |Thread model: |InstalledDir: |Build config: )/,
  /: note: diagnostic msg|^PLEASE ATTACH|^Preprocessed source|^\s*g?make(?:\[\d+\])?: \*\*\* /,
  /^\s*(?:tar: (?:Error is not recoverable|Exiting with|Child returned)|gzip: stdin: unexpected end)/,
  STACK_FRAME,
);
/** GitHub Actions tidies up after this line, whatever became of the job. */
const CLEAN_UP = /^(?:Post job cleanup\.|Cleaning up orphan processes)$/;
const LEAVES_ALIVE: Kind[] = ["test-mismatch", "compile-error", "link-error", "configure-error"];
/** A guess names one line of a report that may have several. */
const GUESS_REACH = 6;

/** Guesses at the failures that `drafts` leave out, and whether there may be any more. */
export function findUnexplained(
  steps: readonly StepFailures[],
  drafts: readonly Draft[],
  scan: Scan,
): { guesses: Draft[]; hasUnread: boolean } {
  // Buildbot's own source step runs none of the change's code.
  const ownSteps = drafts.length === 0 ? [] : steps.filter(({ step }) => !isSourceStep(step));
  if (!drafts.every(({ finding }) => finding?.workerFault)) {
    // A log that was cut short is unread anyway, and need not be searched.
    const hasUnread =
      scan.isCutShort ||
      ownSteps.some((read) => {
        const cued = scan.linesFor(FAILURE_WORDS, read.step.log);
        return (
          hasUnexplainedFailure(read, cued) ||
          hasSilentCommand(read, cued) ||
          hasUnexplainedCrash(read)
        );
      });
    return { guesses: [], hasUnread };
  }
  const checks = ownSteps.map(checkWorkerFaults);
  const guesses = checks.flatMap(({ other }) => other ?? []);
  return { guesses, hasUnread: guesses.length > 0 || checks.some(({ wentOn }) => wentOn) };
}

/** Whether a line that no failure accounts for plainly reports one. */
function hasUnexplainedFailure(read: StepFailures, cued: readonly number[]): boolean {
  const { step, drafts, findings } = read;
  const isExplained = coveredBy([
    ...findings
      .filter(
        (finding, index) => finding.role !== "hint" || endsCrash(finding, findings[index - 1]),
      )
      .flatMap(linesOf),
    ...drafts.flatMap(({ section }) => (section ? [section.log] : [])),
    ...drafts.flatMap(({ finding }) => (finding ? linesOf(finding) : [])),
    ...summariesAndPasses(read),
  ]);
  const echoes = echoesIn(read);
  const guess = drafts.find(({ finding, section }) => !section && finding?.role === "hint");
  let failedTests = guess && wordingOf(step.log.text(guess.line)) === "verdict" ? 1 : 0;
  return cued.some((at) => {
    if (isExplained(at) || !reportsFailure(step.log, at)) return false;
    const text = step.log.text(at);
    if (echoes.some((echo) => echo.test(text))) return false;
    if (!guess) return true;
    if (FAILED_TOTAL.test(text)) return !/\b1 |[:= ]1\b/.test(FAILED_TOTAL.exec(text)?.[0] ?? "");
    if (Math.abs(at - guess.line) > GUESS_REACH) return true;
    return wordingOf(text) === "verdict" && ++failedTests > 1;
  });
}

/** A program died of a signal outside any failed test or target, and no failure is one that kills. */
function hasUnexplainedCrash({ drafts, findings }: StepFailures): boolean {
  if (drafts.some(({ finding }) => !finding || !LEAVES_ALIVE.includes(finding.kind))) return false;
  const isInSection = coveredBy(drafts.flatMap(({ section }) => (section ? [section.log] : [])));
  return findings.some(
    ({ kind, role, lines }) => kind === "crash" && role === "symptom" && !isInSection(lines[0]),
  );
}

/**
 * For a log in which only the machine seems to have failed: the first other line that may tell of
 * a failure, and whether the step went on with other work after a fault.
 */
function checkWorkerFaults(read: StepFailures): { other: Draft | null; wentOn: boolean } {
  const { step, drafts, findings } = read;
  const { log } = step;
  const faults = findings.filter(({ workerFault }) => workerFault);
  const isExplained = coveredBy([
    ...faults.flatMap(linesOf),
    ...summariesAndPasses(read),
    // A target's first two lines name it and its command.
    ...drafts.flatMap(({ section, command }) =>
      section?.type === "target"
        ? [{ start: section.log.start, end: section.log.start + (command ? 2 : 1) }]
        : [],
    ),
  ]);
  const isEcho = coveredBy(
    findings.filter(({ role }) => role === "echo" || role === "stack").flatMap(linesOf),
  );
  const end = log.find(CLEAN_UP, faults.at(-1)?.end ?? log.end, Infinity) ?? log.end;

  // The lines that follow a fault without a break, and only say that its command gave up.
  const echoes = faults.flatMap(({ toolchain }) => toolchain.echoes ?? []);
  const aftermath = new Set<number>();
  let wentOn = false;
  let at = log.start;
  for (const fault of faults) {
    if (fault.end <= at) continue;
    const section = drafts.find(({ section }) => section && holds(section.log, fault))?.section;
    const limit = Math.min(section?.log.end ?? end, end);
    let hasStopped = false;
    for (at = fault.end; at < limit; at++) {
      const text = log.text(at);
      const isScaffolding = section !== undefined && SCAFFOLDING.test(text);
      const saysNoMore =
        echoes.some((echo) => echo.test(text)) ||
        AFTERMATH.test(text) ||
        GIVING_UP.test(text) ||
        isScaffolding;
      if (!isExplained(at) && !isEcho(at) && !saysNoMore) break;
      aftermath.add(at);
      hasStopped ||= BUILD_STOPPED.test(text);
    }
    wentOn ||= at < limit && !hasStopped;
  }

  // Jobs that ran beside the failed one may finish, but nothing may follow the build's end.
  let isOver = false;
  for (let line = log.start; line < end; line++) {
    const text = log.text(line);
    const isKnown = isExplained(line) || aftermath.has(line);
    if (isKnown ? isTestResult(text) : mayReportFailure(log, line))
      return { other: guessAt(log, line), wentOn };
    if (BUILD_STOPPED.test(text)) isOver = !/Waiting for|make\[/.test(text);
    else if (isOver && !isKnown && !isEcho(line) && !AFTERMATH.test(text))
      wentOn ||= !SCAFFOLDING.test(text) && !/^\s*(?:cd |FAILED: )/.test(text);
  }
  return { other: null, wentOn };
}

/** A program may sum up the crash that it has just described. */
function endsCrash({ lines: [at] }: Finding, previous: Finding | undefined): boolean {
  return previous?.kind === "crash" && at === previous.end;
}

function reportsFailure(log: Log, at: number): boolean {
  const text = log.text(at);
  const isPlain =
    isEmphaticLine(text) || [FAILED_TOTAL, FAILED_CHECK, KILLED].some((form) => form.test(text));
  return isPlain && !isHarmless(log, at);
}

function mayReportFailure(log: Log, at: number): boolean {
  const text = log.text(at);
  if (isHarmless(log, at)) return false;
  if (reportsFailure(log, at) || /\bexit(?:ed with)? (?:code|status):? [1-9]/.test(text))
    return true;
  if (TOLERATED.test(text) || COMPILER_CONTEXT.test(text)) return false;
  return (
    wordingOf(text.replace(/\b0 (?:errors?|fail\w+)|(?:errors|fail\w+)[:=] ?0\b/gi, "")) !==
    "neutral"
  );
}

function isHarmless(log: Log, at: number): boolean {
  const text = log.text(at);
  if (AFTERMATH.test(text) || SCAFFOLDING.test(text) || isChatter(log, at)) return true;
  if (PASSED.test(text) || CONFIGURE_STATUS.test(text)) return true;
  if (
    /error|fail/i.test(text) &&
    TOOLCHAINS.some((toolchain) => toolchain.isInPassedTest?.(log, at))
  )
    return true;
  return FIRST_LABEL.exec(text)?.[1] !== undefined && wordingOf(text) !== "verdict";
}

/** A test may fail with the very words of a fault, as when it checks how a full disk is handled. */
function isTestResult(text: string): boolean {
  if (SCAFFOLDING.test(text) || /^\s*(?:FAILED: |Failed )/.test(text)) return false;
  return wordingOf(text) === "verdict";
}

function guessAt(log: Log, at: number): Draft {
  const message = log.text(at);
  const finding: Finding = { kind: guessKind(message), role: "hint", ...oneLine(at), message };
  return { finding: { ...finding, isGuess: true }, line: at, tests: [], targets: [] };
}

/** The echoes of the toolchains that have read a failure in this step. */
function echoesIn({ findings, sections, totals }: StepFailures): RegExp[] {
  const read = [
    ...findings.filter(({ role }) => role !== "hint"),
    ...sections.filter(({ type }) => type !== "passed"),
    ...totals.filter(({ listed }) => listed.length > 0),
  ];
  return [...new Set(read.flatMap(({ toolchain }) => toolchain.echoes ?? []))];
}

function summariesAndPasses({ sections, totals }: StepFailures): Lines[] {
  return [
    ...totals.flatMap(({ lines }) => lines.map((line) => ({ start: line, end: line + 1 }))),
    ...sections.filter(({ type }) => type === "passed").map(({ log }) => log),
  ];
}

interface Lines {
  start: number;
  end: number;
}

function holds({ start, end }: Lines, { lines: [at] }: Finding): boolean {
  return start <= at && at < end;
}

function linesOf({ lines, start = lines[0], end, contextEnd = end, stack }: Finding): Lines[] {
  return [{ start, end: Math.max(end, contextEnd) }, ...(stack ? [stack] : [])];
}

function coveredBy(parts: readonly Lines[]): (at: number) => boolean {
  const covered = new Uint8Array(parts.reduce((last, { end }) => Math.max(last, end), 0));
  for (const { start, end } of parts) covered.fill(1, Math.max(start, 0), end);
  return (at) => covered[at] === 1;
}
