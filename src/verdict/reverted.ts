// A range may hold a commit and its revert.
import { withoutPullNumber } from "../history/claims.js";
import { isTranslationUnit } from "../log/toolchains/c-compilers.js";
import type { Diff, EditedLine } from "./change.js";
import { findDeclaration } from "./signals/edits-declaration.js";
import { addsUse, findEdits, IDENTIFIER, readEdits } from "./signals/read-edits.js";
import { isDistinctive, isKeyword } from "./signals/read-names.js";
import { breaksOldCode, editOf, isOnFailingLine, type Link } from "./signals/signal.js";
import { titleOf, type Commit } from "./timeline.js";

export interface Reverted {
  /** What still counts of a commit that was reverted whole, which is nothing, and of its revert. */
  left: Map<Commit, Diff>;
  /** A revert that met a conflict may leave lines behind, and those can break a build. */
  inPart: Set<Commit>;
  /** They came between a commit and its revert, and were sound until the revert. */
  reliant: Set<Commit>;
}

const NOTHING: Diff = { files: [], filesComplete: true };

/**
 * Pairs the commits of a range with their reverts. A revert counts in full if a commit in between has
 * begun to rely on what it removes. `missing` are the names that the error misses.
 */
export function findReverted(
  commits: Commit[],
  missing: string[] = [],
  links = new Map<Commit, Link[]>(),
): Reverted {
  const [left, inPart, reliant] = [new Map<Commit, Diff>(), new Set<Commit>(), new Set<Commit>()];
  const standing: Commit[] = [];
  for (const commit of commits) {
    const original = findOriginal(commit, standing);
    standing.push(commit);
    if (!original) continue;
    const between = standing.slice(standing.indexOf(original) + 1, -1);
    const needed = missing.filter((name) => mayProvide(original, name));
    const isCause = links.get(commit)?.some(mayHaveBeenNeeded) === true;
    const users = between.filter(
      (each) =>
        needed.some((name) => findEdits(name, readEdits(each)).length > 0) ||
        (links.get(each) ?? []).some((link) =>
          isCause ? link.measure !== "area" : reliesOn(link, original),
        ),
    );
    for (const user of users) reliant.add(user);
    const rest = restOfRevert(commit, original);
    if (!rest) inPart.add(original);
    else left.set(original, NOTHING);
    if (!rest || users.length > 0) continue;
    left.set(commit, rest);
    standing.splice(standing.indexOf(original), Infinity, ...between);
  }
  return { left, inPart, reliant };
}

/** Many patches use a short name such as that of a namespace, and only its declaration provides it. */
function mayProvide(commit: Diff, name: string): boolean {
  if (!addsUse(commit, name)) return false;
  const found = findEdits(name, readEdits(commit));
  return isDistinctive(name) || findDeclaration(found, name) !== undefined;
}

/** Nothing in a commit's patch shows which library it needs, so a dropped one always counts. */
function mayHaveBeenNeeded(link: Link): boolean {
  return breaksOldCode(link) || link.signal.rule === "removes-build-input";
}

/** The failing line uses a name that an earlier commit declared. */
function reliesOn(link: Link, earlier: Diff): boolean {
  const line = editOf(link.signal);
  if (!line || !isOnFailingLine(link)) return false;
  const mayShare = ({ type, path }: EditedLine, name: string) =>
    type === "add" && (path === line.path || !isTranslationUnit(path) || isDistinctive(name));
  return (line.text.match(IDENTIFIER) ?? []).some((name) => {
    const added = findEdits(name, readEdits(earlier)).filter((edit) => mayShare(edit, name));
    return !isKeyword(name) && findDeclaration(added, name) !== undefined;
  });
}

function findOriginal(revert: Commit, earlier: Commit[]): Commit | undefined {
  const quoted = /^Revert:? "(.+)"$/i.exec(withoutPullNumber(titleOf(revert)))?.[1];
  const isQuoted = (each: Commit) =>
    quoted !== undefined && withoutPullNumber(titleOf(each)) === withoutPullNumber(quoted);
  return earlier.findLast(
    (each) => isQuoted(each) || undoes(revert, each) || movesBack(revert, each),
  );
}

function movesBack(later: Diff, earlier: Diff): boolean {
  const { formerPaths, files } = readEdits(later);
  // A moved file is listed twice.
  const isOnlyMoves = files.length > 0 && files.length === 2 * formerPaths.size;
  if (!isOnlyMoves || files.length !== earlier.files.length) return false;
  const undone = readEdits(earlier).formerPaths;
  return [...formerPaths].every(([to, from]) => undone.get(from) === to);
}

/** Whatever its title, a commit is a revert if it has the very edits of another, the other way round. */
function undoes(later: Diff, earlier: Diff): boolean {
  if (later.files.length === 0 || later.files.length !== earlier.files.length) return false;
  if (later.files.some(({ path }, at) => path !== earlier.files[at]?.path)) return false;
  const originals = readEdits(earlier).files;
  const textOf = (edits: EditedLine[], side: EditedLine["type"]) =>
    edits.flatMap(({ type, text }) => (type === side ? text : [])).join("\n");
  return readEdits(later).files.every(({ edits }, at) => {
    const undone = originals[at]?.edits ?? [];
    if (edits.length !== undone.length) return false;
    const [added, removed] = [textOf(edits, "add"), textOf(edits, "del")];
    // A line that was moved twice need not be back in its place.
    return (
      added !== removed && added === textOf(undone, "del") && removed === textOf(undone, "add")
    );
  });
}

/** The files in which a revert does more than to undo. Null if it leaves some of the original. */
function restOfRevert(revert: Diff, original: Diff): Diff | null {
  const reverted = new Map(readEdits(revert).files.map(({ path, edits }) => [path, edits]));
  const restored = new Set<string>();
  for (const { path, edits } of readEdits(original).files) {
    const balance = new Map<string, number>();
    for (const { type, text } of [...edits, ...(reverted.get(path) ?? [])])
      balance.set(text.trim(), (balance.get(text.trim()) ?? 0) + (type === "add" ? 1 : -1));
    const staysIn = ({ text }: EditedLine) => balance.get(text.trim()) !== 0;
    if (!reverted.has(path) || edits.some(staysIn)) return null;
    if ([...balance.values()].every((net) => net === 0)) restored.add(path);
  }
  return { files: revert.files.filter(({ path }) => !restored.has(path)), filesComplete: true };
}
