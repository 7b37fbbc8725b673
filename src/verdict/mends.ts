import { basename, parse } from "node:path/posix";
import { claimsIn, isAbout, isRevertTitle, type Claim } from "../history/claims.js";
import type { Diff, EditedLine } from "./change.js";
import { isDocs } from "./documents.js";
import { hasCommonName, isTestPath } from "./match-path.js";
import { readEdits, type Edits } from "./signals/read-edits.js";
import { titleOf, type Commit } from "./timeline.js";

type Side = EditedLine["type"];

/** A brace or a bare `return` is in every patch, but `UseCache = true` may be all of one. */
const TWO_WORDS = /\w\W+\w/;

/** What a commit's message says that it does to any of the suspects. */
export function claimsAbout({ message, number }: Commit, suspects: Commit[]): Claim[] {
  return claimsIn(message, null, number).filter((claim) =>
    suspects.some((suspect) => isAbout(claim, suspect.number, suspect.sha)),
  );
}

export function isRevert(commit: Commit, repository: string | null): boolean {
  if (isRevertTitle(titleOf(commit))) return true;
  const claims = claimsIn(commit.message, repository ?? "", commit.number);
  return claims.some(({ kind }) => kind === "reverted");
}

export function saysItMends(commit: Commit, suspects: Commit[]): boolean {
  return claimsAbout(commit, suspects).some(({ kind }) => kind === "reverted" || kind === "fixed");
}

/** The same file, or a source file and its header. */
export function sharesCode(one: Diff, other: Diff): boolean {
  const files = other.files.map(({ path }) => ({ path, ...parse(path) }));
  return one.files.some(({ path }) => {
    const { name, ext } = parse(path);
    return files.some((file) => file.path === path || (file.name === name && file.ext !== ext));
  });
}

/** Many unrelated changes update the same tests and release notes. */
export function codeOf(diff: Diff): Diff {
  const files = diff.files.filter(({ path }) => !isTestPath(path) && !isDocs(path));
  return files.length > 0 ? { ...diff, files } : diff;
}

/** It removes a line of code that the earlier change added, or brings back one that it removed. */
export function takesBack(later: Diff, earlier: Diff): boolean {
  return meet(later, "del", earlier, "add") || meet(later, "add", earlier, "del");
}

export function addsSameLine(one: Diff, other: Diff): boolean {
  return meet(one, "add", other, "add");
}

/** Both add the same line of code, or both remove it. */
export function editsAlike(one: Diff, other: Diff): boolean {
  return addsSameLine(one, other) || meet(one, "del", other, "del");
}

function meet(one: Diff, side: Side, other: Diff, otherSide: Side): boolean {
  if (!sharesFile(one, other, lastingName)) return false;
  const lines = tellingLines(other, otherSide);
  return [...tellingLines(one, side)].some((line) => lines.has(line));
}

function sharesFile(one: Diff, other: Diff, nameOf = (path: string) => path): boolean {
  const names = new Set(one.files.map(({ path }) => nameOf(path)));
  return other.files.some(({ path }) => names.has(nameOf(path)));
}

/** A file may move to another folder between a revert and the reland. */
function lastingName(path: string): string {
  return hasCommonName(path) ? path : basename(path);
}

// Each commit since a build is compared with each suspect of that build.
const linesByEdits = {
  add: new WeakMap<Edits, Set<string>>(),
  del: new WeakMap<Edits, Set<string>>(),
};

/** The lines that a change adds or removes, each after its file's name. */
export function tellingLines(diff: Diff, side: Side): Set<string> {
  const edits = readEdits(diff);
  const cached = linesByEdits[side].get(edits);
  if (cached) return cached;
  const telling = edits.files
    .flatMap((file) => (file.isDocumentation ? [] : file.edits))
    .filter(({ type, text }) => type === side && TWO_WORDS.test(text));
  const lines = new Set(telling.map(({ path, text }) => `${lastingName(path)} ${text.trim()}`));
  linesByEdits[side].set(edits, lines);
  return lines;
}

/** Many fixes name no culprit, but most go back to one of its files. */
export function seemsToMend(commit: Commit, suspects: Commit[]): boolean {
  return suspects.some((suspect) => sharesFile(commit, suspect)) || saysItMends(commit, suspects);
}
