// Where the order of the suspects matters. One commit writes a call, and another changes what it
// calls. Each was sound by itself, so the build broke at the later one, whichever line the error is on.
import type { Diff } from "./change.js";
import { isTestPath } from "./match-path.js";
import { findEdits, readEdits } from "./signals/read-edits.js";
import { pathOf, type Link } from "./signals/signal.js";
import { titleOf, type Commit } from "./timeline.js";

const PULL_NUMBER = / \(#\d+\)$/;

interface Linked {
  commit: Diff;
  links: Link[];
}

/** The suspects whose code was sound until another commit met it. `suspects` are oldest first. */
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
  const code = new Set(codeOf(suspect.commit));
  return suspects
    .slice(index + 1)
    .some(
      ({ commit, links }) =>
        links.some(({ measure }) => measure === "tested") &&
        codeOf(commit).some((path) => code.has(path)),
    );
}

function codeOf(diff: Diff): string[] {
  return readEdits(diff).files.flatMap(({ path, isAltered, isDocumentation }) =>
    isAltered && !isDocumentation && !isTestPath(path) ? path : [],
  );
}

/** The commits whose revert is in the range too. `undone` also holds the reverts that left nothing. */
export function findReverted(commits: Commit[]): Record<"undone" | "partlyUndone", Set<Commit>> {
  const byTitle = new Map<string, Commit>();
  const [undone, partlyUndone] = [new Set<Commit>(), new Set<Commit>()];
  for (const commit of commits) {
    const title = titleOf(commit).replace(PULL_NUMBER, "");
    const quoted = /^Revert:? "(.+)"$/i.exec(title)?.[1]?.replace(PULL_NUMBER, "");
    const reverted = quoted === undefined ? undefined : byTitle.get(quoted);
    if (reverted && !undone.has(reverted)) {
      if (cancelOut(reverted, commit)) undone.add(reverted).add(commit);
      else partlyUndone.add(reverted);
    }
    if (!undone.has(commit)) byTitle.set(title, commit);
  }
  return { undone, partlyUndone };
}

/** A revert that met a conflict may leave lines behind, and those can break a build. */
function cancelOut(commit: Diff, revert: Diff): boolean {
  const pathsOf = ({ files }: Diff) => String(files.map(({ path }) => path).sort());
  const files = [...readEdits(commit).files, ...readEdits(revert).files];
  const balance = new Map<string, number>();
  for (const { path, type, text } of files.flatMap(({ edits }) => edits)) {
    const line = `${path} ${text.trim()}`;
    balance.set(line, (balance.get(line) ?? 0) + (type === "add" ? 1 : -1));
  }
  return pathsOf(commit) === pathsOf(revert) && [...balance.values()].every((net) => net === 0);
}
