import type { Step } from "../outline/split-steps.js";
import { oneLine, type Finding } from "../parsers/parser.js";
import { timeout } from "../parsers/timeout.js";
import { worker } from "../parsers/worker.js";
import { isMute } from "./best-finding.js";

const SOURCE_STEP = /^(?:checkout|git|checkout[ -](?:the )?source(?: code)?)$/i;
const TIMED_OUT = /\(timed out\)/;

/** A timeout or a lost worker may show in the `Step N` line alone. */
export function headingFindings({ heading, log }: Step): Finding[] {
  if (!heading) return [];
  const { summary, line } = heading;
  const finding = timeout.read(summary, line, log) ?? worker.read(summary, line, log);
  if (finding) return [{ ...finding, role: "symptom" }];
  if (!TIMED_OUT.test(summary)) return [];
  return [{ kind: "timeout", role: "symptom", ...oneLine(line), message: "command timed out" }];
}

export function isSourceStep({ heading }: Step): boolean {
  return SOURCE_STEP.test(heading?.name ?? "");
}

/** Buildbot's own source step runs none of the change's code, so any failure of it is the worker's. */
export function sourceStepFault({ heading }: Step, weak: Finding | null): Finding | null {
  if (!heading || !SOURCE_STEP.test(heading.name)) return null;
  const shown =
    weak && !isMute(weak) ? weak : { ...oneLine(heading.line), message: "checkout failed" };
  return { ...shown, kind: "infrastructure", role: "cause", workerFault: "checkout" };
}

/** In the source step, a failed connection is a failed checkout. */
export function inStep({ heading }: Step, finding: Finding): Finding {
  const isCheckout = finding.workerFault === "network" && SOURCE_STEP.test(heading?.name ?? "");
  return isCheckout ? { ...finding, workerFault: "checkout" } : finding;
}
