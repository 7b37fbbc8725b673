import { readCommands, type Command } from "../outline/read-commands.js";
import type { TestResult, TestSection } from "../outline/split-sections.js";
import { oneLine, type Finding } from "../parsers/parser.js";
import { COMMAND, isQuoted } from "../text/chatter.js";
import { bestFinding, isCrash, isFileCheck, isMute } from "./best-finding.js";
import type { Draft } from "./draft.js";
import { guessCause } from "./guess-cause.js";

const EXPECTS_FAILURE = /(?:^|[\s/\\'"])(?:not(?:\.exe)?|deflake\S*)['"]? /;
const EXPECTS_CRASH = /\bnot(?:\.exe)?['"]? "?--crash/;
const SANITIZER_SUITE = /^[^:]*(?:Sanitizer|[AMTL]San|UBSan|libFuzzer|libarcher|cfi-)/i;
const SANITIZER_BROKE = /CHECK failed|FATAL|failed to|[Ss]hadow memory|ASan runtime/;
const FAILED_WRITE =
  /IO failure on output stream|\[Errno (?:28|122)\]|^\s*(?:\S+: (?:fatal )?error: |(?:cp|mkdir|tee|cat|touch): )/;
const FILLS_ON_PURPOSE = /\/dev\/full|ulimit|ENOSPC/;

/** The finding that lit's own result stands for, if that says what went wrong. */
export function resultFinding(result: TestResult, at: number): Finding | null {
  if (result === "XPASS")
    return {
      kind: "unexpected-pass",
      role: "cause",
      ...oneLine(at),
      message: "unexpectedly passed",
    };
  if (result === "TIMEOUT")
    return { kind: "timeout", role: "symptom", ...oneLine(at), message: "test timed out" };
  return null;
}

export function testFailures(section: TestSection, all: readonly Finding[]): Draft[] {
  const { log, test, result } = section;
  const commands = readCommands(log);
  const culprits = commands.filter(({ status }) => status !== "passed");
  const hasPassed = (at: number) => commandAt(commands, at)?.status === "passed";
  const findings = dropExpected(
    section,
    culprits,
    all.filter(({ lines }) => !hasPassed(lines[0])),
  );
  const draftOf = (finding: Finding | null): Draft => ({
    finding,
    line: log.start,
    tests: test === null ? (finding?.tests ?? []) : [test],
    targets: [],
    section,
    command: (culprits.find(({ status }) => status === "failed") ?? culprits.at(-1))?.text,
  });

  const timeout = findings.find(({ kind, role }) => kind === "timeout" && role === "cause");
  if (result === "XPASS" || isUnexpectedPass(section))
    return [draftOf(resultFinding("XPASS", log.start))];
  if (timeout ?? result === "TIMEOUT")
    return [draftOf(timeout ?? resultFinding(result, log.start))];

  const fullDisk = findings.find(({ workerFault }) => workerFault === "disk");
  const best = bestFinding(findings.filter(({ workerFault }) => !workerFault));
  if (fullDisk) return (best?.role === "cause" ? [fullDisk, best] : [fullDisk]).map(draftOf);
  if (best) return [draftOf(best)];

  const isHidden = (at: number) =>
    hasPassed(at) || COMMAND.test(log.text(at)) || (test !== null && at === log.start);
  const guess = guessCause(log, {
    weak: findings,
    hasFailed: test !== null || findings.some(isMute),
    isHidden,
  });
  if (guess?.isGuess) return [draftOf({ ...guess, kind: "runtime-error" })];
  const echo = findings.find((finding) => !isMute(finding)) ?? findings[0];
  // Lines of a test that has no name and no sign of failure may be from one that passed.
  return echo || test !== null ? [draftOf(echo ?? null)] : [];
}

function isUnexpectedPass({ log, result }: TestSection): boolean {
  return result === "FAIL" && log.text(log.start + 1).trim() === "Exit Code: 0";
}

function commandAt(commands: readonly Command[], at: number): Command | undefined {
  let [low, high] = [0, commands.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((commands[middle]?.end ?? 0) <= at) low = middle + 1;
    else high = middle;
  }
  const command = commands[low];
  return command && command.start <= at ? command : undefined;
}

/** Many tests provoke errors on purpose, and then check their wording. */
function dropExpected(
  { log, test }: TestSection,
  culprits: Command[],
  findings: Finding[],
): Finding[] {
  const lastRun = log.texts(
    (culprits[0]?.start ?? log.start) - 3,
    (culprits.at(-1)?.start ?? log.start) + 1,
  );
  const script = lastRun.filter((text) => COMMAND.test(text)).join("\n");
  const hasMismatch = findings.some(isFileCheck);
  const hasProducerFailed = culprits.some(
    ({ status, text }) => status === "failed" && !text.includes("FileCheck"),
  );
  const wantsErrors =
    hasMismatch &&
    !hasProducerFailed &&
    (EXPECTS_FAILURE.test(script) || culprits.some(({ status }) => status === "failed"));

  return findings.flatMap((finding) => {
    const text = log.text(finding.lines[0]);
    const isInput = isQuoted(log, finding.lines[0]);
    if (finding.kind === "infrastructure" && finding.tool !== "python") {
      const isReal =
        finding.workerFault === "disk" &&
        !isInput &&
        !hasMismatch &&
        FAILED_WRITE.test(text) &&
        !FILLS_ON_PURPOSE.test(script);
      if (isReal) return [finding];
      const kind = text.includes("LLVM ERROR") ? "crash" : "runtime-error";
      return hasMismatch && !hasProducerFailed
        ? []
        : [{ ...finding, kind, role: "hint", workerFault: undefined, message: text }];
    }
    if (!hasMismatch || isFileCheck(finding) || hasProducerFailed) return [finding];
    if (finding.kind === "sanitizer") {
      return SANITIZER_SUITE.test(test ?? "") && !SANITIZER_BROKE.test(text) ? [] : [finding];
    }
    if (isCrash(finding)) return EXPECTS_CRASH.test(script) ? [] : [finding];
    if (
      finding.kind === "runtime-error" &&
      finding.role === "cause" &&
      !EXPECTS_FAILURE.test(script)
    )
      return [finding];
    return isInput || (wantsErrors && finding.role !== "symptom") ? [] : [finding];
  });
}
