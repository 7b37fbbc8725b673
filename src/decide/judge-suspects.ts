import type { Suspect } from "../comment/triage.js";
import { relandedBy } from "../history/claims.js";
import { FRAGMENT } from "../history/fragment.js";
import { URGENCY } from "../verdict/evidence.js";
import { combine, judge, mergeEvidence } from "../verdict/judge.js";
import { traceCourse } from "../verdict/range.js";
import type { Accused, Circumstances, ReportFacts } from "../verdict/scene.js";
import { titleOf, type Commit } from "../verdict/timeline.js";

/** Every commit that can have caused a failure of one report, likeliest first, with its verdict. */
export function judgeSuspects(report: ReportFacts, failures: Circumstances[]): Suspect[] {
  if (failures.length === 0) return rankUnread(report);
  // A commit that is likely to have caused several failures comes before one with a single one.
  const scores = new Map<Commit, number>();
  for (const { commit, score } of failures.flatMap(({ course }) => course?.ranking.suspects ?? []))
    scores.set(commit, score + (scores.get(commit) ?? 0));

  const suspects = [...scores].map(([commit, score]) => {
    const accused = accuse(commit, failures[0]?.repository ?? null);
    const verdicts = failures.map((circumstances) => judge({ ...circumstances, ...accused }));
    const blame = combine(verdicts.map((verdict) => verdict.blame));
    return { commit, score, blame, evidence: mergeEvidence(verdicts, blame) };
  });
  const urgency = ({ blame }: Suspect) => URGENCY.indexOf(blame);
  return suspects.sort((a, b) => urgency(a) - urgency(b) || b.score - a.score);
}

/** The end of a log in which no failure was found still orders the suspects, but judges none. */
function rankUnread(report: ReportFacts): Suspect[] {
  const { timeline, revision = null } = report.build ?? {};
  const observation = { failure: FRAGMENT, report, components: {} };
  const course = timeline && traceCourse(timeline, revision, observation);
  return (course?.ranking.suspects ?? []).map(({ commit, signals }) => {
    return { commit, blame: "unclear", evidence: signals };
  });
}

export function accuse(commit: Commit, repository: string | null): Accused {
  const { sha, number, author, message, files, filesComplete, committedAt } = commit;
  const relands = relandedBy(message, repository ?? "", number);
  return {
    ...{ sha, number, author, thread: null, title: titleOf(commit) },
    change: { files, filesComplete, relands, mergedAt: committedAt },
  };
}
