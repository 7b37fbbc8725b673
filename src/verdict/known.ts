import type { Fingerprinted } from "../history/fingerprint.js";
import type { Failure } from "../log/failure.js";
import { TOO_MANY_DETAILS } from "../log/select/details.js";
import type { Diff } from "./change.js";
import type { Course } from "./range.js";
import type { ReportFacts } from "./scene.js";
import type { Commit } from "./timeline.js";

declare const checked: unique symbol;

/**
 * A fact that is known in full. Only the functions of this file make one, and proofs are built from
 * nothing else. So an empty list that stands for "not known" can never pass for "none".
 */
export type Known<T> = T & { readonly [checked]: true };

function knownIf<T extends object>(value: T, isKnown: boolean): Known<T> | null {
  return isKnown ? (value as Known<T>) : null;
}

/** Every real change touches something, so a list with no file is a list that is missing. */
export function knownFiles<T extends Diff>(diff: T): Known<T> | null {
  return knownIf(diff, diff.filesComplete && diff.files.length > 0);
}

export function knownCommits(commits: Commit[]): Known<Commit>[] | null {
  const known = commits.flatMap((commit) => knownFiles(commit) ?? []);
  return known.length === commits.length ? known : null;
}

/** Buildbot's own changes leave commits out, so only git can say what lies between two builds. */
export function knownCourse(course: Course | null): Known<Course> | null {
  return course && knownIf(course, course.source === "git");
}

/**
 * A generic failure looks like many others, so seeing it elsewhere says nothing. Nor does a guessed
 * cause, as the line that tells two faults apart may be another one.
 */
export function specificFailure(failure: Fingerprinted): Known<Fingerprinted> | null {
  return knownIf(failure, !failure.generic && failure.certain);
}

/** Whether another sighting of a fingerprint had all that this one has, such as each further error. */
export function hadDetailsOf(
  { details = [] }: Pick<Failure, "details">,
  other: Pick<Failure, "details"> | undefined,
): boolean {
  return details.every((key) => key !== TOO_MANY_DETAILS && other?.details?.includes(key));
}

/** A reporter's report in which no failure was left unread, and whose build has no more to tell. */
export function fullyRead(report: ReportFacts): Known<ReportFacts> | null {
  const { source, hasUnread, build } = report;
  const isBuildRead = build === null || (build.logsComplete && !build.isAwaited);
  return knownIf(report, source === "reporter" && !hasUnread && isBuildRead);
}
