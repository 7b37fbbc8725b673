// A command's first error stands for its failure, as the others mostly follow from it. But a change
// can add an error below an old one, so the others are kept for comparing two builds.
import { hash } from "node:crypto";
import { denoise } from "../denoise.js";
import { isBuildError, type Location } from "../failure.js";
import { fileNameOf, type Finding } from "../finding.js";
import type { Draft } from "../toolchain.js";

export const MOST_LATER_ERRORS = 100;
/** Stands for more errors than are kept, which no other build can be known to have had. */
export const TOO_MANY_ERRORS = "too many";

/** Gives each build error the errors between it and the next failure. `findings` are in order. */
export function attachLaterErrors(drafts: readonly Draft[], findings: readonly Finding[]): void {
  const owners = drafts.toSorted((a, b) => a.line - b.line);
  let position = -1;
  for (const finding of findings) {
    const [at] = finding.lines;
    while ((owners[position + 1]?.line ?? Infinity) <= at) position++;
    const owner = owners[position];
    if (!owner?.finding || !isBuildError({ kind: owner.finding.kind, tests: owner.tests }))
      continue;
    if (finding.role !== "cause") continue;
    const isFirstError = at === owner.finding.lines[0];
    const others = finding.otherErrors ?? [];
    for (const message of isFirstError ? others : [finding.message, ...others]) {
      const later = (owner.laterErrors ??= new Map<string, Finding>());
      if (later.size > MOST_LATER_ERRORS) break;
      // The same words on another line are one more error.
      let key = keyOfError({ message, location: finding.location });
      while (later.has(key)) key += "+";
      later.set(key, finding);
    }
  }
}

export function keyOfError(error: {
  message: string;
  location?: Location | null | undefined;
}): string {
  return hash("sha256", `${fileNameOf(error.location)}\n${denoise(error.message)}`).slice(0, 12);
}

/** The keys of several commands that failed alike. */
export function laterErrorsOf(drafts: readonly Draft[]): string[] {
  const keys = new Set(drafts.flatMap(({ laterErrors }) => [...(laterErrors?.keys() ?? [])]));
  return keys.size > MOST_LATER_ERRORS ? [TOO_MANY_ERRORS] : [...keys].sort();
}
