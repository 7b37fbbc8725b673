import { isBuildError } from "../log/failure.js";
import { isDeterministic, wasEndedByLinkedEdit } from "./age.js";
import { charge } from "./blame.js";
import { pointsTowards, type Blame, type Doubt, type Evidence } from "./evidence.js";
import { knownCourse, knownFiles } from "./known.js";
import { seemsToMend } from "./mends.js";
import { needsNoDiff } from "./proofs/machine.js";
import { lastWord, marked, markedOtherTests } from "./proofs/marks.js";
import { findGrounds, Proof, type Gap } from "./proofs/proof.js";
import { commitsEnding, isCommitOf, positionOf } from "./range.js";
import { canReach } from "./reach.js";
import type { Scene } from "./scene.js";
import { measure } from "./signals/measure.js";
import { isStrong, type Signal } from "./signals/signal.js";
import type { Commit } from "./timeline.js";

export type Verdict = { evidence: Evidence[] } & (
  | { blame: "this-change" }
  | { blame: "not-this-change"; proof: Proof }
  | { blame: "unclear"; gap: Gap | null }
);

const PROVES: Evidence["rule"][] = ["said-caused", "bisected", "relands", "passed-after-mending"];
/** A flaky test is bound to fail now and then on a change to its own area. */
const NEAR: Signal["rule"][] = ["edits-tested-code", "edits-directory"];

/** The verdict on one change for one failure of one report. */
export function judge(scene: Scene): Verdict {
  const verdict = weigh(scene);
  const mark = scene.thread?.type === "pull" ? lastWord(scene) : null;
  if (!mark) return verdict;
  if (mark.kind === "caused")
    return { blame: "this-change", evidence: [{ rule: "said-caused", mark }, ...verdict.evidence] };
  return cleared(Proof.fromMark(mark), verdict.evidence);
}

/** One guilty failure blames the change. To clear it, there must be failures, all cleared. */
export function combine(blames: Blame[]): Blame {
  if (blames.includes("this-change")) return "this-change";
  const isCleared = blames.length > 0 && blames.every((blame) => blame === "not-this-change");
  return isCleared ? "not-this-change" : "unclear";
}

/** For the reports of one failure. What one builder shows of its age holds for the others too. */
export function combineReports(verdicts: Verdict[]): Blame {
  const blame = combine(verdicts.map((verdict) => verdict.blame));
  const rules = verdicts.flatMap(({ evidence }) => evidence.map(({ rule }) => rule));
  const isDoubted =
    rules.includes("comes-and-goes") && !rules.some((rule) => PROVES.includes(rule));
  return blame === "this-change" && isDoubted ? "unclear" : blame;
}

/** The evidence of the verdicts that decided the blame comes first. Each rule is given once. */
export function mergeEvidence(verdicts: Verdict[], blame: Blame): Evidence[] {
  const evidence = verdicts
    .toSorted((a, b) => Number(b.blame === blame) - Number(a.blame === blame))
    .flatMap((verdict) => verdict.evidence);
  return evidence.filter((each) => evidence.find(({ rule }) => rule === each.rule) === each);
}

/** Something points towards the change, although perhaps not enough to blame it. */
export function isSuspected({ blame, evidence }: Pick<Verdict, "blame" | "evidence">): boolean {
  return blame !== "not-this-change" && evidence.some(pointsTowards);
}

/** The build's own changes are known and have no signal, so its failure may vouch for later ones. */
export function isWitness(scene: Scene, verdict: Verdict): boolean {
  const { report, course, change } = scene;
  if (report.source !== "reporter" || isSuspected(verdict) || notBuilt(scene)) return false;
  if (report.premerge || wasMendedBreakage(scene) || wasEndedByLinkedEdit(scene)) return false;
  // What the builds around it showed may have blamed its change.
  if (report.build?.hasLostLogs) return false;
  if (!course?.range.isWhole) return scene.thread?.type === "pull" && knownFiles(change) !== null;
  return course.ranking.suspects.every(
    ({ commit, signals }) => knownFiles(commit) && signals.length === 0,
  );
}

/** Many fixes name no culprit, so it is the builds that tell a mended breakage from a flake. */
function wasMendedBreakage(scene: Scene): boolean {
  const { course } = scene;
  const free = course?.after.find(({ shows }) => shows === "absent");
  if (!course || !free || !isDeterministic(scene)) return false;
  const mayBeMend = (commit: Commit) =>
    !knownFiles(commit) ||
    seemsToMend(commit, course.range.commits) ||
    measure(commit, scene).length > 0;
  return isBuildError(scene.failure) || commitsEnding(course, free).some(mayBeMend);
}

function weigh(scene: Scene): Verdict {
  // Anybody can paste a log or open an issue, so these are explained but judge nobody.
  if (scene.report.source === "person" || scene.thread?.type === "issue")
    return unclear([...signalsOf(scene), marked(scene), markedOtherTests(scene)]);
  const otherCommit = notBuilt(scene);
  if (otherCommit) return unclear([otherCommit]);

  const signals = signalsOf(scene);
  const { accusations, doubts, isEnough } = charge(scene, signals);
  const towards = [...signals, ...accusations];
  const grounds = findGrounds(scene);
  const isOnlyNear = accusations.length === 0 && signals.every(({ rule }) => NEAR.includes(rule));
  const attempts = grounds.map((each) => Proof.from(each, scene, towards.length > 0, isOnlyNear));

  // Grounds replace a doubt. An earlier sighting is shown only if something points to the change.
  const told = doubts.filter(
    ({ rule }) => grounds.length === 0 && (towards.length > 0 || rule !== "seen-earlier"),
  );
  const away = [...grounds, markedOtherTests(scene), ...told].filter((each) => each !== null);
  const evidence = [...towards, ...away];

  const proof = attempts.find((attempt) => attempt instanceof Proof);
  if (proof) return cleared(proof, evidence);
  if (isEnough && away.length === 0) return { blame: "this-change", evidence };
  const gap = attempts.find((attempt) => typeof attempt === "string") ?? null;
  return { blame: "unclear", evidence, gap };
}

function signalsOf(scene: Scene): Signal[] {
  const { change, failure, course, thread } = scene;
  if (needsNoDiff(failure)) return [];
  const ranked = course?.ranking.suspects.find(({ commit }) =>
    thread ? isCommitOf(scene, commit) : commit.sha === scene.sha,
  );
  const own = ranked && !thread ? [] : measure(change, scene);
  // Only the range shows that a later commit has moved one of its files.
  const signals = own.length > 0 ? own : (ranked?.signals ?? []);
  // A shared word or directory name is chance where the change cannot reach the failure at all.
  return canReach(change, scene) ? signals : signals.filter(isStrong);
}

/** CPython's bot reports the failure of a backport or a revert on the original pull request. */
function notBuilt(scene: Scene): Doubt | null {
  const { report, sha, thread, change } = scene;
  if (thread?.type !== "pull") return null;
  const named = report.commit;
  if (named !== undefined) {
    const isOther = sha
      ? !sha.startsWith(named)
      : thread.outcomes.some(({ byCommit }) => byCommit?.startsWith(named));
    if (isOther) return { rule: "not-built", commit: named };
  }
  const course = knownCourse(scene.course);
  if (!course || sha === null || change.mergedAt === null) return null;
  const built = course.commits[course.position];
  if (!built || positionOf(scene, course) !== null) return null;
  const isAnothers = built.number !== null || course.commits.some((c) => isCommitOf(scene, c));
  return isAnothers ? { rule: "not-built", commit: built.sha } : null;
}

function cleared(proof: Proof, evidence: Evidence[]): Verdict {
  const { grounds } = proof;
  const rest = evidence.filter((each) => each !== grounds);
  return { blame: "not-this-change", proof, evidence: [grounds, ...rest] };
}

function unclear(evidence: (Evidence | null)[]): Verdict {
  return { blame: "unclear", evidence: evidence.filter((each) => each !== null), gap: null };
}
