import { revertText, type RevertText } from "../comment/revert-text.js";
import type { Entry, Progress } from "../comment/triage.js";
import type { Config } from "../config/config.js";
import { isMended } from "../history/resolutions.js";
import { isBuildError } from "../log/failure.js";
import { mostBuildsFor } from "../verdict/bisect.js";
import { nextKey, trialsOf, type Ending, type Experiment } from "../verdict/experiment.js";
import type { Revert } from "../verdict/experiment.js";
import type { Course } from "../verdict/range.js";
import type { ReportFacts } from "../verdict/scene.js";
import type { Decision } from "./decide.js";

/** What a command or the config can ask for. The key can be stored only once. */
export type Request = { key: string } & (
  | ({ kind: Experiment["kind"] } & Pick<Experiment, "fingerprint" | "build">)
  | ({ kind: "revert" } & Pick<Revert, "fingerprint">)
);

/** One step of an action. Each stores something, so that it is not planned a second time. */
export type ActionStep =
  | { type: "begin"; request: Request }
  | { type: "start-build"; key: string; experiment: Experiment; revision: string | null }
  /** `culprit` is the pull request that has to be told. */
  | { type: "end"; experiment: Experiment; ending: Ending; culprit?: number | null }
  | { type: "draft-revert"; revert: Revert; text: RevertText };

/** The next step of each action on a thread. Once these are taken, decide again. */
export function planActions(decision: Decision, config: Config): ActionStep[] {
  const own = decision.experiments.filter(({ isOwn, ending }) => isOwn && ending === null);
  const revert = decision.reverts.find(({ outcome }) => outcome === null);
  const requests = [
    ...(config.autoRevert ? autoRevert(decision) : []),
    ...(config.autoBisect ? decision.entries.flatMap((each) => autoBisect(decision, each)) : []),
  ];
  return [
    ...own.flatMap((experiment) => carryOn(experiment) ?? []),
    ...(revert
      ? [{ type: "draft-revert", revert, text: revertText(decision, revert) } as const]
      : []),
    // One at a time, as the builds of one bisection may settle the thread's other failures too.
    ...requests.slice(0, 1).map((request): ActionStep => ({ type: "begin", request })),
  ];
}

export function experimentOn(
  { experiments }: Decision,
  kind: Experiment["kind"],
  { failure: { fingerprint } }: Entry,
  { header }: ReportFacts,
): Request {
  const build = { url: header?.url ?? "", builder: header?.builder ?? null };
  return { kind, key: nextKey(`${kind} ${fingerprint}`, experiments), fingerprint, build };
}

export function revertOf({ thread, reverts }: Decision, fingerprint: string | null): Request {
  return { kind: "revert", key: nextKey(`revert ${thread?.number ?? 0}`, reverts), fingerprint };
}

/** The reports of a failure that link to a build. The one with the fewest suspects comes first. */
export function buildsToRepeat({ reports, courses }: Entry): ReportFacts[] {
  const size = (report: ReportFacts) => {
    const range = courses.find((each) => each.report === report)?.course.range;
    return range?.isWhole ? range.commits.length : Number.MAX_SAFE_INTEGER;
  };
  return reports
    .filter(({ source, header }) => source === "reporter" && header?.url)
    .toSorted((a, b) => size(a) - size(b));
}

function carryOn(experiment: Progress): ActionStep | null {
  const { kind, runs, byHand, bisection, course } = experiment;
  const end = (ending: Ending): ActionStep => ({ type: "end", experiment, ending });
  const stop = (problem: string) => end({ type: "stopped", problem });
  const start = (revision: string | null): ActionStep | null =>
    byHand === null
      ? { type: "start-build", key: `${experiment.key}/${runs.length + 1}`, experiment, revision }
      : null;

  if (runs.some(({ state }) => state === "requested")) return null;
  const failed = runs.find((run) => run.state === "failed");
  if (failed && "problem" in failed) return stop(failed.problem);
  if (kind === "rebuild")
    return trialsOf(experiment).length > 0 ? end({ type: "done" }) : start(null);

  if (experiment.isAwaited) return null;
  if (!bisection || !course)
    return stop("No build without this failure is known on the branch, so it has no range.");
  if (bisection.state === "proven") {
    const { culprit, failed, passed } = bisection;
    const ending = { sha: culprit.sha, failedUrl: failed.url, passedUrl: passed.url };
    return {
      type: "end",
      experiment,
      ending: { type: "proven", ...ending },
      culprit: culprit.number,
    };
  }
  if (bisection.state !== "open") return end({ type: "done" });
  if (runs.length >= mostBuildsFor(course))
    return stop(`${runs.length} builds have not settled it.`);
  return start(bisection.next.sha);
}

/** Builds that nobody asked for go only to a build error, or to a failure that has shown twice. */
function autoBisect(decision: Decision, entry: Entry): Request[] {
  const { failure, verdict, experiments, courses } = entry;
  const isRunning = decision.experiments.some(({ kind, ending }) => kind === "bisect" && !ending);
  const wasTried = experiments.some(({ kind }) => kind === "bisect");
  if (isRunning || wasTried || verdict.blame !== "unclear" || failure.kind === "infrastructure")
    return [];
  const [report] = buildsToRepeat(entry);
  const course = courses.find((each) => each.report === report)?.course;
  if (!report || course?.source !== "git" || !course.range.isWhole || !isStillRed(course))
    return [];
  const isSteady = isBuildError(failure) || course.streak.length + course.elsewhere.length > 0;
  return isSteady ? [experimentOn(decision, "bisect", entry, report)] : [];
}

function autoRevert(decision: Decision): Request[] {
  const { thread, entries, reverts } = decision;
  if (thread?.type !== "pull" || isMended(thread) || reverts.length > 0) return [];
  const isProven = ({ verdict, courses }: Entry) =>
    verdict.blame === "this-change" &&
    verdict.evidence.some(({ rule }) => rule === "bisected") &&
    courses.some(({ course }) => isStillRed(course));
  return entries.some(isProven) ? [revertOf(decision, null)] : [];
}

function isStillRed({ after }: Course): boolean {
  return after.every(({ shows }) => shows !== "absent");
}
