import type { Fingerprinted } from "../history/fingerprint.js";
import { areOfOneSuite, subjectsOf } from "../history/subjects.js";
import { isBuildError } from "../log/failure.js";
import type { BuildStep, BuildSummary, FinishedBuild } from "../verdict/build.js";
import type { ResultSuspect } from "./result.js";

const MOST_TESTS_KEPT = 50;

export type StreakFailure = Pick<
  Fingerprinted,
  | "fingerprint"
  | "generic"
  | "kind"
  | "summary"
  | "cause"
  | "location"
  | "tests"
  | "targets"
  | "workerFault"
>;

/** One builder's run of builds that show one failure. */
export interface Streak {
  failure: StreakFailure;
  /** The steps that failed in `opened`. */
  steps: string[];
  /** The fingerprints of the failures that do not hide it, as they showed beside it or it hid them. */
  notHiddenBy?: string[] | undefined;
  /** The first build in which the App saw the failure. It has a thread, which is judged. */
  opened: BuildSummary;
  /** The newest build that shows the failure. */
  last: BuildSummary;
  /** The first build without it. Null while the builder is red. */
  end: BuildSummary | null;
  /** Set if the newest build stopped before it could show the failure. */
  hiddenBy: BuildSummary | null;
  /** What failed in the same place until this took over. */
  formerCause: string | null;
  /** It ended only because another cause took over. */
  isReplaced: boolean;
  /** The report of `opened` stands on a suspect's pull request too. */
  isAttached: boolean;
  /** False if the builder had the failure already when the App began to follow it. */
  isLive: boolean;
  /** The builder is tagged `silent`. */
  isSilent: boolean;
  /** Null until the builds and commits around it have been read. */
  review: StreakReview | null;
}

/** What the builds and commits around a streak say about its failure. */
export interface StreakReview {
  /** The builder's oldest build with the failure, which may be from before the App looked. */
  first: { number: number; url: string; finishedAt: number | null };
  suspects: ResultSuspect[];
  /** False when the culprit may be missing from the suspects. */
  isRangeWhole: boolean;
  /** It follows from the code, or has shown twice. */
  isRepeatable: boolean;
  /** It goes on at a revision at which other builders are free of it again. */
  outlastsOthers?: boolean | undefined;
  signature: string | null;
  /** Later builds can add nothing. */
  isSettled: boolean;
}

/** What a failed build showed. */
export interface FailedBuild {
  /** Without those that cannot fail the build. */
  steps: BuildStep[];
  failures: StreakFailure[];
  logsComplete: boolean;
}

/** Stands in for the failure of a build whose logs show none. */
export const UNREAD_FAILURE: StreakFailure = {
  ...{ fingerprint: "unread", generic: true, kind: "unknown" },
  summary: "The build failed, and its logs do not say why",
  ...{ cause: null, location: null, tests: [], targets: [], workerFault: null },
};

export function toStreakFailure(failure: Fingerprinted): StreakFailure {
  const { fingerprint, generic, kind, summary, cause, location, workerFault } = failure;
  return {
    ...{ fingerprint, generic, kind, summary, cause, location, workerFault },
    tests: failure.tests.slice(0, MOST_TESTS_KEPT),
    targets: failure.targets.slice(0, MOST_TESTS_KEPT),
  };
}

/** A generic fingerprint fits unrelated faults, so then the tests or targets must agree too. */
export function isSameFailure(one: StreakFailure, other: StreakFailure): boolean {
  if (one.fingerprint !== other.fingerprint) return false;
  const isBare = subjectsOf(one).length === 0 || subjectsOf(other).length === 0;
  return !one.generic || isBare || sharesSubject(one, other);
}

export function sharesSubject(one: StreakFailure, other: StreakFailure): boolean {
  const subjects = subjectsOf(other);
  return subjectsOf(one).some((subject) => subjects.includes(subject));
}

/** `others` are the builder's earlier streaks, one of which this may take over from. */
export function beginStreak(
  failure: StreakFailure,
  { isLive, isSilent, ...build }: FinishedBuild,
  failed: FailedBuild,
  others: Streak[],
): Streak {
  const former = others.find((other) => {
    const fate = other.end === null && build.number > other.last.number && fateOf(other, failed);
    return fate && fate.is === "replaced" && fate.successor === failure;
  });
  const red = others.flatMap((other) => (other.end ? [] : other.failure.fingerprint));
  const failedSteps = failed.steps.filter(({ result }) =>
    ["failure", "exception"].includes(result),
  );
  return {
    ...{ failure, isLive, isSilent, opened: build, last: build },
    steps: failedSteps.map(({ name }) => name),
    notHiddenBy: withFingerprints(failed.failures, red),
    formerCause: former?.failure.summary ?? null,
    ...{ end: null, hiddenBy: null, isReplaced: false, isAttached: false, review: null },
  };
}

/** A re-run of a GitHub Actions job keeps the number of its run. */
export function isAfter(one: BuildSummary, other: BuildSummary): boolean {
  return (one.number - other.number || (one.finishedAt ?? 0) - (other.finishedAt ?? 0)) > 0;
}

/** A streak after one more build of its builder. `failed` is null for a green build. */
export function advance(streak: Streak, build: BuildSummary, failed: FailedBuild | null): Streak {
  const { last, end } = streak;
  // Builds finish out of order, so this one may lie before the end that is known.
  if (!isAfter(build, last) || (end && !isAfter(end, build))) return streak;
  switch (failed ? fateOf(streak, failed).is : "gone") {
    case "shown":
      return {
        ...streak,
        last: build,
        hiddenBy: null,
        notHiddenBy: withFingerprints(failed?.failures, streak.notHiddenBy),
      };
    case "hidden":
      return end ? streak : { ...streak, hiddenBy: build };
    case "replaced":
      return { ...streak, end: build, hiddenBy: null, isReplaced: true };
    case "gone":
      return { ...streak, end: build, hiddenBy: null, isReplaced: false };
  }
}

/** Whether a build's failure is part of a streak. `branch` holds the builder's other builds. */
export function covers(
  streak: Streak,
  failure: StreakFailure,
  build: BuildSummary,
  branch: BuildSummary[],
): boolean {
  const isPassBetween = ({ number, result }: BuildSummary) =>
    number > build.number &&
    number < streak.opened.number &&
    (result === "success" || result === "warnings");
  return (
    isSameFailure(streak.failure, failure) &&
    (streak.end === null || isAfter(streak.end, build)) &&
    !branch.some(isPassBetween)
  );
}

type Fate = { is: "shown" | "gone" | "hidden" } | { is: "replaced"; successor: StreakFailure };

/** What became of a streak's failure in a later failed build. */
function fateOf(streak: Streak, { steps, failures, logsComplete }: FailedBuild): Fate {
  const { failure } = streak;
  if (failures.some((each) => isSameFailure(each, failure))) return { is: "shown" };

  const resultOf = (name: string) => steps.find((step) => step.name === name)?.result;
  const results = streak.steps.map(resultOf);
  const hasPassed = results.every((result) => result === "success" || result === "warnings");
  if (results.length > 0 && hasPassed) return { is: "gone" };
  const own = failures.filter(({ workerFault }) => workerFault === null);
  // A fault of the machine is over once the build fails for a reason of its own.
  if (failure.workerFault && own.length > 0) return { is: "gone" };
  if (results.length > 0 && !results.includes("failure")) return { is: "hidden" };

  const successor = own.find((each) => sharesSubject(each, failure));
  if (successor) return { is: "replaced", successor };
  const [first] = failure.workerFault ? failures : own;
  if (!first || !logsComplete) return { is: "hidden" };
  const mayHide = (other: StreakFailure) =>
    !streak.notHiddenBy?.includes(other.fingerprint) && !isPast(other, failure);
  if (own.length > 0 && !own.every(mayHide)) return { is: "gone" };
  const isElsewhere =
    first.kind === failure.kind && first.location?.file !== failure.location?.file;
  const isHidden =
    hasTests(failure) || (isBuildError(failure) && (first === UNREAD_FAILURE || isElsewhere));
  return isHidden ? { is: "hidden" } : { is: "replaced", successor: first };
}

/** One step may both build and test. Only a failed test shows that it got as far as the tests. */
function isPast(shown: StreakFailure, failure: StreakFailure): boolean {
  return hasTests(failure) ? areOfOneSuite(shown, failure) : hasTests(shown);
}

function withFingerprints(failures: StreakFailure[] = [], known: string[] = []): string[] {
  const shown = failures.map(({ fingerprint }) => fingerprint);
  return [...new Set([...shown, ...known])].slice(0, MOST_TESTS_KEPT);
}

function hasTests({ tests }: StreakFailure): boolean {
  return tests.length > 0;
}
