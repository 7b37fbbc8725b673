import type { Suspect } from "../comment/triage.js";
import { relandedBy } from "../history/claims.js";
import { URGENCY } from "../verdict/evidence.js";
import { combine, judge, mergeEvidence } from "../verdict/judge.js";
import type { Accused, Circumstances, ReportFacts } from "../verdict/scene.js";
import { titleOf, type Commit } from "../verdict/timeline.js";

/** Every commit that can have caused a failure of one report, likeliest first, with its verdict. */
export function judgeSuspects(report: ReportFacts, failures: Circumstances[]): Suspect[] {
  const scores = new Map<Commit, number>();
  for (const { commit, score } of failures.flatMap(({ course }) => course?.ranking.suspects ?? []))
    scores.set(commit, Math.max(score, scores.get(commit) ?? -Infinity));
  const timeline = report.build?.timeline;
  if (failures.length === 0 && timeline?.source === "given")
    timeline.commits.forEach((commit) => scores.set(commit, 0));

  const suspects = [...scores].map(([commit, score]) => {
    const accused = accuse(commit, failures[0]?.repository ?? null);
    const verdicts = failures.map((circumstances) => judge({ ...circumstances, ...accused }));
    const blame = combine(verdicts.map((verdict) => verdict.blame));
    return { commit, score, blame, evidence: mergeEvidence(verdicts, blame) };
  });
  const urgency = ({ blame }: Suspect) => URGENCY.indexOf(blame);
  return suspects.sort((a, b) => urgency(a) - urgency(b) || b.score - a.score);
}

export function accuse(commit: Commit, repository: string | null): Accused {
  const { sha, number, author, message, files, filesComplete, committedAt } = commit;
  const relands = relandedBy(message, repository ?? "", number);
  return {
    ...{ sha, number, author, thread: null, title: titleOf(commit) },
    change: { files, filesComplete, relands, mergedAt: committedAt },
  };
}
