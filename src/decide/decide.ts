import type { Entry, Triage } from "../comment/triage.js";
import { isIgnoredBuilder, signatureSets } from "../config/config.js";
import type { Fingerprinted } from "../history/fingerprint.js";
import { NO_HISTORY } from "../history/incident.js";
import { similarTo } from "../history/similar.js";
import { matchSignature } from "../signatures/match-signature.js";
import type { Signature } from "../signatures/signature.js";
import type { Blame } from "../verdict/evidence.js";
import { isLlvm } from "../verdict/is-llvm.js";
import { combine, judge, type Verdict } from "../verdict/judge.js";
import { LLVM_COMPONENTS } from "../verdict/llvm-components.js";
import type { ReportFacts, Setting } from "../verdict/scene.js";
import type { Facts, Numbered } from "./facts.js";
import { numberFailures } from "./number-failures.js";
import { mergeFailures } from "./read-report.js";

export interface Decision extends Triage {
  numbering: Numbered[];
  /** False when there is no cause, failing test, evidence or similar incident to offer. */
  isWorthSaying: boolean;
}

interface Shown {
  report: ReportFacts;
  failure: Fingerprinted;
}

const URGENCY: Blame[] = ["this-change", "unclear", "not-this-change"];

export function decide(facts: Facts): Decision {
  const { repository, thread, change, config, marks } = facts;
  const reports = facts.reports.filter(
    ({ header }) => !isIgnoredBuilder(config, header?.builder ?? null),
  );
  const inLlvm = isLlvm(repository, reports, change);
  const components = config.components ?? (inLlvm ? LLVM_COMPONENTS : {});
  const author = facts.author ?? thread?.author ?? null;
  const setting = {
    repository,
    thread,
    author,
    change,
    components,
    reports,
    marks,
  };
  const sets = signatureSets(config, facts.catalogue);
  const numbering = numberFailures(facts.numbering, reports);

  const entries = groupByFingerprint(reports).map(([first, ...others]): Entry => {
    const failure = others.reduce((all, other) => mergeFailures(all, other.failure), first.failure);
    const history = facts.histories[failure.fingerprint] ?? NO_HISTORY;
    return {
      number: numbering.findIndex(({ fingerprint }) => fingerprint === failure.fingerprint) + 1,
      failure,
      reports: [first.report, ...others.map(({ report }) => report)],
      signature: findSignature([first, ...others], sets, inLlvm),
      verdict: judgeAll([first, ...others], { ...setting, incident: history.own }),
      incident: history.own,
      similar: similarTo(failure, first.report.header?.worker ?? null, history),
    };
  });
  entries.sort((a, b) => rank(a) - rank(b) || a.number - b.number);

  const blankReports = reports.filter(({ failures }) => failures.length === 0);
  const word = marks.findLast(
    ({ kind, anchor }) => (kind === "caused" || kind === "unrelated") && anchor === null,
  );
  const blankBlames = blankReports.map(({ at }): Blame => {
    if (!word || word.at < at) return "unclear";
    return word.kind === "caused" ? "this-change" : "not-this-change";
  });
  return {
    thread,
    change,
    blame: combine([...entries.map(({ verdict }) => verdict.blame), ...blankBlames]),
    entries,
    blankReports,
    word: word ?? null,
    dashboardUrl: facts.dashboardUrl,
    configProblems: facts.configProblems,
    numbering,
    isWorthSaying: entries.some(hasSomethingToOffer),
  };
}

/** Ten builders with one cause are one entry. A reporter's sighting leads, where there is one. */
function groupByFingerprint(reports: ReportFacts[]): [Shown, ...Shown[]][] {
  const groups = new Map<string, [Shown, ...Shown[]]>();
  const isPasted = ({ source }: ReportFacts) => Number(source === "person");
  for (const report of reports.toSorted((a, b) => isPasted(a) - isPasted(b))) {
    for (const failure of report.failures) {
      const group = groups.get(failure.fingerprint);
      if (!group) groups.set(failure.fingerprint, [{ report, failure }]);
      else if (group[0].report.source === report.source) group.push({ report, failure });
    }
  }
  return [...groups.values()];
}

function findSignature(sightings: Shown[], sets: Signature[][], isLlvm: boolean) {
  for (const signatures of sets) {
    for (const { failure, report } of sightings) {
      const match = matchSignature(failure, signatures, {
        builder: report.header?.builder ?? null,
        isLlvm,
      });
      if (match) return match;
    }
  }
  return null;
}

function judgeAll(sightings: Shown[], shared: Setting & Pick<Entry, "incident">): Verdict {
  const verdicts = sightings.map((sighting) => judge({ ...shared, ...sighting }));
  const blame = combine(verdicts.map((verdict) => verdict.blame));
  // The sightings that settled it speak first, and each rule speaks once.
  const evidence = verdicts
    .toSorted((a, b) => Number(b.blame === blame) - Number(a.blame === blame))
    .flatMap((verdict) => verdict.evidence);
  return {
    blame,
    evidence: evidence.filter((each) => evidence.find(({ rule }) => rule === each.rule) === each),
    withheld: verdicts.find(({ withheld }) => withheld !== null)?.withheld ?? null,
  };
}

function rank({ verdict, failure }: Entry): number {
  return URGENCY.indexOf(verdict.blame) * 2 + Number(failure.cause === null);
}

function hasSomethingToOffer({ failure, verdict, similar }: Entry): boolean {
  return (
    failure.cause !== null || failure.tests.length + verdict.evidence.length + similar.length > 0
  );
}
