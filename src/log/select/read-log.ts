import { Scan } from "../outline/scan.js";
import { splitSteps } from "../outline/split-steps.js";
import type { Log } from "../text/log.js";
import { accountForTests, hasCause, isShard } from "./account-for-tests.js";
import { hasUnreadNote } from "./apply-notes.js";
import type { Draft } from "./draft.js";
import { mergeDrafts, type Group } from "./merge-drafts.js";
import { stepFailures, type StepFailures } from "./step-failures.js";
import { isSourceStep } from "./heading-findings.js";
import { checkWorkerFaults, hasUnexplainedFailure } from "./unexplained-lines.js";

export interface Reading {
  groups: Group[];
  steps: StepFailures[];
  hasUnread: boolean;
}

const UNEXPLAINED: Draft = { finding: null, line: 0, tests: [], targets: [] };
const MAX_STEPS = 1000;
/** An annotated builder's one step, which fails with its sub-steps and repeats their output. */
const WRAPPING_STEP = /^annotate/;
const STEP_TOTAL = /(\d+) (?:unexpected (?:failures|passes)|unresolved testcases|timeout tests)/g;

export function readLog(log: Log): Reading {
  const scan = new Scan(log);
  const allSteps = splitSteps(log, scan.cuedLines("step", log));
  const steps = allSteps.slice(0, MAX_STEPS).map((step) => stepFailures(step, scan));
  const found = accountForTests(
    steps.flatMap(({ drafts }) => drafts),
    steps.flatMap(({ tally }) => tally.listed),
  );
  const failed = steps.filter(hasFailed);
  const drafts = found.filter((draft) => !isBlank(draft));
  const hasNamelessTest =
    drafts.length > 0 && found.some((draft) => isBlank(draft) && draft.section);
  if (drafts.length === 0 && failed.length > 0) drafts.push(found[0] ?? UNEXPLAINED);

  const ownSteps = steps.filter(({ step }) => !isSourceStep(step));
  const hasOnlyFaults = drafts.length > 0 && drafts.every(({ finding }) => finding?.workerFault);
  const checks = hasOnlyFaults ? ownSteps.map(checkWorkerFaults) : [];
  for (const [position, { other }] of checks.entries()) {
    if (!other) continue;
    drafts.push(other);
    ownSteps[position]?.drafts.push(other);
  }

  const hasUnread =
    checks.some(({ other, wentOn }) => wentOn || other !== null) ||
    (!hasOnlyFaults &&
      drafts.some((draft) => !isBlank(draft)) &&
      ownSteps.some((read) =>
        hasUnexplainedFailure(read, scan.cuedLines("failure", read.step.log)),
      )) ||
    scan.isCutShort ||
    allSteps.length > MAX_STEPS ||
    hasNamelessTest ||
    hasUnreadNote(log, scan) ||
    (steps.some(showsSomething) && failed.some(isSilent)) ||
    exceedsNames(failed, steps);
  return { groups: mergeDrafts(drafts), steps, hasUnread };
}

/** It says that something failed, but neither what nor why. */
function isBlank(draft: Draft): boolean {
  return !hasCause(draft) && draft.tests.length + draft.targets.length === 0;
}

function hasFailed({ step, drafts, tally }: StepFailures): boolean {
  return step.heading !== null || drafts.length > 0 || tally.total > 0;
}

function showsSomething({ drafts, tally }: StepFailures): boolean {
  return tally.listed.length > 0 || !drafts.every(isBlank);
}

function isSilent(step: StepFailures): boolean {
  return step.step.heading !== null && !isWrapping(step) && !showsSomething(step);
}

function exceedsNames(failed: readonly StepFailures[], all: readonly StepFailures[]): boolean {
  const named = countTests(all);
  return failed.some((step) => totalOf(step) > (isWrapping(step) ? named : countTests([step])));
}

function isWrapping({ step }: StepFailures): boolean {
  return WRAPPING_STEP.test(step.heading?.name ?? "");
}

function totalOf({ step, tally }: StepFailures): number {
  const counts = [...(step.heading?.summary ?? "").matchAll(STEP_TOTAL)];
  return Math.max(
    tally.total,
    counts.reduce((total, [, count]) => total + Number(count), 0),
  );
}

function countTests(steps: readonly StepFailures[]): number {
  const names = steps.flatMap(({ drafts, tally }) => [
    ...drafts.flatMap(({ tests }) => tests),
    ...tally.listed.map(({ name }) => name),
  ]);
  const cases = [...new Set(names)].filter((name) => !isShard(name));
  // A shard is no further test when a summary names the cases in it.
  const programs = new Set(cases.map((name) => name.split("/").slice(0, -2).join("/")));
  const shards = [...new Set(names)].filter(
    (name) => isShard(name) && !programs.has(name.split("/").slice(0, -2).join("/")),
  );
  return cases.length + shards.length;
}
