import { readTally, type Tally } from "../outline/read-tally.js";
import type { Scan } from "../outline/scan.js";
import { splitSections } from "../outline/split-sections.js";
import type { Step } from "../outline/split-steps.js";
import { oneLine, type Finding } from "../parsers/parser.js";
import { timeout } from "../parsers/timeout.js";
import { worker } from "../parsers/worker.js";
import type { Log } from "../text/log.js";
import { applyNotes } from "./apply-notes.js";
import { attachStacks } from "./attach-stacks.js";
import { isMute } from "./best-finding.js";
import { looseDraft, type Draft } from "./draft.js";
import { guessCause } from "./guess-cause.js";
import { looseCauses } from "./loose-causes.js";
import { isWrapper, targetFailures } from "./target-failures.js";
import { testFailures } from "./test-failures.js";

export interface StepFailures {
  step: Step;
  drafts: Draft[];
  tally: Tally;
}

const MAX_DRAFTS = 20_000;
const SOURCE_STEP = /^(?:checkout|git|Checkout (?:the )?source(?: code)?|checkout-source)$/i;
const TIMED_OUT = /\(timed out\)/;
const LLVM_TOOL =
  /(?:^|[/\\])(?:llvm-|clang|mlir-|flang|lld|llc|lli|opt\b|bugpoint|dsymutil|\w+-opt\b|perf2bolt)/;
/** git and the like follow a worker's fault with a few errors in general words. */
const FAULT_REACH = 8;

export function stepFailures(step: Step, scan: Scan): StepFailures {
  const { log } = step;
  const draftOf = (finding: Finding) => looseDraft(finding, log);
  const drafts: Draft[] = [];
  const loose: Finding[][] = [];
  const tests: Log[] = [];
  for (const section of splitSections(log, scan.cuedLines("section", log))) {
    scan.isCutShort ||= drafts.length > MAX_DRAFTS;
    if (scan.isCutShort) break;
    const findings = attachStacks(scan.findings(section.log));
    if (section.type === "loose") loose.push(findings);
    else if (section.type === "target") drafts.push(...targetFailures(section, findings));
    else drafts.push(...testFailures(section, findings));
    if (section.type === "test" && section.test !== null) tests.push(section.log);
  }
  applyNotes(drafts, log, scan);
  const tally = readTally(log, outside(tests, scan.cuedLines("tally", log)));

  const findings = loose.flat();
  const causes = looseCauses(log, findings).concat(headingFindings(step));
  const shown = drafts
    .filter((draft) => !isWrapper(draft))
    .concat(causes.map((cause) => draftOf(cause)));
  const isExplained = shown.length > 0 || tally.listed.some(({ name }) => name.includes(" :: "));
  if (isExplained)
    return { step, tally, drafts: shown.concat(besideWorkerFault(shown, findings).map(draftOf)) };

  const weak = weakCause(log, findings, tally);
  const fault = sourceStepFault(step, weak);
  if (fault) return { step, tally, drafts: [draftOf(fault)] };
  if (weak && !isMute(weak)) return { step, tally, drafts: [draftOf(weak)] };
  if (tally.listed.length > 0) return { step, tally, drafts: [] };
  return { step, tally, drafts: drafts.length > 0 || !weak ? drafts : [draftOf(weak)] };
}

function outside(sections: readonly Log[], lines: readonly number[]): number[] {
  let next = 0;
  return lines.filter((line) => {
    while (line >= (sections[next]?.end ?? Infinity)) next++;
    return line < (sections[next]?.start ?? Infinity);
  });
}

/** A timeout or a lost worker may show in the `Step N` line alone. */
function headingFindings({ heading, log }: Step): Finding[] {
  if (!heading) return [];
  const { summary, line } = heading;
  const finding = timeout.read(summary, line, log) ?? worker.read(summary, line, log);
  if (finding) return [{ ...finding, role: "symptom" }];
  return TIMED_OUT.test(summary)
    ? [{ kind: "timeout", role: "symptom", ...oneLine(line), message: "command timed out" }]
    : [];
}

function sourceStepFault({ heading }: Step, weak: Finding | null): Finding | null {
  if (!heading || !SOURCE_STEP.test(heading.name)) return null;
  const shown =
    weak && !isMute(weak) ? weak : { ...oneLine(heading.line), message: "checkout failed" };
  return { ...shown, kind: "infrastructure", role: "cause", workerFault: "checkout" };
}

/** A worker's fault must not hide an error that no parser knows, as that would clear the change. */
function besideWorkerFault(drafts: readonly Draft[], findings: readonly Finding[]): Finding[] {
  if (drafts.length === 0 || drafts.some(({ finding }) => !finding?.workerFault)) return [];
  let faultEnd = -Infinity;
  for (const finding of findings) {
    if (finding.workerFault || finding.lines[0] <= faultEnd + FAULT_REACH) faultEnd = finding.end;
    else if (finding.role === "symptom") return [finding];
    else if (finding.role === "hint") return [{ ...finding, kind: "unknown", isGuess: true }];
  }
  return [];
}

function weakCause(log: Log, findings: readonly Finding[], tally: Tally): Finding | null {
  const telling =
    findings.find(
      ({ role, kind, tool }) =>
        role === "hint" && (kind === "configure-error" || LLVM_TOOL.test(tool ?? "")),
    ) ?? findings.find(({ role }) => role === "symptom");
  if (telling) return telling;
  const summaries = new Set(tally.lines);
  const guess = guessCause(log, findings, (at) => summaries.has(at));
  if (guess && !isMute(guess)) return guess;
  const echoes = findings.filter(({ role }) => role === "echo");
  return echoes.find((echo) => !isMute(echo)) ?? echoes[0] ?? null;
}
