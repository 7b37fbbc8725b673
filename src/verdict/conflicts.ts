// The cases in which the order of the suspects matters.
import type { Diff } from "./change.js";
import { isTestPath } from "./match-path.js";
import { addsUse, alteredCode, readEdits } from "./signals/read-edits.js";
import { breaksOldCode, isOnFailingLine, pathOf, type Link } from "./signals/signal.js";

// Released under this module's name.
export { findReverted, type Reverted } from "./reverted.js";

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

/** The suspects that only edit near the failure, where another shows how it may have broken old code. */
export function findRivalled(suspects: Linked[], overtaken: Set<Diff>): Set<Diff> {
  const hasCause = ({ commit, links }: Linked) =>
    !overtaken.has(commit) && links.some(breaksOldCode);
  const lastCause = suspects.findLastIndex(hasCause);
  if (lastCause < 0) return new Set();
  // Whoever writes the failing line after the rival's change has broken it.
  const rivalled = suspects.filter(
    (each, index) => !hasCause(each) && (index < lastCause || !each.links.some(isOnFailingLine)),
  );
  return new Set(rivalled.map(({ commit }) => commit));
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
