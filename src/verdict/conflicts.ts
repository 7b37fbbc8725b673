// One commit writes a call, and another changes what it calls. Each was sound by itself, so the
// build broke at the later one, whichever line the error is on.
import type { Diff } from "./change.js";
import { findEdits, readEdits } from "./signals/read-edits.js";
import type { Link } from "./signals/signal.js";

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
