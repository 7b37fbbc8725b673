import { describeEvidence, type Links } from "../comment/describe-evidence.js";
import { describeMatch } from "../comment/describe-similar.js";
import { isRangePartial } from "../comment/describe-suspects.js";
import { linksOf } from "../comment/entry-blocks.js";
import { toText, type Phrase } from "../comment/markdown.js";
import { renderComment } from "../comment/render-comment.js";
import type { Entry, Suspect } from "../comment/triage.js";
import { date } from "../comment/words.js";
import type { Fingerprinted } from "../history/fingerprint.js";
import { bestPerThread, lastSeen } from "../history/similar.js";
import type { Location } from "../log/failure.js";
import type { Header } from "../report/report.js";
import { pointsTowards, type Blame, type Evidence } from "../verdict/evidence.js";
import type { ReportFacts } from "../verdict/scene.js";
import { isSignal, locate } from "../verdict/signals/signal.js";
import { titleOf } from "../verdict/timeline.js";
import type { Decision } from "./decide.js";

const MOST_SIMILAR = 5;

/** What `explain` gives. Outside programs rely on it, so a key may be added but never removed. */
export interface Result {
  /** Null for text with no bot's header. */
  report: Header | null;
  /** Most important first. Empty when the text shows no failure. */
  failures: ResultFailure[];
  /** On the change. For a build or a range, it is the verdict on the first suspect. */
  verdict: { blame: Blame; evidence: ResultEvidence[] };
  /** Every commit of the range, likeliest first. Empty when no range is known. */
  suspects: ResultSuspect[];
  /** True when the range has no known start, so that the culprit may be none of the suspects. */
  rangePartial: boolean;
  /** Earlier threads, best first. A failed build has no number. */
  similar: { number: number | null; url: string; match: "same" | "related"; reason: string }[];
  /** The Markdown that the App would post. Null where it would stay silent. */
  comment: string | null;
}

type Described = "kind" | "summary" | "cause" | "certain" | "tests" | "targets" | "location";

export interface ResultFailure extends Pick<
  Fingerprinted,
  Described | "pass" | "frames" | "command" | "reproduce" | "fingerprint"
> {
  /** The id of the signature that matched. */
  signature: string | null;
  /** The verdict on this failure alone. */
  blame: Blame;
}

export interface ResultEvidence {
  points: "towards" | "away";
  /** One sentence that a reader can check. */
  text: string;
  /** One of the names in docs/verdict.md. A release may add more. */
  rule: string;
  /** Where it can be checked. */
  url: string | null;
  /** The file and line of the patch that a signal rests on. */
  location: Location | null;
}

export interface ResultSuspect {
  sha: string;
  /** Its pull request. */
  number: number | null;
  title: string | null;
  author: string | null;
  url: string | null;
  /** False when its list of files is unknown or cut short. */
  filesComplete: boolean;
  blame: Blame;
  evidence: ResultEvidence[];
}

/** For one report of the thread, or else for all. */
export function toResult(decision: Decision, report?: ReportFacts): Result {
  const { entries, blankReports } = decision;
  const shown = (report?.failures ?? entries.map(({ failure }) => failure)).map((failure) => ({
    failure,
    entry: entries.find((entry) => entry.failure.fingerprint === failure.fingerprint),
  }));
  const similar =
    shown.length > 0
      ? bestPerThread(shown.flatMap(({ entry }) => entry?.similar ?? []))
      : decision.similarToFragment;
  const evidence = entries.flatMap((entry) =>
    describeAll(entry.verdict.evidence, linksOf(entry, decision)),
  );
  return {
    report: (report ?? entries[0]?.reports[0] ?? blankReports[0])?.header ?? null,
    failures: shown.map(({ failure, entry }) => describeFailure(failure, entry)),
    verdict: {
      blame: decision.blame,
      evidence: [...new Map(evidence.map((each) => [each.text, each])).values()],
    },
    suspects: decision.suspects.map(describeSuspect),
    rangePartial: isRangePartial(decision),
    similar: similar.slice(0, MOST_SIMILAR).map((each) => ({
      number: each.thread.number,
      url: each.thread.url,
      match: each.match,
      reason: `${toText(date(lastSeen(each)))}: ${toText(describeMatch(each))}`,
    })),
    comment: decision.isWorthSaying ? renderComment(decision) : null,
  };
}

function describeFailure(failure: Fingerprinted, entry: Entry | undefined): ResultFailure {
  const { kind, summary, cause, tests, location, fingerprint, certain, command, reproduce } =
    failure;
  return {
    kind,
    summary,
    cause,
    tests,
    location,
    signature: entry?.signature?.signature.id ?? null,
    fingerprint,
    blame: entry?.verdict.blame ?? "unclear",
    certain,
    targets: failure.targets,
    pass: failure.pass,
    frames: failure.frames,
    command,
    reproduce,
  };
}

export function describeSuspect({ commit, blame, evidence }: Suspect): ResultSuspect {
  const { sha, number, author, url, filesComplete } = commit;
  return {
    ...{ sha, number, title: titleOf(commit) || null, author, url, filesComplete, blame },
    evidence: describeAll(evidence, { diff: url, log: null }),
  };
}

function describeAll(list: Evidence[], links: Links): ResultEvidence[] {
  return list.map((evidence) => {
    const sentence = describeEvidence(evidence, links);
    return {
      points: pointsTowards(evidence) ? "towards" : "away",
      text: toText(sentence),
      rule: evidence.rule,
      url: firstLink(sentence),
      location: isSignal(evidence) ? locate(evidence) : null,
    };
  });
}

function firstLink(phrase: Phrase): string | null {
  return phrase.find((node) => node.type === "link")?.url ?? null;
}
