import { isIgnoredBuilder, signatureSets } from "../config/config.js";
import { hasLogProblem } from "../comment/describe-checks.js";
import type { Entry, EntryVerdict, Progress, Suspect, Triage } from "../comment/triage.js";
import type { Fingerprinted } from "../history/fingerprint.js";
import { FRAGMENT } from "../history/fragment.js";
import { NO_HISTORY } from "../history/incident.js";
import type { Mark } from "../history/mark.js";
import { similarTo, type Similar } from "../history/similar.js";
import { matchSignature } from "../signatures/match-signature.js";
import type { Signature } from "../signatures/signature.js";
import { isLlvm, type ComponentMap } from "../verdict/components.js";
import { URGENCY, type Blame } from "../verdict/evidence.js";
import { combine, combineReports, isWitness, judge, mergeEvidence } from "../verdict/judge.js";
import { LLVM_COMPONENTS } from "../projects/llvm.js";
import { withTrials } from "../verdict/experiment.js";
import { traceCourse } from "../verdict/range.js";
import type { Accused, Circumstances, ReportFacts } from "../verdict/scene.js";
import type { Facts, Numbered } from "./facts.js";
import { accuse, judgeSuspects } from "./judge-suspects.js";
import { numberFailures } from "./number-failures.js";
import { mergeFailures } from "./read-report.js";
import { selectReports } from "./select-reports.js";
import { isAboutFailure, traceExperiment } from "./trace-experiments.js";

export interface Decision extends Triage {
  numbering: Numbered[];
  /** Earlier threads whose logs read like a short text in which no failure was found. */
  similarToFragment: Similar[];
  /** Also those on an older breakage that looked the same. */
  experiments: Progress[];
  /** False when there is no cause, failing test, evidence or similar incident to offer. */
  isWorthSaying: boolean;
}

type NonEmpty<T> = [T, ...T[]];

/** Everything that there is to say about a thread, from everything that is known about it. */
export function decide(facts: Facts): Decision {
  const { repository, thread, change, config } = facts;
  const { reports, premerge } = selectReports(
    facts.reports.filter(({ header }) => !isIgnoredBuilder(config, header?.builder ?? null)),
    facts,
  );
  const inLlvm = isLlvm(repository, reports, change);
  const components = config.components ?? (inLlvm ? LLVM_COMPONENTS : {});
  const groups = groupByFingerprint(reports).map((group) =>
    describeGroup(group, facts, components),
  );

  const ranged = premerge ? undefined : reports.findLast(({ build }) => build?.timeline);
  const ofRanged = groups.flat().filter(({ report }) => report === ranged);
  const suspects = ranged ? judgeSuspects(ranged, ofRanged) : [];
  const hasOwnChange = thread ? thread.type === "pull" : change.files.length > 0;
  const firstSuspect = hasOwnChange ? null : (suspects[0]?.commit ?? null);
  const accused = firstSuspect ? accuse(firstSuspect, repository) : accuseThread(facts);

  const experiments = (facts.experiments ?? []).map((each) => traceExperiment(each, groups.flat()));
  const sets = signatureSets(config, facts.catalogue);
  const numbering = numberFailures(facts.numbering, reports);
  const entries = groups.map((group): Entry => {
    const [first, ...others] = group;
    const failure = others.reduce((all, other) => mergeFailures(all, other.failure), first.failure);
    const history = facts.histories[failure.fingerprint] ?? NO_HISTORY;
    return {
      number: numbering.findIndex(({ fingerprint }) => fingerprint === failure.fingerprint) + 1,
      failure,
      reports: [first.report, ...others.map(({ report }) => report)],
      courses: group.flatMap(({ report, course }) => (course ? { report, course } : [])),
      experiments: experiments.filter((each) => isAboutFailure(each, group)),
      signature: findSignature(group, sets, inLlvm),
      verdict: judgeGroup(group, accused),
      incident: history.own,
      similar: similarTo(failure, first.report.header?.worker ?? null, history),
    };
  });
  entries.sort((a, b) => importance(a) - importance(b) || a.number - b.number);

  const blankReports = reports.filter(({ failures }) => failures.length === 0);
  const word = lastWordOnThread(facts.marks);
  return {
    repository,
    thread,
    entries,
    suspects,
    firstSuspect,
    suspicions: (facts.suspicions ?? []).filter(
      ({ fingerprint }) => !entries.some(({ failure }) => failure.fingerprint === fingerprint),
    ),
    blankReports,
    premerge,
    word,
    numbering,
    experiments,
    reverts: facts.reverts ?? [],
    change: accused.change,
    similarToFragment: similarTo(
      FRAGMENT,
      null,
      facts.histories[FRAGMENT.fingerprint] ?? NO_HISTORY,
    ),
    blame: blameThread(entries, blankReports, word),
    dashboardUrl: facts.dashboardUrl,
    configProblems: facts.configProblems,
    isWorthSaying:
      entries.some(hasSomethingToOffer) || firstSuspect !== null || reports.some(hasLogProblem),
  };
}

/** By fingerprint, for a build's thread. Each failure of one build may have a culprit of its own. */
export function suspectsByFailure(facts: Facts): Map<string, Suspect[]> {
  const { repository, reports, change, config } = facts;
  const inLlvm = isLlvm(repository, reports, change);
  const components = config.components ?? (inLlvm ? LLVM_COMPONENTS : {});
  return new Map(
    groupByFingerprint(reports).map((group) => {
      const [{ failure, report }] = group;
      return [failure.fingerprint, judgeSuspects(report, describeGroup(group, facts, components))];
    }),
  );
}

function accuseThread({ thread, change, author, mergeCommit }: Facts): Accused {
  return {
    thread,
    change,
    title: thread?.title ?? null,
    author: author ?? thread?.author ?? null,
    number: thread?.number ?? null,
    sha: change.mergedAt === null ? null : mergeCommit,
  };
}

interface Shown {
  report: ReportFacts;
  failure: Fingerprinted;
}

/** Ten builders with one cause are one entry. A pasted copy of a reported failure adds nothing. */
function groupByFingerprint(reports: ReportFacts[]): NonEmpty<Shown>[] {
  const groups = new Map<string, NonEmpty<Shown>>();
  for (const report of reports.toSorted((a, b) => Number(isPasted(a)) - Number(isPasted(b)))) {
    for (const failure of report.failures) {
      const group = groups.get(failure.fingerprint);
      if (!group) groups.set(failure.fingerprint, [{ report, failure }]);
      else if (group[0].report.source === report.source) group.push({ report, failure });
    }
  }
  return [...groups.values()];
}

function describeGroup(
  group: NonEmpty<Shown>,
  facts: Facts,
  components: ComponentMap,
): NonEmpty<Circumstances> {
  const { repository, revertedChanges, pastSuspects = [], marks, experiments = [] } = facts;
  const bisected = experiments.flatMap(({ ending }) => (ending?.type === "proven" ? ending : []));
  const alike = group.map(({ report }) => report).filter((report) => !isPasted(report));
  const incident = facts.histories[group[0].failure.fingerprint]?.own ?? null;
  const threadIds = new Set(incident?.sightings.map(({ threadId }) => threadId));
  const ownSuspects = pastSuspects.filter(({ threadId }) => threadIds.has(threadId));
  const describe = ({ report, failure }: Shown): Circumstances => {
    const { build, header } = report;
    const { url = null, builder = null } = header ?? {};
    const own = { url, builder, fingerprint: failure.fingerprint };
    const timeline = build?.timeline && withTrials(build.timeline, own, experiments);
    const course = timeline
      ? traceCourse(timeline, build.revision, { report, failure, components })
      : null;
    return {
      report,
      failure,
      course,
      repository,
      components,
      alike,
      incident,
      revertedChanges,
      pastSuspects: ownSuspects,
      reversals: facts.reversals ?? [],
      firstSuspectedAt: facts.firstSuspectedAt ?? null,
      marks,
      bisected,
    };
  };
  const [first, ...others] = group;
  return [describe(first), ...others.map(describe)];
}

function findSignature(group: Shown[], sets: (readonly Signature[])[], isLlvm: boolean) {
  for (const signatures of sets) {
    for (const { failure, report } of group) {
      const builder = report.header?.builder ?? null;
      const match = matchSignature(failure, signatures, { builder, isLlvm });
      if (match) return match;
    }
  }
  return null;
}

function judgeGroup(group: Circumstances[], accused: Accused): EntryVerdict {
  const judged = group.map((circumstances) => {
    const scene = { ...circumstances, ...accused };
    return { scene, verdict: judge(scene) };
  });
  const verdicts = judged.map(({ verdict }) => verdict);
  const blame = combineReports(verdicts);
  const gaps = verdicts.flatMap((verdict) => (verdict.blame === "unclear" && verdict.gap) || []);
  return {
    blame,
    evidence: mergeEvidence(verdicts, blame),
    gap: gaps[0] ?? null,
    isWitness: judged.every(({ scene, verdict }) => isWitness(scene, verdict)),
  };
}

function lastWordOnThread(marks: Mark[]): Mark | null {
  const isWord = ({ kind, anchor }: Mark) => (kind === "caused" || kind === "unrelated") && !anchor;
  return marks.findLast(isWord) ?? null;
}

/** A report that shows no failure has one all the same, which only a maintainer's word can judge. */
function blameThread(entries: Entry[], blankReports: ReportFacts[], word: Mark | null): Blame {
  const judgeBlank = ({ at }: ReportFacts): Blame => {
    if (!word || word.at < at) return "unclear";
    return word.kind === "caused" ? "this-change" : "not-this-change";
  };
  const judged = [
    ...entries.map(({ reports: [report], verdict }) => ({ report, blame: verdict.blame })),
    ...blankReports.map((report) => ({ report, blame: judgeBlank(report) })),
  ];
  // A pasted log is always unclear by itself, and must not unsettle the verdict on the reports.
  const counted = judged.filter(({ report, blame }) => !isPasted(report) || blame !== "unclear");
  return combine(counted.map(({ blame }) => blame));
}

function isPasted({ source }: ReportFacts): boolean {
  return source === "person";
}

/** Lower values are listed first. */
function importance({ verdict, failure, reports }: Entry): number {
  const isOnlyPasted = isPasted(reports[0]) && verdict.blame === "unclear";
  const urgency = isOnlyPasted ? URGENCY.length : URGENCY.indexOf(verdict.blame);
  return urgency * 2 + Number(failure.cause === null);
}

function hasSomethingToOffer({ failure, verdict, similar }: Entry): boolean {
  return (
    failure.cause !== null || failure.tests.length + verdict.evidence.length + similar.length > 0
  );
}
