import { guessCause } from "../fallback/guess-cause.js";
import { bestFinding, saysNothing, type Finding } from "../finding.js";
import type { Log } from "../text/log.js";
import type { Draft, Section } from "../toolchain.js";
import { runningTest } from "../toolchains/gtest.js";

const COMMAND_LINE = /^\s*(?:: && |cd |\S*cmd\.exe |(?:\w+=\S+ )*\S*[^\s:] .*?(?<= )[-/]\w)/;
const DIAGNOSTIC = /: (?:fatal )?error\b/;
const COMPILED = /\.(?:o|obj|inc|[gp]ch|pcm|bc|mod)$/;

/** The failures in the output of one test or one build command. */
export function explainSection(section: Section, findings: readonly Finding[]): Draft[] {
  if (section.explain) return section.explain(section, findings);
  const { log, type, names } = section;
  const second = log.text(log.start + 1);
  const command =
    type === "target" && COMMAND_LINE.test(second) && !DIAGNOSTIC.test(second) ? second : undefined;
  return chooseFindings(
    section,
    findings,
    command ? log.start + 2 : (section.bodyStart ?? log.start + 1),
  ).map((finding) => ({
    finding,
    line: log.start,
    tests: [...(type === "test" ? names : []), ...testsOf(finding, log)],
    targets: type === "target" ? names : [],
    section,
    command,
  }));
}

function chooseFindings(
  { log, type, names, outcome }: Section,
  all: readonly Finding[],
  outputStart: number,
): (Finding | null)[] {
  const findings = type === "test" ? all.map(asTestsOwnError) : all;
  const troubles = findings.filter(({ kind }) => kind === "infrastructure");
  const fault = troubles.find(({ workerFault }) => workerFault) ?? troubles[0];
  const best = bestFinding(findings.filter(({ kind }) => kind !== "infrastructure"));
  // A command fails for one reason, unless it runs tests, each of which fails for its own.
  const causes = findings.filter(
    (finding) => finding.role === "cause" && (finding === best || finding.tests?.length),
  );
  if (fault) return [fault, ...causes];
  if (causes.length > 0) return causes;
  if (best?.role === "hint" && type === "target" && COMPILED.test(names[0] ?? ""))
    return [{ ...best, kind: "compile-error" }];
  if (outcome?.kind === "timeout") return [outcome];
  if (best) return [best];
  // A program that aborts has often just said why.
  if (outcome && outcome.message !== "Aborted") return [outcome];

  const guess = guessCause(log, {
    weak: findings,
    hasFailed: true,
    isHidden: (at) => at < outputStart,
  });
  if (outcome) return [guess?.isGuess ? { ...guess, kind: outcome.kind } : outcome];
  if (guess?.kind === "unknown" && type === "test" && !saysNothing(guess))
    return [{ ...guess, kind: "test-mismatch" }];
  return [[guess, ...findings].find((finding) => finding && !saysNothing(finding)) ?? null];
}

/** A test may provoke any fault on purpose, so one that it prints says nothing of the machine. */
function asTestsOwnError(finding: Finding): Finding {
  if (finding.kind !== "infrastructure") return finding;
  return { ...finding, kind: "runtime-error", role: "hint", workerFault: undefined };
}

/** The tests that a finding names, or else the Google Test case that it cut off. */
export function testsOf(finding: Finding | null, log: Log): string[] {
  if (finding?.tests?.length) return [...finding.tests];
  const endsProgram = finding === null || finding.kind === "crash" || finding.kind === "sanitizer";
  const test = endsProgram ? runningTest(log, finding?.lines[0] ?? log.end) : undefined;
  return test ? [test] : [];
}

/** A crash prints its words, perhaps a dump of what it worked on, and then its stack. */
const STACK_REACH = 300;
const REPEAT_REACH = 3;

/** Gives each stack dump to the finding that it explains. One that follows none is a cause itself. */
export function attachStacks(findings: readonly Finding[]): Finding[] {
  const result: Finding[] = [];
  let owner: Finding | undefined;
  let ownerEnd = 0;
  for (const finding of findings) {
    const isStack =
      finding.role === "stack" || (finding.role === "echo" && finding.frames !== undefined);
    const reach = owner?.frames?.length ? REPEAT_REACH : STACK_REACH;
    if (isStack && owner && (finding.start ?? finding.lines[0]) <= ownerEnd + reach) {
      if (!owner.frames?.length) {
        owner.frames = finding.frames;
        owner.stack = { start: finding.start ?? finding.lines[0], end: finding.end };
      }
      owner.pass ??= finding.pass;
      owner.tool ??= finding.tool;
      owner.command ??= finding.command;
      ownerEnd = finding.end;
      continue;
    }
    const kept: Finding = { ...finding, role: finding.role === "stack" ? "cause" : finding.role };
    result.push(kept);
    if (ownsStack(kept)) [owner, ownerEnd] = [kept, kept.end];
  }
  return result;
}

function ownsStack({ kind, role }: Finding): boolean {
  return role === "cause" && ["crash", "sanitizer", "infrastructure", "timeout"].includes(kind);
}
