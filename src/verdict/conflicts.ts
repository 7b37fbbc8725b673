// The cases in which the order of the suspects matters.
import { withoutPullNumber } from "../history/claims.js";
import { isTranslationUnit } from "../log/toolchains/c-compilers.js";
import type { Diff, EditedLine } from "./change.js";
import { isTestPath } from "./match-path.js";
import { findDeclaration } from "./signals/edits-declaration.js";
import { alteredCode, findEdits, IDENTIFIER, readEdits } from "./signals/read-edits.js";
import { isDistinctive, isKeyword } from "./signals/read-names.js";
import { pathOf, type Link } from "./signals/signal.js";
import { titleOf, type Commit } from "./timeline.js";

interface Linked {
  commit: Diff;
  links: Link[];
}

/**
 * One commit writes a call, and another changes what it calls. Each was sound by itself, so the
 * build broke at the later one. This gives the other suspects. `suspects` are oldest first.
 */
export function findOvertaken(suspects: Linked[]): Set<Diff> {
  const declarers = suspects.filter(({ links }) => links.some((link) => link.redeclares));
  const [first] = declarers;
  if (!first) return new Set();
  const names = first.links.flatMap(({ redeclares }) => redeclares?.name ?? []);
  const users = suspects
    .slice(suspects.indexOf(first) + 1)
    .filter(({ commit }) => names.length === 0 || names.some((name) => addsUse(commit, name)));
  const writers = users.filter(({ links }) => links.some(isOnFailingLine));
  const breakers = writers.length > 0 ? writers : [...declarers, ...users];
  return new Set(suspects.filter((each) => !breakers.includes(each)).map(({ commit }) => commit));
}

function isOnFailingLine({ measure, value }: Link): boolean {
  return (measure === "quote" || measure === "nearness") && value === 1;
}

/** The link tells how the commit may have broken code that it does not touch. */
function breaksOldCode({ measure, value, signal, redeclares }: Link): boolean {
  if (value < 0.5) return false;
  // A name that is removed and not redeclared may be a namesake.
  return redeclares !== undefined || (measure === "removal" && signal.rule !== "edits-symbol");
}

/** Another suspect shows how it may have broken the failing line, and this one only edits there. */
export function hasRivalCause(suspects: Linked[], index: number, overtaken: Set<Diff>): boolean {
  const hasCause = ({ commit, links }: Linked) =>
    !overtaken.has(commit) && links.some(breaksOldCode);
  const suspect = suspects[index];
  if (!suspect || hasCause(suspect)) return false;
  // Whoever writes the failing line after the rival's change has broken it.
  const rivals = suspect.links.some(isOnFailingLine) ? suspects.slice(index) : suspects;
  return rivals.some(hasCause);
}

/** To rewrite a line that used the name already is no new use. */
function addsUse(diff: Diff, name: string): boolean {
  const found = findEdits(name, readEdits(diff));
  return found.filter(({ type }) => type === "add").length > found.length / 2;
}

/**
 * A suspect edits the failing test, which may have passed then. A later one edits the code under
 * test, and goes back to a file of that suspect.
 */
export function mayBeBrokenLater(suspects: Linked[], index: number): boolean {
  const suspect = suspects[index];
  const isOfTest = ({ signal, measure }: Link) => measure === "file" && isTestPath(pathOf(signal));
  if (!suspect?.links.some(isOfTest)) return false;
  const code = new Set(alteredCode(readEdits(suspect.commit)));
  return suspects
    .slice(index + 1)
    .some(
      ({ commit, links }) =>
        links.some(({ measure }) => measure === "tested") &&
        alteredCode(readEdits(commit)).some((path) => code.has(path)),
    );
}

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
    const needed = missing.filter((name) => addsUse(original, name));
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

/** Nothing in a commit's patch shows which library it needs, so a dropped one always counts. */
function mayHaveBeenNeeded(link: Link): boolean {
  return breaksOldCode(link) || link.signal.rule === "removes-build-input";
}

/** The failing line uses a name that an earlier commit declared. */
function reliesOn(link: Link, earlier: Diff): boolean {
  const { signal } = link;
  const line = "edit" in signal ? signal.edit : "nearest" in signal ? signal.nearest : null;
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
  if (later.files.length !== earlier.files.length) return false;
  const moves = later.files.filter(({ movedTo }) => movedTo !== undefined);
  if (moves.length === 0 || moves.length < later.files.length / 2) return false;
  const places = new Map(earlier.files.map(({ path, movedTo }) => [path, movedTo]));
  return moves.every(({ path, movedTo = "" }) => places.get(movedTo) === path);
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
