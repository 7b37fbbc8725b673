import { claimsIn, isFixTitle, mentions } from "../../history/claims.js";
import { isMended } from "../../history/resolutions.js";
import { subjectsOf } from "../../history/subjects.js";
import { isDeterministic, passedUnchanged } from "../age.js";
import { findMending } from "../blame.js";
import { isDocs } from "../documents.js";
import type { Grounds } from "../evidence.js";
import {
  hadDetailsOf,
  knownCommits,
  knownCourse,
  knownFiles,
  specificFailure,
  type Known,
} from "../known.js";
import { isRevert, saysItMends, seemsToMend, sharesCode, takesBack } from "../mends.js";
import {
  byOtherBuilder,
  commitsBetween,
  commitsEnding,
  couldHaveShown,
  hasTwoOfOneBuilder,
  isCommitOf,
  mayBeRace,
  mayShowFailure,
  positionOf,
  possibleStreak,
  showsFailure,
  untilAbsent,
  type Course,
  type PlacedBuild,
} from "../range.js";
import { canReach } from "../reach.js";
import type { Scene } from "../scene.js";
import { measure } from "../signals/measure.js";
import { isStrong } from "../signals/signal.js";
import { titleOf, type Commit, type ShownFailure } from "../timeline.js";
import { witnessesOf } from "./recurs.js";
import { mayEchoAttempt, mayLandAgain, saysItLandsAgain } from "./relands.js";

// Released under this module's name.
export { mayLandAgain, saysItLandsAgain };

/** The builder's last build without the change had the same failure in the same tests. */
export function alreadyFailing(scene: Scene, course: Known<Course>): Grounds | null {
  const position = positionOf(scene, course);
  if (position === null || !specificFailure(scene.failure) || mayLandAgain(scene)) return null;
  // The machine's faults have a proof of their own, with its own conditions.
  if (scene.failure.kind === "infrastructure") return null;
  const build = untilAbsent(course.before).find((each) => each.position < position);
  if (!build || !showsFailure(build)) return null;
  // After a mend, what fails in the reported build may be a new fault.
  const since = commitsBetween(course, build.position, course.position);
  return mayHoldMend(since, scene, course) ? null : { rule: "failed-earlier", build };
}

/** A mend names its culprit, or else is known by its edits, or by another builder that it cured. */
function mayHoldMend(commits: Commit[], scene: Scene, course: Course): boolean {
  const { range } = course;
  if (commits.some((commit) => saysItMends(commit, range.commits))) return true;
  // The culprit may be older than any commit that is known.
  if (!range.isWhole && commits.some((commit) => isRevert(commit, scene.repository))) return true;
  const others = knownCommits(commits.filter((commit) => !isCommitOf(scene, commit)));
  if (!others) return true;
  if (others[0] && isCuredElsewhere(course, course.commits.indexOf(others[0]))) return true;
  const earlier = range.commits.filter((commit) => !commits.includes(commit));
  const paths = earlier.flatMap(({ files }) => files.map(({ path }) => path));
  const code = new Set(paths.filter((path) => !isDocs(path)));
  return others.some((commit) => {
    if (earlier.some((suspect) => takesBack(commit, suspect))) return true;
    const goesBack = commit.files.some(({ path }) => code.has(path));
    return measure(commit, scene).some((signal) => goesBack || isStrong(signal));
  });
}

/** Another builder may have shown it before a commit, and was free of it by the reported revision. */
function isCuredElsewhere(course: Course, position: number): boolean {
  return byOtherBuilder(course.others).some((builds) => {
    const earlier = builds.filter((build) => build.position < position).reverse();
    const isFree = ({ position: at, shows }: PlacedBuild) =>
      at >= position && at <= course.position && shows === "absent";
    return untilAbsent(earlier).some(mayShowFailure) && builds.some(isFree);
  });
}

/** The same worker passed the step with the change in, and with no code in between that matters. */
export function passedAgain(scene: Scene, course: Known<Course>): Grounds | null {
  const { report, thread, change } = scene;
  const worker = report.header?.worker ?? null;
  const position = positionOf(scene, course);
  if (worker === null || position === null || (thread && isMended(thread))) return null;

  const build = course.after.find((each) => each.outcome === "passed" && each.worker === worker);
  const between = build && knownCommits(commitsBetween(course, course.position, build.position));
  if (!between || between.some((commit) => canReachOrSpeaksOfChange(commit, scene))) return null;
  // A race that the change brought in passes again too.
  const isNotItsRace = !canReach(change, scene) || wasSeenWithout(scene, course, position);
  return isNotItsRace ? { rule: "passed-later", build } : null;
}

/**
 * It failed once, and the same worker's next build passed. This asks less than `passedAgain`: the
 * commits in between may reach the failure, as long as none of them looks like a mend.
 */
export function passedUnmended(scene: Scene): boolean {
  const course = knownCourse(scene.course);
  const position = course && positionOf(scene, course);
  if (!course || position === null) return false;
  const red = [...course.after, ...course.elsewhere, ...course.unreadElsewhere].filter(
    (build) => build.position >= position && mayShowFailure(build),
  );
  if (possibleStreak(course).length > 0 || hasTwoOfOneBuilder(red)) return false;

  const isOwnWorker = ({ worker }: PlacedBuild) => worker !== null && worker === course.worker;
  const next = course.after.find((build) => isOwnWorker(build) || build.outcome === "failed");
  const between = next && knownCommits(commitsBetween(course, course.position, next.position));
  const looksLikeMend = (commit: Commit) =>
    speaksOfChange(commit, scene) ||
    (isFixTitle(titleOf(commit)) && !namesCulprit(commit, course)) ||
    sharesCode(commit, scene.change) ||
    measure(commit, scene).length > 0;
  return next?.outcome === "passed" && between?.some(looksLikeMend) === false;
}

/** The number in "Fixes #12" is mostly that of an issue, which may be about this failure. */
function namesCulprit(fix: Commit, { commits }: Course): boolean {
  const title = titleOf(fix).replace(/\bfix\w*:? *#\d+/gi, "");
  return saysItMends(fix, commits) || claimsIn(title, null, fix.number).length > 0;
}

/** Builds have shown which other commit is the culprit. */
export function otherCommitProven(scene: Scene, course: Known<Course>): Grounds | null {
  const { failure, thread } = scene;
  const isRepeated =
    isDeterministic(scene) || (course.inARow.length > 0 && !passedUnchanged(scene));
  if (!isRepeated || failure.kind === "infrastructure" || !course.range.isWhole) return null;
  if (positionOf(scene, course) === null || (thread && isMended(thread))) return null;
  return provenByParent(scene, course) ?? provenByRevert(scene, course);
}

/** It fails at one commit, and passes at that commit's parent. */
function provenByParent(scene: Scene, course: Known<Course>): Grounds | null {
  const { commits, lastGood, end } = course.range;
  const [commit, ...more] = commits;
  if (!commit || more.length > 0 || lastGood?.outcome !== "passed") return null;
  if (isCommitOf(scene, commit) || !specificFailure(scene.failure)) return null;
  // A change that the parent held may have brought in a race, which passes now and then.
  const isInParent = (positionOf(scene, course) ?? 0) < end;
  if (isInParent && !couldHaveShown(lastGood, course)) return null;
  if (isInParent && mayBeRace(scene.failure) && countPasses(scene, course) < 2) return null;
  if (!isInParent && mayBeSecondCulprit(scene, course, commit)) return null;
  return { rule: "other-commit", commit, passed: lastGood, how: "parent" };
}

/** A change that landed after the proven commit may break this builder in the same words. */
export function mayBeSecondCulprit(scene: Scene, course: Course, proven: Commit): boolean {
  const end = course.commits.indexOf(proven);
  const position = positionOf(scene, course) ?? 0;
  const last = course.before.find((build) => build.position >= end && build.position < position);
  // A build that does not show the failure leaves open whether it was still there.
  if (last && !showsFailure(last)) return true;
  const since = commitsBetween(course, last?.position ?? end, course.position);
  if (mayHoldMend(since, scene, course)) return true;
  const mayBeLinked = !knownFiles(scene.change) || measure(scene.change, scene).length > 0;
  if (last && !mayBeLinked) return false;
  if (!last && mayBeLinked) return true;
  const isKnown = knownCommits([proven, ...since]) !== null;
  return !isKnown || since.some((commit) => seemsToMend(commit, [proven]));
}

/** The builder passed once another suspect was reverted, with this change still in. */
function provenByRevert(scene: Scene, course: Known<Course>): Grounds | null {
  const { repository, change } = scene;
  for (const { commit, signals } of course.ranking.suspects) {
    const mending = isCommitOf(scene, commit)
      ? null
      : findMending(course, repository ?? "", commit);
    if (mending?.how !== "reverted" || mending.build.outcome !== "passed") continue;
    if (!couldHaveShown(mending.build, course) || speaksOfChange(mending.commit, scene)) continue;

    // What came in beside the revert may have been the real cure.
    const gap = commitsEnding(course, mending.build);
    const beside = knownCommits(gap.filter((each) => each !== mending.commit));
    if (!beside || beside.some((each) => canReachOrSpeaksOfChange(each, scene))) continue;
    const isLikelier = signals.length > 0 && knownFiles(change) && !measure(change, scene)[0];
    if (isLikelier || isDeterministic(scene))
      return { rule: "other-commit", commit, passed: mending.build, how: "revert" };
  }
  return null;
}

export function showsInDetail({ failures }: PlacedBuild, failure: ShownFailure): boolean {
  const alike = failures?.find(({ fingerprint }) => fingerprint === failure.fingerprint);
  return hadDetailsOf(failure, alike);
}

function wasSeenWithout(scene: Scene, course: Course, position: number): boolean {
  if (!specificFailure(scene.failure) || mayEchoAttempt(scene)) return false;
  const builds = [...course.before, ...course.elsewhere];
  const without = builds.filter((build) => build.position < position && showsFailure(build));
  if (without.some((build) => showsInDetail(build, scene.failure))) return true;
  const witnesses = witnessesOf(scene);
  const seen = new Set(witnesses.flatMap(({ subjects }) => subjects));
  return witnesses.length > 0 && subjectsOf(scene.failure).every((subject) => seen.has(subject));
}

function canReachOrSpeaksOfChange(commit: Commit, scene: Scene): boolean {
  return canReach(commit, scene) || speaksOfChange(commit, scene);
}

function speaksOfChange({ message }: Commit, scene: Scene): boolean {
  const own = scene.course?.commits.find((each) => isCommitOf(scene, each));
  return mentions(message, scene.number, scene.sha ?? own?.sha ?? null);
}

function countPasses(scene: Scene, course: Course): number {
  const position = positionOf(scene, course) ?? Infinity;
  const holdsChange = (build: PlacedBuild) => build.position >= position;
  return course.before.filter((build) => build.outcome === "passed" && holdsChange(build)).length;
}
