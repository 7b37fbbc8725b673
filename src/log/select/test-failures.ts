import { readCommands, type Command } from "../outline/read-commands.js";
import type { TestResult, TestSection } from "../outline/split-sections.js";
import { oneLine, type Finding } from "../parsers/parser.js";
import { COMMAND } from "../text/chatter.js";
import { bestFinding, isMute } from "./best-finding.js";
import type { Draft } from "./draft.js";
import { dropExpected } from "./drop-expected.js";
import { guessCause } from "./guess-cause.js";

const RESULTS = {
  XPASS: { kind: "unexpected-pass", role: "cause", message: "unexpectedly passed" },
  TIMEOUT: { kind: "timeout", role: "symptom", message: "test timed out" },
} as const;

/** The finding that lit's own result stands for, if that says what went wrong. */
export function resultFinding(result: TestResult, at: number): Finding | null {
  if (result !== "XPASS" && result !== "TIMEOUT") return null;
  return { ...RESULTS[result], ...oneLine(at) };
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
  const outcome = timeout ?? resultFinding(isUnexpectedPass(section) ? "XPASS" : result, log.start);
  if (outcome) return [draftOf(outcome)];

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
