import { findMending } from "../verdict/blame.js";
import { pointsTowards, type Evidence } from "../verdict/evidence.js";
import type { Course } from "../verdict/range.js";
import type { Ranking } from "../verdict/rank.js";
import { isSignal, locate } from "../verdict/signals/signal.js";
import { titleOf, type Commit } from "../verdict/timeline.js";
import { describeEvidence } from "./describe-evidence.js";
import { bold, bullets, code, md, own, paragraph, type Block, type Phrase } from "./markdown.js";
import type { Entry, Suspect, Triage } from "./triage.js";
import { buildLink, commitLink, counted, sentences } from "./words.js";

const MOST_SUSPECTS = 10;

/** For a pull request: how many commits can have caused the failure, and which is likeliest. */
export function describeRange({ courses, verdict }: Entry, { repository }: Triage): Phrase {
  const size = ({ range }: Course) => (range.isWhole ? range.commits.length : Infinity);
  const [course] = courses.map((each) => each.course).sort((a, b) => size(a) - size(b));
  const has = (...rules: Evidence["rule"][]) =>
    verdict.evidence.some(({ rule }) => rules.includes(rule));
  if (!course || has("only-commit", "ranks-first")) return [];
  // What builds have shown outranks a guess from the patches.
  if (has("bisected", "passed-after-mending", "other-commit")) return countCommits(course);
  const culprit = describeMended(course, repository) ?? describeLikeliest(course.ranking);
  return sentences([countCommits(course), culprit]);
}

function describeMended(course: Course, repository: string | null): Phrase | null {
  for (const { commit } of course.ranking.suspects) {
    const mending = findMending(course, repository ?? "", commit);
    if (mending)
      return md`The failure ended in ${buildLink(mending.build)}, once ${commitLink(commit)}${byAuthor(commit)} was ${own(mending.how)}.`;
  }
  return null;
}

function countCommits({ range, source, position }: Course): Phrase {
  const commits = counted(range.commits.length, "commit");
  if (source === "given") return md`The build held ${commits}.`;
  if (!range.isWhole || !range.lastGood)
    return md`The build held ${commits} or more; the range is partial.`;
  const build = own(range.end < position ? "The first build to fail" : "The build");
  return md`${build} held ${commits} that ${buildLink(range.lastGood)}, the last without this failure, did not.`;
}

function describeLikeliest({ suspects: [first, second], leader }: Ranking): Phrase {
  if (!first || !second) return [];
  const [signal] = first.signals;
  if (!signal) return md`None of them stands out.`;
  const hedge = own(leader ? "" : ", but not clearly");
  return sentences([
    md`The likeliest is ${commitLink(first.commit)}${byAuthor(first.commit)}${hedge}.`,
    describeReason(signal, first.commit),
  ]);
}

/** For a build or a range, which has no change of its own. */
export function suspectBlocks(triage: Triage): Block[] {
  const { suspects, firstSuspect } = triage;
  if (!firstSuspect) return [];
  const order = own(suspects.length > 1 ? ", likeliest first" : "");
  const partial = own(
    isRangePartial(triage) ? " The range is partial, so the culprit may be none of these." : "",
  );
  const items = suspects.slice(0, MOST_SUSPECTS).map(describeSuspect);
  const left = suspects.length - items.length;
  return [
    paragraph(md`${bold(md`Suspects:`)} ${counted(suspects.length, "commit")}${order}.${partial}`),
    bullets(left > 0 ? [...items, md`And ${counted(left, "more commit")}.`] : items),
  ];
}

/** The culprit may be missing from among the suspects. */
export function isRangePartial({ suspects, entries, blankReports }: Triage): boolean {
  if (suspects.length === 0) return false;
  if (entries.length === 0)
    return blankReports.some(({ build }) => build?.timeline?.source !== "given");
  return entries.some(({ courses }) => courses.some(({ course }) => !course.range.isWhole));
}

function describeSuspect({ commit, blame, evidence }: Suspect): Phrase {
  const title = titleOf(commit);
  const reasons =
    blame === "not-this-change" ? evidence.slice(0, 1) : evidence.filter(pointsTowards);
  return sentences([
    md`${commitLink(commit)}${title ? md` ${code(title)}` : []}${byAuthor(commit)}.`,
    own({ "this-change": "Likely the cause.", "not-this-change": "Cleared.", unclear: "" }[blame]),
    ...reasons.slice(0, 2).map((each) => describeReason(each, commit)),
    commit.filesComplete ? [] : md`Not all of its files are known.`,
  ]);
}

/** A commit with no page has nothing to link to, so the line is spelled out. */
function describeReason(evidence: Evidence, { url }: Commit): Phrase {
  const place = url === null && isSignal(evidence) ? locate(evidence) : null;
  return sentences([
    describeEvidence(evidence, { diff: url, log: null }),
    place?.line ? md`See ${code(`${place.file}:${place.line}`)}.` : [],
  ]);
}

function byAuthor({ author }: Commit): Phrase {
  return author ? md` by ${code(author)}` : [];
}
