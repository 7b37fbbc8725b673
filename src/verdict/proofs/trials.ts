import { isBuildError } from "../../log/failure.js";
import { endedUnmended, passedUnchanged } from "../age.js";
import { bisect, type Bisection } from "../bisect.js";
import type { Accusation, Doubt, Grounds } from "../evidence.js";
import { knownCourse, knownFiles, specificFailure } from "../known.js";
import { saysItMends, takesBack } from "../mends.js";
import {
  commitsBetween,
  isCommitOf,
  mayBeRace,
  positionOf,
  showsFailure,
  type Course,
} from "../range.js";
import { canReach } from "../reach.js";
import type { Circumstances, Scene } from "../scene.js";
import { measure } from "../signals/measure.js";
import type { Commit } from "../timeline.js";
import { mayBeSecondCulprit } from "./other-builds.js";

// What rebuilds of older commits say about one change.

/** What may be a race has to fail this often, with no pass, before the parent clears anybody. */
const FAILURES_OF_STEADY_RACE = 6;

type Proven = Extract<Bisection, { state: "proven" }>;

export function provenGuilty(scene: Scene): Accusation | null {
  const proven = findProven(scene);
  if (!proven || !isCommitOf(scene, proven.culprit)) return null;
  return { rule: "bisected", failed: proven.failed, passed: proven.passed };
}

export function otherCommitBisected(scene: Scene): Grounds | null {
  const { course, failure } = scene;
  const proven = findProven(scene);
  const position = course && positionOf(scene, course);
  if (!course || !proven || position === null || isCommitOf(scene, proven.culprit)) return null;
  // A later commit may have a failure of its own that looks just like a generic one.
  const isTold = specificFailure(failure) !== null || failure.tests.length > 0;
  const isLater = position > proven.failed.position;
  if (isLater && (!isTold || mayBreakAgain(scene, course, proven))) return null;
  if (!isLater && mayHavePassedByLuck(scene, course)) return null;
  return { rule: "other-commit", commit: proven.culprit, passed: proven.passed, how: "parent" };
}

/**
 * A bisection is asked for because the commits of a batch look alike. So within the culprit's own
 * batch, a shared file is no sign of a mend.
 */
function mayBreakAgain(scene: Scene, course: Course, { culprit, failed }: Proven): boolean {
  const isLaterBatch = course.before.some(
    ({ isTrial, position }) => !isTrial && position >= failed.position,
  );
  if (isLaterBatch) return mayBeSecondCulprit(scene, course, culprit);
  const since = commitsBetween(course, failed.position, course.position);
  const mayMend = (commit: Commit) =>
    !knownFiles(commit) || saysItMends(commit, [culprit]) || takesBack(commit, culprit);
  return since.some(mayMend);
}

/** The parent's passes held the change. If that brought in a race, they may have been luck. */
function mayHavePassedByLuck(scene: Scene, course: Course): boolean {
  if (!canReach(scene.change, scene)) return false;
  const isDoubtful = mayBeRace(scene.failure) || isLinkedToTest(scene);
  const isSteady = !isDoubtful || countFailures(course) >= FAILURES_OF_STEADY_RACE;
  return !isSteady || endedUnmended(scene, course);
}

/** A change with a signal may have made the test flaky. A build error cannot pass by luck. */
function isLinkedToTest(scene: Scene): boolean {
  return !isBuildError(scene.failure) && measure(scene.change, scene).length > 0;
}

/** A search starts because builds failed, so those before it are a biased sample and count as one. */
function countFailures({ trials, streak }: Course): number {
  const own = trials.filter(({ otherBuilder }) => otherBuilder === null);
  const searchedAt = Math.min(...own.map(({ finishedAt }) => finishedAt));
  const since = streak.filter(({ finishedAt }) => finishedAt >= searchedAt);
  return 1 + new Set([...since, ...own.filter(showsFailure)]).size;
}

/** A single trial proves nothing, but it is enough to stop blaming the change. */
export function triedOtherwise(scene: Scene): Doubt | null {
  const { course } = scene;
  const position = course && positionOf(scene, course);
  if (!course || position === null) return null;
  const without = course.trials.find((each) => each.position < position && showsFailure(each));
  if (without) return { rule: "red-before", build: without };

  // A pull request may have several commits, and a pass speaks only if it holds them all.
  const last = course.commits.findLastIndex((commit) => isCommitOf(scene, commit));
  const passed = course.trials.find(
    (each) => each.position >= last && each.position < course.range.end && each.shows === "absent",
  );
  return passed ? { rule: "passed-with-it", build: passed } : null;
}

export function findProven(circumstances: Circumstances): Proven | null {
  const { failure, bisected = [] } = circumstances;
  const course = knownCourse(circumstances.course);
  if (!course || course.trials.length === 0) return null;
  if (failure.kind === "infrastructure" || passedUnchanged(circumstances)) return null;
  const own = bisect(course, circumstances);
  if (own?.state === "proven") return own;
  if (own?.state === "contradicted" || !specificFailure(failure)) return null;

  // A bisection on another builder holds here too, if its culprit is in this range.
  const elsewhere = course.trials.filter(({ otherBuilder }) => otherBuilder !== null);
  for (const ending of bisected) {
    const culprit = course.range.commits.find(({ sha }) => sha === ending.sha);
    const failed = elsewhere.find((each) => each.url === ending.failedUrl && showsFailure(each));
    const passed = elsewhere.find(({ url }) => url === ending.passedUrl);
    if (culprit && failed && passed) return { state: "proven", culprit, failed, passed };
  }
  return null;
}
