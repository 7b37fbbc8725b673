import { claimsIn, isAbout, type Claim } from "../history/claims.js";
import type { Diff, EditedLine } from "./change.js";
import { readEdits } from "./signals/read-edits.js";
import type { Commit } from "./timeline.js";

/** A brace or a bare `return` is in every patch. */
const TELLING_LINE = /\w\W+\w+\W+\w/;

/** What a commit's message says that it does to any of the suspects. */
export function claimsAbout({ message, number }: Commit, suspects: Commit[]): Claim[] {
  return claimsIn(message, null, number).filter((claim) =>
    suspects.some((suspect) => isAbout(claim, suspect.number, suspect.sha)),
  );
}

export function isRevert({ message, number }: Commit, repository: string | null): boolean {
  return claimsIn(message, repository ?? "", number).some(({ kind }) => kind === "reverted");
}

export function saysItMends(commit: Commit, suspects: Commit[]): boolean {
  return claimsAbout(commit, suspects).some(({ kind }) => kind === "reverted" || kind === "fixed");
}

/** It removes a line of code that the earlier change added, or brings back one that it removed. */
export function takesBack(later: Diff, earlier: Diff): boolean {
  const paths = new Set(earlier.files.map(({ path }) => path));
  if (!later.files.some(({ path }) => paths.has(path))) return false;
  const meet = (one: Set<string>, other: Set<string>) => [...one].some((line) => other.has(line));
  return (
    meet(tellingLines(later, "del"), tellingLines(earlier, "add")) ||
    meet(tellingLines(later, "add"), tellingLines(earlier, "del"))
  );
}

/** The lines that a change adds or removes, each after its path. */
export function tellingLines(diff: Diff, type: EditedLine["type"]): Set<string> {
  const lines = readEdits(diff)
    .files.flatMap(({ edits, isDocumentation }) => (isDocumentation ? [] : edits))
    .filter((edit) => edit.type === type && TELLING_LINE.test(edit.text));
  return new Set(lines.map(({ path, text }) => `${path} ${text.trim()}`));
}

/** Many fixes name no culprit, but most go back to one of its files. */
export function seemsToMend(commit: Commit, suspects: Commit[]): boolean {
  const paths = new Set(commit.files.map(({ path }) => path));
  const sharesFile = ({ files }: Commit) => files.some(({ path }) => paths.has(path));
  return suspects.some(sharesFile) || saysItMends(commit, suspects);
}
