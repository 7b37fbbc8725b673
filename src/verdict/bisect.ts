import { standingSightings } from "../history/resolutions.js";
import { isBuildError } from "../log/failure.js";
import { reportedPart } from "./age.js";
import { canMachineCause } from "./proofs/machine.js";
import {
  couldHaveShown,
  mayBeRace,
  showsFailure,
  workersShowing,
  type Course,
  type PlacedBuild,
} from "./range.js";
import type { Circumstances } from "./scene.js";
import type { Commit } from "./timeline.js";

/** What the trial builds of a range show so far. */
export type Bisection =
  /** `next` is the commit to build. With one suspect left, that build is a confirmation. */
  | { state: "open"; suspects: Commit[]; next: Commit }
  | { state: "proven"; culprit: Commit; failed: PlacedBuild; passed: PlacedBuild }
  /** The builds that could tell these apart fail for another reason. */
  | { state: "stuck"; suspects: Commit[] }
  /** It passed with all the code of a build that failed. Null stands for the reported build. */
  | { state: "contradicted"; passed: PlacedBuild; failed: PlacedBuild | null };

type Searched = Pick<Circumstances, "failure" | "incident">;

/** How often the failure must show with the culprit, and be absent at the culprit's parent. */
interface Confirmation {
  failures: number;
  passes: number;
}

// A race that an earlier commit brought in can pass at the parent by chance. The less else there is
// to go on, the more results have to agree.
const EXPECTED: Confirmation = { failures: 2, passes: 1 };
const SURPRISING: Confirmation = { failures: 3, passes: 2 };
const INTERMITTENT: Confirmation = { failures: 5, passes: 3 };

/** Null when the range has no known start, so that there is nothing to search. */
export function bisect(course: Course, searched: Searched): Bisection | null {
  const { failure } = searched;
  const { commits, range } = course;
  const { lastGood } = range;
  if (!range.isWhole || !lastGood) return null;
  const trials = course.trials.filter(({ otherBuilder }) => otherBuilder === null);
  const failed = trials.filter(showsFailure);
  const passed = trials.filter(({ shows }) => shows === "absent");

  const firstFailed = failed.toSorted(byPosition)[0];
  const bad = Math.min(range.end, firstFailed?.position ?? Infinity);
  const lastPassed = [lastGood, ...passed].toSorted(byPosition).at(-1) ?? lastGood;
  const good = lastPassed.position;
  if (good >= bad) {
    const regular = [...course.streak, ...course.elsewhere].find((each) => each.position === bad);
    const shown = firstFailed?.position === bad ? firstFailed : (regular ?? null);
    return { state: "contradicted", passed: lastPassed, failed: shown };
  }

  const suspects = commits.slice(good + 1, bad + 1);
  const skipped = trials.filter(({ shows }) => shows === "unknown").map(({ position }) => position);
  const tryAt = (position: number | undefined): Bisection => {
    const next = position === undefined || skipped.includes(position) ? null : commits[position];
    return next ? { state: "open", suspects, next } : { state: "stuck", suspects };
  };
  const [culprit, another] = suspects;
  if (!culprit || another)
    return tryAt(candidates(course, good, bad).find((position) => !skipped.includes(position)));

  // Both sides need a trial, as a forced build may not do what the regular ones do.
  const needed = confirmationFor(culprit, course, searched);
  const failedThere = failed.find(({ position }) => position === bad);
  const passesAtParent = [...new Set([...passed, lastGood])].filter((it) => it.position === good);
  const passes = passesAtParent.filter((pass) =>
    canMachineCause(failure)
      ? workersShowing(course).has(pass.worker ?? "")
      : couldHaveShown(pass, course),
  );
  const passedThere = passes.find(({ isTrial }) => isTrial);
  // The reported build is one more. Its neighbours are not, as a run of bad luck starts a search.
  const failures = failed.length + 1;
  // Passes on other workers count once a second worker has failed, so both sides take turns.
  const uncounted = passesAtParent.filter((pass) => pass.isTrial && !passes.includes(pass));
  if (!failedThere || uncounted.length > failed.length) return tryAt(bad);
  if (!passedThere || passes.length < needed.passes) return tryAt(good);
  if (failures < needed.failures) return tryAt(bad);
  return { state: "proven", culprit, failed: failedThere, passed: passedThere };
}

/** Enough for a search with some commits skipped, and for the longest confirmation. */
export function mostBuildsFor({ position }: Course): number {
  const confirming = INTERMITTENT.failures + INTERMITTENT.passes;
  return 2 * Math.ceil(Math.log2(position + 1)) + confirming;
}

/** The positions worth building, best first: the likely suspect and its parent, then the middle. */
function candidates(course: Course, good: number, bad: number): number[] {
  const between = Array.from({ length: bad - good - 1 }, (_, index) => good + 1 + index);
  const middle = Math.ceil((good + bad) / 2);
  const guess = likelySuspect(course);
  const at = guess ? course.commits.indexOf(guess) : -Infinity;
  const guessed = at > good && at <= bad ? [at, at - 1] : [];
  return [
    ...guessed.filter((position) => between.includes(position)),
    ...between.sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle)),
  ];
}

/** The first in rank, if it has a kind of signal that the second lacks. */
function likelySuspect({ ranking }: Course): Commit | null {
  const [first, second] = ranking.suspects;
  const standsOut = first?.signals.some(
    ({ rule }) => !second?.signals.some((s) => s.rule === rule),
  );
  return ranking.leader?.commit ?? (first && standsOut ? first.commit : null);
}

function confirmationFor(culprit: Commit, course: Course, searched: Searched): Confirmation {
  const { failure, incident } = searched;
  if (isBuildError(failure)) return EXPECTED;
  const start = course.range.lastGood?.position ?? -1;
  const cameAndWent = [...course.before, ...course.elsewhere].some(
    (build) => build.position <= start && showsFailure(build),
  );
  const greenAt = course.range.lastGood?.finishedAt ?? 0;
  const wasSeen =
    incident !== null && standingSightings(reportedPart(incident), greenAt).length > 0;
  if (cameAndWent || wasSeen || failure.kind === "timeout") return INTERMITTENT;
  return isExpected(culprit, course) && !mayBeRace(failure) ? EXPECTED : SURPRISING;
}

/** It was likelier than all else, and nothing points at a commit that its parent holds. */
function isExpected(culprit: Commit, { commits, ranking: { leader, suspects } }: Course): boolean {
  const earlier = commits.slice(0, commits.indexOf(culprit));
  const hasRival = suspects.some(
    (each) => each.signals.length > 0 && earlier.includes(each.commit),
  );
  return leader?.commit === culprit && leader.score > 1 / 2 && !hasRival;
}

function byPosition(a: PlacedBuild, b: PlacedBuild): number {
  return a.position - b.position;
}
