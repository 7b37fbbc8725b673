import { oneLine, saysNothing, type Finding } from "../finding.js";
import { PROGRESS } from "../text/chatter.js";
import type { Log } from "../text/log.js";
import type { Draft, Section, Totals } from "../toolchain.js";
import { isLitTest } from "../toolchains/lit/names.js";
import { timeout, workerTrouble } from "../toolchains/machine.js";
import { NOTES, readNote } from "./condensed-notes.js";
import { attachStacks, explainSection, testsOf } from "./explain-section.js";
import { attachDetails } from "./details.js";
import { lastWordsOfTest, looseCauses, weakCause } from "./loose-lines.js";
import type { ReadBy, Scan, Step } from "./scan.js";

/** What one step shows. */
export interface StepFailures {
  step: Step;
  drafts: Draft[];
  /** All that the parsers read, whether or not it became a failure. */
  findings: ReadBy<Finding>[];
  sections: ReadBy<Section>[];
  totals: ReadBy<Totals>[];
}

interface LooseLines {
  log: Log;
  findings: Finding[];
}

const CONSOLE_REACH = 200;
const SOURCE_STEP = /^(?:checkout|git|checkout[ -](?:the )?source(?: code)?)$/i;
const TIMED_OUT = /\(timed out\)/;

export function readStep(step: Step, scan: Scan): StepFailures {
  const read: StepFailures = { step, drafts: [], findings: [], sections: [], totals: [] };
  const inSections: Draft[] = [];
  const loose: LooseLines[] = [];
  for (const part of scan.parts(step.log)) {
    if (part.type !== "loose") read.sections.push(part);
    if (part.type === "passed") continue;
    const found = scan.findings(part.log);
    for (const finding of found) read.findings.push(finding);
    const findings = attachStacks(found);
    if (part.type === "loose") loose.push({ log: part.log, findings });
    else for (const draft of explainSection(part, findings)) inSections.push(draft);
  }
  applyNotes(inSections, step.log, scan);
  const namedTests = read.sections.filter(
    ({ type, names }) => type !== "target" && (names.length > 0 || type === "passed"),
  );
  read.totals = scan.totals(step.log, within(namedTests.map(({ log }) => log)));
  read.drafts = chooseDrafts(step, inSections, loose, read.totals);
  // A log that was cut short clears nobody, and may hold a great many errors.
  if (!scan.isCutShort) attachDetails(read.drafts, read.findings);
  return read;
}

function chooseDrafts(
  step: Step,
  inSections: Draft[],
  loose: LooseLines[],
  totals: readonly ReadBy<Totals>[],
): Draft[] {
  const { log } = step;
  const draftOf = (finding: Finding): Draft => ({
    finding: inStep(step, finding),
    line: finding.lines[0],
    tests: testsOf(finding, log),
    targets: [],
  });
  const listed = totals.flatMap(({ listed }) => listed);
  // A summary that quotes a test's error has been read, whatever that error sounds like.
  const quoting = new Set(listed.flatMap(({ finding }) => finding?.lines ?? []));
  const findings = loose
    .flatMap((part) => part.findings)
    .filter(({ lines: [at] }) => !quoting.has(at));
  const causes = looseCauses(log, findings).map(draftOf);
  const own = inSections.filter(
    (draft) => !onlyWraps(draft) && !joinConsoleOutput(draft, causes, log),
  );
  const shown = [...own, ...causes, ...headingFindings(step).map(draftOf)];
  if (shown.length > 0) return shown;

  if (listed.some(({ name }) => isLitTest(name)))
    return lastWordsOfTest(log, findings).map(draftOf);
  if (listed.some(({ finding }) => finding?.role === "cause")) return [];
  const summaries = new Set(totals.flatMap(({ lines }) => lines));
  const echoes = totals.flatMap(({ toolchain, listed }) =>
    listed.length > 0 ? (toolchain.echoes ?? []) : [],
  );
  const isSummary = (at: number) =>
    summaries.has(at) || echoes.some((echo) => echo.test(log.text(at)));
  const isLoose = within(loose.map((part) => part.log));
  const weak = weakCause(log, findings, (at) => isSummary(at) || !isLoose(at));
  const cause = sourceStepFault(step, weak) ?? weak;
  if (cause && !saysNothing(cause)) return [draftOf(cause)];
  if (listed.length > 0) return [];
  return inSections.length > 0 || !cause ? inSections : [draftOf(cause)];
}

function onlyWraps({ section, finding }: Draft): boolean {
  return (
    section?.isWrapper === true &&
    (finding === null || finding.role === "echo" || finding.isGuess === true)
  );
}

/** A command that owns the terminal, as CMake does, prints its errors before ninja's `FAILED`. */
function joinConsoleOutput(draft: Draft, causes: readonly Draft[], log: Log): boolean {
  if (
    draft.section?.type !== "target" ||
    draft.finding?.role === "cause" ||
    draft.finding?.role === "hint"
  )
    return false;
  const cause = causes.findLast(({ line }) => line < draft.line);
  if (!cause || cause.targets.length > 0 || draft.line - cause.line > CONSOLE_REACH) return false;
  if (log.find(PROGRESS, cause.line, draft.line - cause.line) !== undefined) return false;
  // A worker's fault may as well have hit some other command, and must not vouch for this one.
  if (cause.finding?.workerFault) return false;
  cause.targets = draft.targets;
  cause.failedIn = draft.section;
  return true;
}

/** A timeout or a lost worker may show in the `Step N` line alone. */
function headingFindings({ heading, log }: Step): Finding[] {
  if (!heading) return [];
  const { summary, line } = heading;
  const finding = timeout.read(summary, line, log) ?? workerTrouble.read(summary, line, log);
  if (finding) return [{ ...finding, role: "symptom" }];
  if (!TIMED_OUT.test(summary)) return [];
  return [{ kind: "timeout", role: "symptom", ...oneLine(line), message: "command timed out" }];
}

export function isSourceStep({ heading }: Step): boolean {
  return SOURCE_STEP.test(heading?.name ?? "");
}

/** Buildbot's own source step runs none of the change's code, so any failure of it is the worker's. */
function sourceStepFault({ heading }: Step, weak: Finding | null): Finding | null {
  if (!heading || !SOURCE_STEP.test(heading.name)) return null;
  const shown =
    weak && !saysNothing(weak) ? weak : { ...oneLine(heading.line), message: "checkout failed" };
  return { ...shown, kind: "infrastructure", role: "cause", workerFault: "checkout" };
}

/** In the source step, a failed connection is a failed checkout. */
function inStep({ heading }: Step, finding: Finding): Finding {
  const isCheckout = finding.workerFault === "network" && SOURCE_STEP.test(heading?.name ?? "");
  return isCheckout ? { ...finding, workerFault: "checkout" } : finding;
}

/** Gives the names in a condensed log's notes to the block above them. `drafts` are in order. */
function applyNotes(drafts: readonly Draft[], log: Log, scan: Scan): void {
  let position = -1;
  for (const at of scan.linesFor(NOTES, log)) {
    while ((drafts[position + 1]?.line ?? Infinity) < at) position++;
    const note = readNote(log.text(at));
    const draft = drafts[position];
    if (note?.type === "test") draft?.tests.push(note.name);
    if (note?.type === "target") draft?.targets.push(note.name);
  }
}

/** Whether a line lies in any of these parts. It must be asked about lines in rising order. */
function within(parts: readonly Log[]): (at: number) => boolean {
  let next = 0;
  return (at) => {
    while (at >= (parts[next]?.end ?? Infinity)) next++;
    return at >= (parts[next]?.start ?? Infinity);
  };
}
