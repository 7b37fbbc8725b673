import { denoise } from "../denoise.js";
import { fileNameOf } from "../finding.js";
import type { Log } from "../text/log.js";
import { hasCause, type Draft } from "../toolchain.js";
import { accountForTests, hasUnnamedTests, isWrappingStep } from "./account-for-tests.js";
import { NOTES, readNote } from "./condensed-notes.js";
import { readStep, type StepFailures } from "./read-step.js";
import { Scan } from "./scan.js";
import { findUnexplained } from "./unexplained-lines.js";

/** A log's failures before they are put into words. */
export interface LogReading {
  groups: Group[];
  steps: StepFailures[];
  hasUnread: boolean;
}

/** Drafts that fail the same way. The one that shows it best comes first. */
export type Group = [Draft, ...Draft[]];

const UNEXPLAINED: Draft = { finding: null, line: 0, tests: [], targets: [] };
const MAX_STEPS = 1000;
const IDENTIFYING_FRAMES = 3;

export function readLog(log: Log): LogReading {
  const scan = new Scan(log);
  const allSteps = scan.steps();
  const steps = allSteps.slice(0, MAX_STEPS).map((step) => readStep(step, scan));
  const found = accountForTests(
    steps.flatMap(({ drafts }) => drafts),
    steps.flatMap(({ totals }) => totals),
  );
  const drafts = found.filter((draft) => !isBlank(draft));
  const hasNamelessTest =
    drafts.length > 0 && found.some((draft) => isBlank(draft) && draft.section);
  const unexplained = findUnexplained(steps, drafts, scan);
  drafts.push(...unexplained.guesses);
  if (drafts.length === 0 && steps.some(hasFailed)) drafts.push(found[0] ?? UNEXPLAINED);

  const hasUnread =
    scan.isCutShort ||
    allSteps.length > MAX_STEPS ||
    hasNamelessTest ||
    unexplained.hasUnread ||
    scan.linesFor(NOTES, log).some((at) => readNote(log.text(at))?.type === "unread") ||
    (steps.some(showsSomething) && steps.some(isSilent)) ||
    hasUnnamedTests(steps);
  return { groups: mergeDrafts(drafts), steps, hasUnread };
}

/** It says that something failed, but neither what nor why. */
function isBlank(draft: Draft): boolean {
  return !hasCause(draft) && draft.tests.length + draft.targets.length === 0;
}

function hasFailed({ step, drafts, totals }: StepFailures): boolean {
  return step.heading !== null || drafts.length > 0 || totals.some(({ failed }) => failed > 0);
}

function showsSomething({ drafts, totals }: StepFailures): boolean {
  return totals.some(({ listed }) => listed.length > 0) || !drafts.every(isBlank);
}

function isSilent(read: StepFailures): boolean {
  return read.step.heading !== null && !isWrappingStep(read.step) && !showsSomething(read);
}

/** Groups drafts by fault, most important first. */
function mergeDrafts(drafts: readonly Draft[]): Group[] {
  const groups = new Map<string, Group>();
  const denoised = new Map<string, string>();
  const withFrames = new Map<string, string>();
  for (const draft of drafts.toSorted((a, b) => vagueness(a) - vagueness(b) || a.line - b.line)) {
    const message = draft.finding?.message ?? "";
    if (!denoised.has(message)) denoised.set(message, denoise(message));
    const words = hasCause(draft) ? identity(draft, denoised.get(message) ?? "") : "";
    const frames = draft.finding?.frames
      ?.slice(0, IDENTIFYING_FRAMES)
      .map((frame) => frame.function)
      .join();
    // A repeat whose stack was cut off is still a repeat.
    const key = frames ? `${words}\n${frames}` : (withFrames.get(words) ?? words);
    if (frames && !withFrames.has(words)) withFrames.set(words, key);
    const group = groups.get(key);
    if (group) group.push(draft);
    else groups.set(key, [draft]);
  }
  return [...groups.values()];
}

function vagueness(draft: Draft): number {
  if (!hasCause(draft)) return 2;
  return draft.finding?.role === "cause" ? 0 : 1;
}

function identity({ finding, tests }: Draft, message: string): string {
  if (finding?.workerFault) return finding.workerFault;
  const file = fileNameOf(finding?.location);
  // Each test has its own file, which must not part tests that fail alike.
  const isOwnFile = finding?.kind === "link-error" || tests.some((test) => test.endsWith(file));
  // Two checks in one file may fail with the same words, and are still two faults.
  const isCheck = finding?.kind === "test-mismatch" && Boolean(finding.tests?.length);
  const place = isCheck ? finding.location?.line : finding?.function;
  return [finding?.kind, message, isOwnFile ? "" : file, place].join("\n");
}
