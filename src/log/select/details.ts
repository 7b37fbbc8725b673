// The first error of a command or a test stands for its failure, as the others mostly follow from
// it. But a change can add an error below an old one, so the others are kept for comparing builds.
import { hash } from "node:crypto";
import { denoise } from "../denoise.js";
import { isBuildError, type Location } from "../failure.js";
import { fileNameOf, type Finding } from "../finding.js";
import type { Draft } from "../toolchain.js";

const TELLING_FRAMES = 3;
export const MOST_DETAILS = 100;
/** Stands for more errors than are kept, which no other build can be known to have had. */
export const TOO_MANY_DETAILS = "too many";

/** Gives each failure the other errors of its command or test. `findings` are in order. */
export function attachDetails(drafts: readonly Draft[], findings: readonly Finding[]): void {
  const owners = drafts.toSorted((a, b) => a.line - b.line);
  const byFirstError = new Map(drafts.map((draft) => [draft.finding?.lines[0], draft]));
  let position = -1;
  for (const finding of findings) {
    const [at] = finding.lines;
    while ((owners[position + 1]?.line ?? Infinity) <= at) position++;
    if (finding.role !== "cause") continue;
    const others = finding.otherErrors ?? [];
    const [own, above] = [byFirstError.get(at), owners[position]];
    if (own) addDetails(own, finding, finding.workerFault ? [] : others);
    else if (above && isPartOf(above, at))
      addDetails(above, finding, [wordsOf(finding), ...others]);
  }
}

function isPartOf({ finding, tests, section }: Draft, at: number): boolean {
  if (!finding) return false;
  if (isBuildError({ kind: finding.kind, tests })) return true;
  // Whatever reads the output of a program that died fails too, and each time at another place.
  const hasDied = ["crash", "timeout", "infrastructure"].includes(finding.kind);
  return !hasDied && at < (section?.log.end ?? 0);
}

/** A sanitizer's reports read alike, and only their stacks tell them apart. */
function wordsOf({ message, frames = [] }: Finding): string {
  return [message, ...frames.slice(0, TELLING_FRAMES).map((frame) => frame.function)].join(" ");
}

function addDetails(draft: Draft, finding: Finding, messages: string[]): void {
  for (const message of messages) {
    const details = (draft.details ??= new Map<string, Finding>());
    if (details.size > MOST_DETAILS) break;
    // The same words on another line are one more error.
    let key = keyOfError({ message, location: finding.location });
    while (details.has(key)) key += "+";
    details.set(key, finding);
  }
}

export function keyOfError(error: {
  message: string;
  location?: Location | null | undefined;
}): string {
  return hash("sha256", `${fileNameOf(error.location)}\n${denoise(error.message)}`).slice(0, 12);
}

/** The keys of several commands that failed alike. */
export function detailsOf(drafts: readonly Draft[]): string[] {
  const keys = new Set(drafts.flatMap(({ details }) => [...(details?.keys() ?? [])]));
  return keys.size > MOST_DETAILS ? [TOO_MANY_DETAILS] : [...keys].sort();
}
