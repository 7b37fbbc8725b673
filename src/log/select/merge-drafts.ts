import { posix } from "node:path";
import { denoise } from "../denoise.js";
import { hasCause } from "./account-for-tests.js";
import type { Draft } from "./draft.js";

/** Drafts that are the same way, the one that shows it best first. */
export type Group = [Draft, ...Draft[]];

const IDENTIFYING_FRAMES = 3;

/** Groups drafts by fault, most important first. */
export function mergeDrafts(drafts: readonly Draft[]): Group[] {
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
  const file = posix.basename(finding?.location?.file.replaceAll("\\", "/") ?? "");
  // Each test has its own file, which must not part tests that fail alike.
  const isOwnFile = finding?.kind === "link-error" || tests.some((test) => test.endsWith(file));
  return [finding?.kind, message, isOwnFile ? "" : file, finding?.function].join("\n");
}
