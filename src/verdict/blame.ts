import { claimsIn, isAbout, isRelandTitle } from "../history/claims.js";
import { DAY, type Sighting } from "../history/incident.js";
import { isBuildError } from "../log/failure.js";
import {
  olderThanChange,
  passedUnchanged,
  reportedPart,
  stoppedByItself,
  strikesBystanders,
} from "./age.js";
import type { Diff } from "./change.js";
import type { Accusation, Doubt } from "./evidence.js";
import { seemsToMend } from "./mends.js";
import { canMachineCause, lacksProgram } from "./proofs/machine.js";
import { provenGuilty, triedOtherwise } from "./proofs/trials.js";
import { commitsEnding, hasTwoOfOneBuilder, isCommitOf, type Course } from "./range.js";
import { canReach } from "./reach.js";
import type { Accused, Scene } from "./scene.js";
import { readEdits } from "./signals/read-edits.js";
import { isStrong, type Signal } from "./signals/signal.js";
import type { Commit } from "./timeline.js";

/** It cannot be more than four, as a timeline may list only three other builders. */
const BUILDERS_NEEDED = { weakSignal: 2, noSignal: 4 };

/** What speaks against a change, beside its signals. */
export interface Charge {
  accusations: Accusation[];
  doubts: Doubt[];
  /** The signals and the accusations are enough to blame it, unless something speaks for it. */
  isEnough: boolean;
}

export function charge(scene: Scene, signals: Signal[]): Charge {
  const proven = provenGuilty(scene);
  if (proven) return { accusations: [proven], doubts: [], isEnough: true };
  // A reland's failure is older than the reland, as it should be.
  const reland = relands(scene);
  if (reland) return { accusations: [reland], doubts: [], isEnough: true };

  const older = olderThanChange(scene) ?? triedOtherwise(scene);
  if (older) return { accusations: [], doubts: [older], isEnough: false };
  if (scene.failure.workerFault && signals.length === 0) return NO_CHARGE;

  const { course } = scene;
  // For an intermittent failure, a green build before is no lower bound.
  const hasRange = course?.range.isWhole === true && !passedUnchanged(scene);
  const found = hasRange ? inRange(scene, course, signals) : withoutRange(scene, signals);
  const mending = passedAfterMending(scene, signals) ?? endedWithRevert(scene);
  return mending
    ? { accusations: [...found.accusations, mending], doubts: [], isEnough: true }
    : found;
}

const NO_CHARGE: Charge = { accusations: [], doubts: [], isEnough: false };

function inRange(scene: Scene, course: Course, signals: Signal[]): Charge {
  const { range, ranking } = course;
  const others = range.commits.filter((commit) => !isCommitOf(scene, commit));
  if (others.length === range.commits.length) return withoutRange(scene, signals);

  if (canReach(scene.change, scene) && !others.some((commit) => canReach(commit, scene))) {
    const only = { rule: "only-commit", lastGood: range.lastGood, others: others.length } as const;
    const again = showsAgain(scene, course);
    // A busy machine makes any test time out now and then, also one in the change's own area.
    const isLinked = signals.some((each) => scene.failure.kind !== "timeout" || isStrong(each));
    // Every flake has some commit before it, so by itself this is no evidence.
    if (!isBuildError(scene.failure) && !isLinked && !again) return NO_CHARGE;
    const isEnough = !mayBeCoincidence(scene, course, signals);
    return { accusations: again ? [only, again] : [only], doubts: [], isEnough };
  }
  if (!ranking.leader) return NO_CHARGE;
  const { commit } = ranking.leader;
  if (!isCommitOf(scene, commit))
    return { ...NO_CHARGE, doubts: [{ rule: "likelier-commit", commit }] };
  const first = { rule: "ranks-first", commits: range.commits.length } as const;
  const endedIt = (other: Commit) => findMending(course, scene.repository ?? "", other);
  const isEnough =
    signals.some(isStrong) || (!mayBeCoincidence(scene, course, signals) && !others.some(endedIt));
  return { accusations: [first], doubts: [], isEnough };
}

/** One strong signal, or two independent weak ones. */
function withoutRange(scene: Scene, signals: Signal[]): Charge {
  const { report, failure, course, change } = scene;
  const leader = course?.ranking.leader?.commit;
  if (leader && !isCommitOf(scene, leader))
    return { ...NO_CHARGE, doubts: [{ rule: "likelier-commit", commit: leader }] };

  // These two say something only about the change that a bot reported on.
  const isReportedOn = scene.thread !== null || scene.sha === null;
  const isAlone = report.isOneCommit === true && isBuildError(failure);
  const weak: (Accusation | null)[] =
    isReportedOn && canReach(change, scene)
      ? [isAlone ? { rule: "reported-alone" } : null, severalBuilders(scene)]
      : [];
  const accusations = weak.filter((accusation) => accusation !== null);
  const isLinked = signals.some(isStrong) || signals.length + accusations.length > 1;
  // Nobody has singled out a suspect, so a partial range asks no less of it than a whole one.
  const isOneOfMany = !isReportedOn && !leader && (course?.range.commits.length ?? 0) > 1;
  return { accusations, doubts: [], isEnough: isLinked && !isOneOfMany };
}

/** A second sighting that suggests the failure follows from the code. */
function showsAgain(scene: Scene, course: Course): Accusation | null {
  const { failure, report } = scene;
  if (failure.kind === "infrastructure" || stoppedByItself(scene, course)) return null;
  // With many builders, a flake now and then shows on two of them at once.
  const isFlake = strikesBystanders(scene);
  // Once this builder is free of it, another's failure shows only that it comes and goes.
  const endedAt = course.after.find(({ shows }) => shows === "absent")?.position ?? Infinity;
  const elsewhere = course.elsewhere.filter(({ position }) => position < endedAt);
  // A sick worker fails again too, so then it takes another worker to show it.
  const mayBeWorker = canMachineCause(failure) || lacksProgram(scene);
  const build = [...course.inARow, ...(failure.generic || isFlake ? [] : elsewhere)].find(
    ({ worker }) => !mayBeWorker || worker !== report.header?.worker,
  );
  if (build) return { rule: "fails-again", build };
  return isFlake ? null : severalBuilders(scene);
}

/**
 * On a crowded master some flake follows nearly every commit. So the less that links a failed test
 * to the change, the more builders must show it, unless one of them shows it twice.
 */
function mayBeCoincidence(scene: Scene, course: Course, signals: Signal[]): boolean {
  const { report, failure, alike } = scene;
  if (!report.build?.timeline?.isCrowded || isBuildError(failure) || signals.some(isStrong))
    return false;
  if (course.inARow.length > 0 || hasTwoOfOneBuilder(course.elsewhere)) return false;
  const others = course.elsewhere.map(({ otherBuilder }) => otherBuilder);
  const needed = signals.length > 0 ? BUILDERS_NEEDED.weakSignal : BUILDERS_NEEDED.noSignal;
  return new Set([...buildersOf(alike), ...others]).size < needed;
}

function severalBuilders({ failure, alike }: Scene): Accusation | null {
  if (failure.generic || failure.kind === "infrastructure") return null;
  const builders = buildersOf(alike);
  return builders.length > 1 ? { rule: "several-builders", builders } : null;
}

/** A report that names no builder may be of any, so it counts as one more. */
export function buildersOf(reports: Scene["alike"]): string[] {
  return [...new Set(reports.map(({ header, key }) => header?.builder ?? key))];
}

/** It lands again what failed in this way, whether or not its title says so. */
function relands(scene: Scene): Accusation | null {
  const original = findOriginal(scene);
  if (!original || metOldFlake(original, scene)) return null;
  return { rule: "relands", thread: original.thread };
}

/** The failure is older than that change, which may have been reverted for something else. */
export function metOldFlake({ suspected, mergedAt }: Sighting, { incident }: Scene): boolean {
  const isOlder = ({ isWitness, at }: Sighting) => isWitness && at < (mergedAt ?? 0);
  return !suspected && incident !== null && reportedPart(incident).sightings.some(isOlder);
}

/** The failure's sighting on an earlier change that this one lands again. */
export function findOriginal(scene: Scene): Sighting | undefined {
  const { failure, incident, change, title, author, revertedChanges } = scene;
  if (!incident || failure.generic || failure.workerFault) return undefined;
  return reportedPart(incident).sightings.find(({ thread }) => {
    if (thread.number === null || thread.number === scene.number) return false;
    if (change.relands.includes(thread.number)) return true;
    if (title && thread.title && isRelandTitle(title) && title.includes(thread.title)) return true;
    const reverted = revertedChanges.find(({ number }) => number === thread.number);
    const revert = thread.outcomes.find(({ kind }) => kind === "reverted");
    if (!reverted || !revert || revert.at > (change.mergedAt ?? scene.report.at)) return false;
    return repeats(change, reverted, author !== null && author === thread.author);
  });
}

const TELLING_LINE = /\w\W+\w+\W+\w/;

/** Most of what the reverted change added is added again. Without such lines, files and author tell. */
function repeats(change: Diff, reverted: Diff, isSameAuthor: boolean): boolean {
  const addedBy = (diff: Diff) =>
    readEdits(diff)
      .files.flatMap(({ edits }) => edits)
      .filter(({ type, text }) => type === "add" && TELLING_LINE.test(text))
      .map(({ path, text }) => `${path} ${text.trim()}`);
  const pathsOf = ({ files }: Diff) => files.map(({ path }) => path);
  const isMostlyIn = (parts: string[], whole: Set<string>) =>
    parts.filter((part) => whole.has(part)).length > parts.length / 2;

  const lines = addedBy(reverted);
  if (isMostlyIn(lines, new Set(addedBy(change)))) return true;
  return isSameAuthor && isMostlyIn(pathsOf(reverted), new Set(pathsOf(change)));
}

/** The builder was red until the build that held the change's revert or fix. */
function passedAfterMending(scene: Scene, signals: Signal[]): Accusation | null {
  const { course, failure, repository } = scene;
  if (!course || failure.kind === "infrastructure") return null;
  const mending = findMending(course, repository ?? "", scene);
  if (!mending) return null;
  // People revert the wrong change too, and the real cure may come in the same build.
  const others = course.range.commits.filter((commit) => !isCommitOf(scene, commit));
  const mayBeCure = (commit: Commit) => commit !== mending.commit && seemsToMend(commit, others);
  if (signals.length === 0 && commitsEnding(course, mending.build).some(mayBeCure)) return null;
  return { rule: "passed-after-mending", ...mending };
}

/** The revert or fix of a change with which the failure went away. */
export function findMending(
  course: Course,
  repository: string,
  { number, sha }: Pick<Accused, "number" | "sha">,
) {
  const build = course.after.find(({ shows }) => shows === "absent");
  if (!build) return null;
  const own = course.commits.find((commit) => number !== null && commit.number === number);
  for (const commit of commitsEnding(course, build)) {
    const claim = claimsIn(commit.message, repository, commit.number).find(
      (each) => each.kind !== "relanded" && isAbout(each, number, sha ?? own?.sha ?? null),
    );
    if (claim && claim.kind !== "relanded") return { build, commit, how: claim.kind };
  }
  return null;
}

function endedWithRevert({ thread, failure, incident, report, course }: Scene): Accusation | null {
  const outcome = thread?.outcomes.find(({ kind }) => kind === "reverted");
  // These stop by themselves, and changes are reverted for many reasons.
  const comesAndGoes = failure.kind === "infrastructure" || failure.kind === "timeout";
  // Where the builder's later builds are known, they say when it ended.
  if (!outcome || failure.generic || comesAndGoes || course?.after.length) return null;
  // Slow builders go on reporting the reverted code for a while.
  const wentOn = (incident?.lastSeenAt ?? 0) > Math.max(outcome.at, report.at) + DAY;
  return wentOn ? null : { rule: "ended-with-revert", outcome };
}
