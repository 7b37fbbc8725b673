// Chooses failures among the lines of a step that lie in no section of a test or a target.
import { guessCause } from "../fallback/guess-cause.js";
import { bestFinding, isCrash, isFileCheck, saysNothing, type Finding } from "../finding.js";
import { isQuoted } from "../text/chatter.js";
import type { Log } from "../text/log.js";
import { isTranslationUnit } from "../toolchains/c-compilers.js";
import { endsCommand } from "../toolchains/make.js";

/** A step that prints this many more lines after a failed connection got over it. */
const RECOVERY_LINES = 60;
/** Errors this close together are of one command, and the first is the cause of the rest. */
const SAME_COMMAND_LINES = 4;
const DUMP_REACH = 300;
const SANITIZER_TEST = /compiler-rt[/\\]test/;

/** The causes among findings outside any test or target, one for each command that failed. */
export function looseCauses(step: Log, findings: readonly Finding[]): Finding[] {
  const causes: Finding[] = [];
  let previous: Finding | undefined;
  for (const finding of findings) {
    if (finding.role !== "cause" || hasRecovered(step, finding)) continue;
    const last = causes.at(-1);
    const isInput = isQuoted(step, finding.lines[0]);
    if (isInput && finding.kind === "infrastructure") continue;
    if (isInput && last && isFileCheck(last) && finding.lines[0] < last.end + DUMP_REACH) {
      if (explainsMismatch(finding, last)) causes[causes.length - 1] = finding;
      continue;
    }
    if (!previous || !follows(finding, previous, step)) causes.push(finding);
    previous = finding;
  }
  return causes;
}

function hasRecovered(step: Log, { workerFault, end }: Finding): boolean {
  const canPass = workerFault === "network" || workerFault === "checkout";
  return canPass && step.end - end > RECOVERY_LINES;
}

function explainsMismatch(quoted: Finding, mismatch: Finding): boolean {
  if (quoted.kind === "sanitizer" && SANITIZER_TEST.test(mismatch.location?.file ?? ""))
    return /CHECK failed|failed to/.test(quoted.message);
  return isCrash(quoted) || quoted.kind === "runtime-error";
}

function follows(finding: Finding, previous: Finding, step: Log): boolean {
  const isNear =
    (finding.start ?? finding.lines[0]) <=
    (previous.contextEnd ?? previous.end) + SAME_COMMAND_LINES;
  if (isFileCheck(finding)) return isNear && isCrash(previous);
  if (finding.kind !== previous.kind || finding.tests?.length) return false;
  if (finding.kind === "compile-error") {
    if (finding.location && finding.location.file === previous.location?.file) return true;
    // Under `make -j` the errors of two compilers follow each other with nothing in between.
    const areOfTwoUnits = [previous, finding].every(({ location }) =>
      isTranslationUnit(location?.file ?? ""),
    );
    return isNear && !areOfTwoUnits && !endsCommand(step, previous.end, finding.lines[0]);
  }
  if (finding.kind === "configure-error" && finding.location && previous.location)
    return isNear && finding.location.file === previous.location.file;
  // git blames the network after a full disk, but a full disk is never the echo of anything.
  if (finding.workerFault === "disk") return false;
  // Another assertion is another crash, but `terminate called` after one is not.
  if (finding.kind === "crash") return isNear && !finding.location;
  return isNear && finding.kind !== "sanitizer";
}

const LLVM_TOOL =
  /(?:^|[/\\])(?:llvm-|clang|mlir-|flang|lld|llc|lli|opt\b|bugpoint|dsymutil|\w+-opt\b|perf2bolt)/;
/** git and the like follow a worker's fault with a few errors in general words. */
const FAULT_REACH = 8;
const END_OF_TEST = /^\s*\*{20}$/;
const END_REACH = 6;

/** The best that loose lines offer when no parser found a cause in them. */
export function weakCause(
  log: Log,
  weak: readonly Finding[],
  isHidden: (at: number) => boolean,
): Finding | null {
  const telling = weak.find(isTellingHint) ?? weak.find(({ role }) => role === "symptom");
  if (telling) return telling;
  const guess = guessCause(log, { weak, hasFailed: false, isHidden });
  const guessed = guess && !saysNothing(guess) ? guess.lines[0] : undefined;
  const trouble = weak.find(
    ({ kind, lines }) =>
      kind === "infrastructure" && Math.abs(lines[0] - (guessed ?? lines[0])) <= FAULT_REACH,
  );
  // A worker's fault is among these only if the step went on after it, and then proves nothing.
  if (trouble?.workerFault)
    return { ...trouble, role: "hint", workerFault: undefined, isGuess: true };
  if (trouble) return trouble;
  if (guessed !== undefined) return guess;
  const annotation = weak.find(({ isGuess }) => isGuess);
  if (annotation) return annotation;
  const echoes = weak.filter(({ role, tool }) => role === "echo" || tool === "python");
  return echoes.find((echo) => !saysNothing(echo)) ?? echoes[0] ?? null;
}

function isTellingHint({ role, kind, tool }: Finding): boolean {
  return (
    role === "hint" &&
    (kind === "configure-error" || kind === "link-error" || LLVM_TOOL.test(tool ?? ""))
  );
}

/** An excerpt may begin so late in a test's output that only lit's closing rule marks it as one. */
export function lastWordsOfTest(log: Log, weak: readonly Finding[]): Finding[] {
  const last = weak.filter(
    ({ kind, end }) =>
      kind !== "infrastructure" && log.find(END_OF_TEST, end, END_REACH) !== undefined,
  );
  const best = bestFinding(last);
  return best ? [best] : [];
}
