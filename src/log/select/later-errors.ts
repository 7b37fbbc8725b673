// A command's first error stands for its failure, as the others mostly follow from it. But a change
// can add an error below an old one, so the others are kept for comparing two builds.
import { hash } from "node:crypto";
import { basename } from "node:path/posix";
import { denoise } from "../denoise.js";
import { isBuildError } from "../failure.js";
import type { Finding } from "../finding.js";
import type { Draft } from "../toolchain.js";

const MOST_KEYS = 100;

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
    const isOwn = at === owner.finding.lines[0];
    if (isOwn && (finding.symbols?.length ?? 0) < 2) continue;
    for (const key of keysOf(finding).slice(isOwn ? 1 : 0))
      (owner.laterErrors ??= new Map<string, number>()).set(key, at);
  }
}

/** A linker's one complaint may name many symbols. */
function keysOf({ kind, symbols = [], location, message }: Finding): string[] {
  if (kind === "link-error" && symbols.length > 0) return symbols.map(digest);
  const file = basename(location?.file.replaceAll("\\", "/") ?? "");
  return [digest(`${file}\n${denoise(message)}`)];
}

/** Those of several commands that failed alike. Too many are taken as one, which only an equal set has. */
export function laterErrorsOf(drafts: readonly Draft[]): string[] {
  const keys = [
    ...new Set(drafts.flatMap(({ laterErrors }) => [...(laterErrors?.keys() ?? [])])),
  ].sort();
  return keys.length > MOST_KEYS ? [digest(keys.join())] : keys;
}

function digest(text: string): string {
  return hash("sha256", text).slice(0, 12);
}
