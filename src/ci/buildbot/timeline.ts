import type { Commit } from "../../verdict/build.js";
import type { BuildResource, Change } from "./resources.js";

export interface Placed {
  build: BuildResource;
  /** What brought its revision to the branch. Null when it has the reported revision itself. */
  change: Change | null;
}

export interface Timeline {
  /** What brought the reported revision to the branch, if the master knows. */
  origin: Change | null;
  /** Newest first. */
  older: Placed[];
  /** Oldest first. */
  holding: Placed[];
}

/** A build, and the change that its source stamp came from, unless it was forced. */
export interface Sourced {
  build: BuildResource;
  trigger: Change | null;
}

/**
 * Orders builds by where their revisions stand on the reported build's branch, and leaves out any
 * that cannot be placed. Build numbers do not tell: anyone may rebuild old code.
 */
export function timelineOf(reported: Sourced, others: Sourced[]): Timeline {
  const { revision } = reported.build.properties;
  const origin = reported.trigger?.revision === revision ? reported.trigger : null;
  const changes = others
    .flatMap(({ trigger }) => (trigger && origin && isSameBranch(trigger, origin) ? [trigger] : []))
    .sort((a, b) => a.changeid - b.changeid);
  const placed = others.flatMap(({ build }): Placed[] => {
    const built = build.properties.revision;
    if (built === revision) return [{ build, change: null }];
    const change = changes.find((each) => built !== null && each.revision === built);
    return change ? [{ build, change }] : [];
  });
  const distance = ({ change }: Placed) =>
    change && origin ? change.changeid - origin.changeid : 0;
  placed.sort((a, b) => distance(a) - distance(b) || a.build.number - b.build.number);
  return {
    origin,
    older: placed.filter((each) => distance(each) < 0).reverse(),
    holding: placed.filter((each) => distance(each) >= 0),
  };
}

/**
 * The commits after `origin` up to `last`, or null unless `range` holds them all.
 *
 * A build's own `changes` cannot serve. They start at the last green build, and follow parent links
 * that pass over every change of another `project`, which LLVM sets to the directories touched.
 */
export function commitsUpTo(last: Change, origin: Change, range: Change[]): Commit[] | null {
  // Pushes can be announced out of order, and then `last` may not hold `origin` at all.
  if (last.when_timestamp < origin.when_timestamp) return null;
  const between = range.filter(
    (each) => isSameBranch(each, origin) && each.changeid <= last.changeid,
  );
  if (between.at(-1)?.changeid !== last.changeid) return null;
  const commits = between.flatMap(({ revision, comments, files }) =>
    revision ? [{ revision, message: comments, files }] : [],
  );
  return commits.length === between.length ? commits : null;
}

function isSameBranch(a: Change, b: Change): boolean {
  return a.branch === b.branch && a.repository === b.repository && a.codebase === b.codebase;
}
