import type { PremergeState } from "../comment/triage.js";
import type { FailedJob } from "../verdict/checks.js";
import type { ReportFacts } from "../verdict/scene.js";
import type { Commit, Timeline } from "../verdict/timeline.js";
import type { Facts } from "./facts.js";

export interface Selection {
  reports: ReportFacts[];
  /** Null unless the comment is about the checks before a merge. */
  premerge: PremergeState | null;
}

/**
 * The reports that still say something about the thread. A check before the merge is outdated by the
 * next push, and by any report from after the merge. It stays in the history all the same.
 */
export function selectReports(reports: ReportFacts[], facts: Facts): Selection {
  const checked = reports.filter(({ premerge }) => premerge);
  const others = reports.filter(({ premerge }) => !premerge);
  if (checked.length === 0 || others.some(({ source }) => source === "reporter"))
    return { reports: others, premerge: null };

  const { change, checks } = facts;
  const lastChecked = checked.findLast(({ premerge }) => premerge?.head)?.premerge?.head;
  const head = change.head ?? checks?.actions?.head ?? lastChecked ?? null;
  const actions = checks?.actions?.head === head ? checks.actions : null;
  const isCurrent = ({ premerge, key, at }: ReportFacts) => {
    // LLVM's comment names no commit, so only its time can tell.
    if (!premerge?.head) return at >= (checks?.pushedAt ?? -Infinity);
    return premerge.head === head && (!actions || key in actions.jobs);
  };
  const current = checked.filter(isCurrent);
  const failed = current.filter(({ premerge }) => !premerge?.hasPassed);
  const awaited = checked.filter((report) => !report.premerge?.head && !isCurrent(report));
  const runs = actions?.runs ?? [];
  const isAnswered = lastChecked ? runs.length > 0 : true;
  const jobs = actions?.jobs ?? {};
  return {
    reports: [...failed.map((report) => onItsBase(report, jobs[report.key], facts)), ...others],
    premerge: {
      ...{ head, runs, jobs },
      awaited: awaited.flatMap(({ header }) => header?.builder ?? []),
      isGreen:
        isAnswered &&
        awaited.length === 0 &&
        runs.every(({ result }) => result === "passed") &&
        failed.every(({ key }) => jobs[key] !== undefined),
    },
  };
}

function onItsBase(report: ReportFacts, job: FailedJob | undefined, facts: Facts): ReportFacts {
  const revision = report.premerge?.head;
  if (!job || !revision) return report;
  const timeline = timelineOf(job, revision, facts);
  return { ...report, build: { revision, logsComplete: true, timeline } };
}

/** An open pull request is one more commit on top of its base, so the usual proofs apply to it. */
function timelineOf({ base, attempts }: FailedJob, head: string, facts: Facts): Timeline {
  const { thread, change } = facts;
  const own: Commit = {
    sha: head,
    message: thread?.title ?? "",
    author: thread?.author ?? null,
    number: thread?.number ?? null,
    url: thread && `${thread.url}/files`,
    committedAt: null,
    files: change.files,
    filesComplete: change.filesComplete,
  };
  const revision = base?.builds[0]?.revision;
  if (!base || revision === undefined) return { source: "git", commits: [own], builds: attempts };
  const unknown = { author: null, number: null, url: null, committedAt: null };
  const parent = { ...unknown, sha: revision, message: "", files: [], filesComplete: false };
  return { source: "git", commits: [parent, own], builds: [...base.builds, ...attempts] };
}
