import { readTally, type Tally } from "../outline/read-tally.js";
import type { Scan } from "../outline/scan.js";
import { splitSections } from "../outline/split-sections.js";
import type { Step } from "../outline/split-steps.js";
import type { Finding } from "../parsers/parser.js";
import { PROGRESS } from "../text/chatter.js";
import type { Log } from "../text/log.js";
import { applyNotes } from "./apply-notes.js";
import { attachStacks } from "./attach-stacks.js";
import { isMute } from "./best-finding.js";
import { looseDraft, type Draft } from "./draft.js";
import { headingFindings, inStep, sourceStepFault } from "./heading-findings.js";
import { looseCauses } from "./loose-causes.js";
import { isWrapper, targetFailures } from "./target-failures.js";
import { testFailures } from "./test-failures.js";
import { lastWordsOfTest, weakCause } from "./weak-cause.js";

export interface StepFailures {
  step: Step;
  drafts: Draft[];
  /** All that the parsers read, whether or not it became a failure. */
  findings: Finding[];
  tally: Tally;
}

interface Sections {
  /** The failures of tests and targets. */
  blocks: Draft[];
  loose: { log: Log; findings: Finding[] }[];
  namedTests: Log[];
  findings: Finding[];
}

const CONSOLE_REACH = 200;

export function stepFailures(step: Step, scan: Scan): StepFailures {
  const { blocks, loose, namedTests, findings } = readSections(step.log, scan);
  applyNotes(blocks, step.log, scan);
  const isInTest = within(namedTests);
  const tally = readTally(
    step.log,
    scan.cuedLines("tally", step.log).filter((at) => !isInTest(at)),
  );
  return { step, tally, findings, drafts: chooseDrafts(step, blocks, loose, tally) };
}

function readSections(log: Log, scan: Scan): Sections {
  const sections: Sections = { blocks: [], loose: [], namedTests: [], findings: [] };
  for (const section of splitSections(log, scan.cuedLines("section", log))) {
    if (!scan.takeSection()) break;
    const read = scan.findings(section.log);
    for (const finding of read) sections.findings.push(finding);
    const findings = attachStacks(read);
    if (section.type === "loose") sections.loose.push({ log: section.log, findings });
    else if (section.type === "target") sections.blocks.push(...targetFailures(section, findings));
    else sections.blocks.push(...testFailures(section, findings));
    if (section.type === "test" && section.test !== null) sections.namedTests.push(section.log);
  }
  return sections;
}

function chooseDrafts(
  step: Step,
  blocks: Draft[],
  loose: Sections["loose"],
  tally: Tally,
): Draft[] {
  const { log } = step;
  const draftOf = (finding: Finding) => looseDraft(inStep(step, finding), log);
  const findings = loose.flatMap((section) => section.findings);
  const causes = looseCauses(log, findings).map(draftOf);
  const ownBlocks = blocks.filter(
    (block) => !isWrapper(block) && !joinConsoleOutput(block, causes, log),
  );
  const shown = [...ownBlocks, ...causes, ...headingFindings(step).map(draftOf)];

  if (shown.length > 0) return shown;
  if (tally.listed.some(({ name }) => name.includes(" :: ")))
    return lastWordsOfTest(log, findings).map(draftOf);

  const summaries = new Set(tally.lines);
  const isLoose = within(loose.map((section) => section.log));
  const weak = weakCause(log, findings, (at) => summaries.has(at) || !isLoose(at));
  const cause = sourceStepFault(step, weak) ?? weak;
  if (cause && !isMute(cause)) return [draftOf(cause)];
  if (tally.listed.length > 0) return [];
  return blocks.length > 0 || !cause ? blocks : [draftOf(cause)];
}

/** A command that owns the terminal, as CMake does, prints its errors before ninja's `FAILED`. */
function joinConsoleOutput(block: Draft, causes: readonly Draft[], log: Log): boolean {
  if (
    block.section?.type !== "target" ||
    block.finding?.role === "cause" ||
    block.finding?.role === "hint"
  )
    return false;
  const cause = causes.findLast(({ line }) => line < block.line);
  if (!cause || cause.targets.length > 0 || block.line - cause.line > CONSOLE_REACH) return false;
  if (log.find(PROGRESS, cause.line, block.line - cause.line) !== undefined) return false;
  // A worker's fault may as well have hit some other command, and must not vouch for this one.
  if (cause.finding?.workerFault) return false;
  cause.targets = block.targets;
  return true;
}

/** Whether a line lies in any of these parts. It must be asked about lines in rising order. */
function within(parts: readonly Log[]): (at: number) => boolean {
  let next = 0;
  return (at) => {
    while (at >= (parts[next]?.end ?? Infinity)) next++;
    return at >= (parts[next]?.start ?? Infinity);
  };
}
