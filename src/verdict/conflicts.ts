// The cases in which the order of the suspects matters.
import { withoutPullNumber } from "../history/claims.js";
import type { Diff, EditedLine } from "./change.js";
import { isTestPath } from "./match-path.js";
import { alteredCode, findEdits, readEdits } from "./signals/read-edits.js";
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
}

/**
 * Pairs the commits of a range with their reverts. `missing` are the names that the error misses: a
 * revert does not cancel out if it removes one that a commit in between has edited too.
 */
export function findReverted(commits: Commit[], missing: string[] = []): Reverted {
  const [left, inPart] = [new Map<Commit, Diff>(), new Set<Commit>()];
  const standing: Commit[] = [];
  for (const commit of commits) {
    const original = findOriginal(commit, standing);
    standing.push(commit);
    if (!original) continue;
    const between = standing.slice(standing.indexOf(original) + 1, -1);
    const isNeeded = (name: string) =>
      addsUse(original, name) &&
      between.some((each) => findEdits(name, readEdits(each)).length > 0);
    if (missing.some(isNeeded)) continue;
    const rest = restOfRevert(commit, original);
    if (!rest) inPart.add(original);
    else {
      left.set(original, { files: [], filesComplete: true }).set(commit, rest);
      standing.splice(standing.indexOf(original), Infinity, ...between);
    }
  }
  return { left, inPart };
}

function findOriginal(revert: Commit, earlier: Commit[]): Commit | undefined {
  const quoted = /^Revert:? "(.+)"$/i.exec(withoutPullNumber(titleOf(revert)))?.[1];
  const isQuoted = (each: Commit) =>
    quoted !== undefined && withoutPullNumber(titleOf(each)) === withoutPullNumber(quoted);
  return earlier.findLast((each) => isQuoted(each) || undoes(revert, each));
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
