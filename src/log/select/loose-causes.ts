import type { Finding } from "../parsers/parser.js";
import { isQuoted } from "../text/chatter.js";
import type { Log } from "../text/log.js";
import { isCrash, isFileCheck } from "./best-finding.js";

/** A step that prints this many more lines after a failed connection got over it. */
const RECOVERY_LINES = 60;
/** Errors this close together are of one command, and the first is the cause of the rest. */
const SAME_COMMAND_LINES = 4;
const DUMP_REACH = 300;
const SANITIZER_TEST = /compiler-rt[/\\]test/;

/** The causes among findings outside any test or target, one for each command that failed. */
export function looseCauses(step: Log, findings: readonly Finding[]): Finding[] {
  const causes: Finding[] = [];
  let previous: Finding | undefined;
  for (const finding of findings) {
    if (finding.role !== "cause" || hasRecovered(step, finding)) continue;
    const last = causes.at(-1);
    const isInput = isQuoted(step, finding.lines[0]);
    if (isInput && finding.kind === "infrastructure") continue;
    if (isInput && last && isFileCheck(last) && finding.lines[0] < last.end + DUMP_REACH) {
      if (explainsMismatch(finding, last)) causes[causes.length - 1] = finding;
      continue;
    }
    if (!previous || !follows(finding, previous)) causes.push(finding);
    previous = finding;
  }
  return causes;
}

function hasRecovered(step: Log, { workerFault, end }: Finding): boolean {
  const canPass = workerFault === "network" || workerFault === "checkout";
  return canPass && step.end - end > RECOVERY_LINES;
}

function explainsMismatch(quoted: Finding, mismatch: Finding): boolean {
  if (quoted.kind === "sanitizer" && SANITIZER_TEST.test(mismatch.location?.file ?? ""))
    return /CHECK failed|failed to/.test(quoted.message);
  return isCrash(quoted) || quoted.kind === "runtime-error";
}

function follows(finding: Finding, previous: Finding): boolean {
  const isNear =
    (finding.start ?? finding.lines[0]) <=
    (previous.contextEnd ?? previous.end) + SAME_COMMAND_LINES;
  if (isFileCheck(finding)) return isNear && isCrash(previous);
  if (finding.kind !== previous.kind) return false;
  if (finding.kind === "compile-error")
    return (
      isNear ||
      (finding.location !== undefined && finding.location.file === previous.location?.file)
    );
  // git blames the network after a full disk, but a full disk is never the echo of anything.
  if (finding.workerFault === "disk") return false;
  // Another assertion is another crash, but `terminate called` after one is not.
  if (finding.kind === "crash") return isNear && !finding.location;
  return isNear && finding.kind !== "sanitizer" && !finding.tests?.length;
}
