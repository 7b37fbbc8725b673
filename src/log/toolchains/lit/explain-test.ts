import { guessCause } from "../../fallback/guess-cause.js";
import { TOLERATED } from "../../fallback/line-roles.js";
import { bestFinding, oneLine, saysNothing, type Finding } from "../../finding.js";
import { COMMAND } from "../../text/chatter.js";
import type { Log } from "../../text/log.js";
import type { Draft, Section } from "../../toolchain.js";
import { dropExpected, readCommands, type LitCommand } from "./commands.js";
import { isShard } from "./names.js";

export type TestResult = "FAIL" | "TIMEOUT" | "UNRESOLVED" | "XPASS" | "NOEXE";

const RESULTS = {
  XPASS: { kind: "unexpected-pass", role: "cause", message: "unexpectedly passed" },
  TIMEOUT: { kind: "timeout", role: "symptom", message: "test timed out" },
} as const;
const STDERR = /^\s*# \.---command stderr/;
const OUTPUT_END = /^\s*# `---/;

/** The finding that lit's own result stands for, if that says what went wrong. */
export function resultFinding(result: TestResult, at: number): Finding | null {
  if (result !== "XPASS" && result !== "TIMEOUT") return null;
  return { ...RESULTS[result], ...oneLine(at) };
}

export function explainTest(
  section: Section,
  result: TestResult,
  all: readonly Finding[],
): Draft[] {
  const {
    log,
    names: [test = null],
  } = section;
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
  const outcome =
    timeout ?? resultFinding(isUnexpectedPass(log, result) ? "XPASS" : result, log.start);
  if (outcome) return [draftOf(outcome)];

  const fullDisk = findings.find(({ workerFault }) => workerFault === "disk");
  const best = bestFinding(findings.filter(({ workerFault }) => !workerFault));
  if (fullDisk) return (best?.role === "cause" ? [fullDisk, best] : [fullDisk]).map(draftOf);
  const cases = test !== null && isShard(test) ? shardCases(log, findings) : [];
  if (cases.length > 1) return cases.map((found) => ({ ...draftOf(null), ...found }));
  if (best) return [draftOf(best)];

  const isHidden = (at: number) =>
    hasPassed(at) || COMMAND.test(log.text(at)) || (test !== null && at === log.start);
  const guess = guessCause(log, {
    weak: findings,
    hasFailed: test !== null || findings.some(saysNothing),
    isHidden,
  });
  if (guess?.isGuess)
    return [draftOf({ ...guess, kind: guess.kind === "unknown" ? "runtime-error" : guess.kind })];
  const echo =
    findings.find((finding) => !saysNothing(finding)) ??
    briefComplaint(log, culprits) ??
    findings[0];
  // Lines of a test that has no name and no sign of failure may be from one that passed.
  return echo || test !== null ? [draftOf(echo ?? null)] : [];
}

/** A failed command that wrote a line or two to stderr said why, in whatever words. */
function briefComplaint(log: Log, culprits: readonly LitCommand[]): Finding | undefined {
  const failed = culprits.find(({ status }) => status === "failed");
  const opening = failed && log.find(STDERR, failed.start, failed.end - failed.start);
  if (opening === undefined || log.find(OUTPUT_END, opening + 2, 2) === undefined) return undefined;
  const message = log.text(opening + 1);
  if (message === "" || TOLERATED.test(message)) return undefined;
  return { kind: "runtime-error", role: "hint", ...oneLine(opening + 1), message, isGuess: true };
}

function isUnexpectedPass(log: Log, result: TestResult): boolean {
  return result === "FAIL" && log.text(log.start + 1).trim() === "Exit Code: 0";
}

function commandAt(commands: readonly LitCommand[], at: number): LitCommand | undefined {
  let [low, high] = [0, commands.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((commands[middle]?.end ?? 0) <= at) low = middle + 1;
    else high = middle;
  }
  const command = commands[low];
  return command && command.start <= at ? command : undefined;
}

const FILTER = / --gtest_filter=(\S+)$/;

/** lit prints each failed case of a Google Test shard under the command that runs it alone. */
function shardCases(
  log: Log,
  findings: readonly Finding[],
): Pick<Draft, "finding" | "line" | "filter">[] {
  const cases: { line: number; filter: string; own: Finding[] }[] = [];
  let next = 0;
  for (let line = log.start; line < log.end; line++) {
    const filter = FILTER.exec(log.text(line))?.[1];
    if (filter) cases.push({ line, filter, own: [] });
    for (let found; (found = findings[next]) && found.lines[0] <= line; next++)
      if (!found.workerFault) cases.at(-1)?.own.push(found);
  }
  return cases.flatMap(({ line, filter, own }) => {
    const finding = bestFinding(own);
    return finding ? [{ finding, line, filter }] : [];
  });
}
