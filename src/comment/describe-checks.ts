import type { LogState } from "../report/report.js";
import type { Evidence } from "../verdict/evidence.js";
import type { ReportFacts } from "../verdict/scene.js";
import type { OtherBuild } from "../verdict/timeline.js";
import { logUrlOf } from "./describe-failure.js";
import {
  bold,
  bullets,
  code,
  link,
  md,
  own,
  paragraph,
  type Block,
  type Phrase,
} from "./markdown.js";
import { hasReports, type Entry, type PremergeState, type Triage } from "./triage.js";
import { buildLink, counted, listed, sentences } from "./words.js";

// What the comment says about the checks of a pull request that is not merged yet.

/** In the order in which they are told. */
const GROUPS = {
  new: "New with this change",
  "not-run": "Not run at its base",
  "base-differs": "Its base fails too, but not known to fail alike",
  "passed-again": "Passed on a re-run",
  "runner-lost": "The runner was lost or ran out of memory",
  runner: "The runner's fault",
  recurring: "Recurring elsewhere",
  "at-base": "Already failing at its base",
} as const;
type Group = keyof typeof GROUPS;

const LOG_PROBLEMS: Record<Exclude<LogState, "whole">, string> = {
  missing: "GitHub has no log",
  expired: "The log has expired",
  oversized: "The log is too large to read whole",
  skipped: "Too many jobs failed to read the log",
};

/** Null while a failure stands, as the verdict then leads. */
export function checksHeadline(triage: Triage): Phrase | null {
  const { premerge, entries, blankReports } = triage;
  if (!premerge) return null;
  const commit = premerge.head ? code(premerge.head.slice(0, 10)) : md`the latest commit`;
  if (!hasReports(triage)) {
    return premerge.isGreen
      ? md`${bold(md`All green`)}: the checks pass on ${commit}.`
      : md`${bold(md`The earlier results are out of date`)}: no check has failed on ${commit} so far.`;
  }
  if (premerge.isGreen)
    return md`${bold(md`All green after a re-run`)}: what had failed on ${commit} passed on the same commit.`;
  return entries.length === 0 && blankReports.every(hasLogProblem)
    ? md`${bold(md`Unclear whether this change is to blame`)}: a job failed, and its log could not be read.`
    : null;
}

/** The failures sorted by what is known of them, what is not known yet, and what to do. */
export function checksBlocks(triage: Triage, premerge: PremergeState): Block[] {
  const sorted = triage.entries.flatMap((entry) => {
    const found = groupOf(entry, premerge);
    return found ? { ...found, entry } : [];
  });
  const items = Object.entries(GROUPS).flatMap(([group, label]) => {
    const members = sorted.filter((each) => each.group === group);
    if (!members[0]) return [];
    const numbers = members.map(({ entry }) => md`${entry.number}`);
    const which = md`failure${own(numbers.length > 1 ? "s" : "")} ${listed(numbers, 20)}.`;
    return [
      triage.entries.length > 1
        ? sentences([bold(own(`${label}:`)), which, members.length > 1 ? [] : members[0].why])
        : sentences([bold(own(`${label}.`)), members[0].why]),
    ];
  });
  const step = nextStep(triage, new Set(sorted.map(({ group }) => group)), premerge);
  const rest = sentences([
    ...describeUnread(triage),
    describeOpenChecks(premerge),
    step.length > 0 ? md`${bold(md`Next:`)} ${step}` : [],
  ]);
  return [
    ...(items.length > 1 ? [bullets(items)] : items.map((item) => paragraph(item))),
    ...(rest.length > 0 ? [paragraph(rest)] : []),
  ];
}

export function hasLogProblem({ premerge }: ReportFacts): boolean {
  return premerge !== undefined && premerge.log !== "whole";
}

/** Of a matrix, the job that is worst for the change speaks. Null where no base can be known. */
function groupOf(entry: Entry, { jobs }: PremergeState): { group: Group; why: Phrase } | null {
  const { verdict, courses } = entry;
  const has = (...rules: Evidence["rule"][]) =>
    verdict.blame === "not-this-change" &&
    verdict.evidence.some(({ rule }) => rules.includes(rule));
  const passes = courses.map(({ course }) => course.after.find(hasPassed));
  if (passes[0] && passes.every(Boolean)) {
    const attempt = link(md`attempt ${passes[0].number}`, passes[0].url);
    return { group: "passed-again", why: md`The same commit passed in ${attempt}.` };
  }
  if (has("worker-failed")) return { group: "runner", why: [] };

  const atBase = courses.map(({ course }) => course.before[0]);
  if (atBase.length > 0 && atBase.every((build) => build?.shows === "same"))
    return { group: "at-base", why: [] };
  if (has("recurs")) return { group: "recurring", why: [] };
  if (entry.failure.workerFault === "lost-worker" || entry.failure.workerFault === "memory")
    return { group: "runner-lost", why: md`A change can cause that too.` };
  const absent = atBase.find((build) => build?.shows === "absent");
  if (absent) return { group: "new", why: md`Its base did not show it, in ${buildLink(absent)}.` };
  const red = atBase.find((build) => build?.shows === "unknown");
  if (red) return { group: "base-differs", why: md`See ${buildLink(red)}.` };

  const base = jobs[courses[atBase.indexOf(undefined)]?.report.key ?? ""]?.base;
  if (!base) return null;
  const why =
    base.sha === null
      ? md`The log does not say which commit the change was built on.`
      : base.isRunning
        ? md`The run of ${code(base.sha.slice(0, 10))} has not ended yet.`
        : md`No run of ${code(base.sha.slice(0, 10))} got through the same step.`;
  return { group: "not-run", why };
}

function hasPassed({ outcome }: OtherBuild): boolean {
  return outcome === "passed";
}

function describeUnread({ entries, blankReports }: Triage): Phrase[] {
  const reports = [...new Set([...entries.flatMap((entry) => entry.reports), ...blankReports])];
  return Object.entries(LOG_PROBLEMS).map(([state, words]) => {
    const jobs = reports
      .filter(({ premerge }) => premerge?.log === state)
      .map((report) => link(code(report.header?.builder ?? "a job"), logUrlOf(report)));
    return jobs.length > 0 ? md`${own(words)} for ${listed(jobs)}.` : [];
  });
}

/** A verdict on the failures so far must not read as one on the whole change. */
function describeOpenChecks({ runs, awaited }: PremergeState): Phrase {
  const named = (result: string) =>
    runs.filter((run) => run.result === result).map((run) => link(code(run.workflow), run.url));
  const running = [...named("running"), ...awaited.map(code)];
  const jobs = runs.reduce((sum, { cancelledJobs }) => sum + cancelledJobs, 0);
  const cancelled = [...named("cancelled"), ...(jobs > 0 ? [counted(jobs, "job")] : [])];
  return sentences([
    running.length > 0 ? md`No result yet from ${listed(running)}.` : [],
    cancelled.length > 0 ? md`Cancelled, and so not judged: ${listed(cancelled)}.` : [],
  ]);
}

function nextStep(triage: Triage, groups: Set<Group>, { isGreen }: PremergeState): Phrase {
  if (!hasReports(triage)) return [];
  if (triage.change.mergedAt !== null)
    return md`It is merged, so see how the branch's builds fare.`;
  if (triage.blame === "not-this-change") {
    if (groups.has("at-base")) return md`Update the branch once its base is fixed.`;
    return isGreen ? md`Nothing to do.` : md`Run the failed jobs again.`;
  }
  if (isGreen) return md`Check that the change brings in no race, as one passes now and then too.`;
  if (triage.blame === "this-change") return md`Fix it before merging.`;
  return triage.entries.length > 0
    ? md`Run the failed jobs again, or try to reproduce it with and without this change.`
    : md`Run the failed jobs again for a new log.`;
}
