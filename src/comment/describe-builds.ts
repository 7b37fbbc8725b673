import { pointsTowards } from "../verdict/evidence.js";
import { showsFailure, type Course, type PlacedBuild } from "../verdict/range.js";
import type { ReportFacts } from "../verdict/scene.js";
import { titleOf } from "../verdict/timeline.js";
import { describeEvidence } from "./describe-evidence.js";
import { describeSignal } from "./describe-signal.js";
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
import type { Entry, Suspect, Triage } from "./triage.js";
import { buildLink, commitLink, counted, listed, sentences } from "./words.js";

const MOST_SUSPECTS = 10;

/** Where a failure stands now, on the builders whose later builds are known. */
export interface State {
  isGreen: boolean;
  words: Phrase;
}

export function describeState({ courses, reports }: Entry): State | null {
  const followed = courses.flatMap(({ report, course }) => {
    // A build of the same revision may be the older of the two.
    const later = course.after.filter(
      ({ position, finishedAt, isTrial }) =>
        !isTrial && (position > course.position || finishedAt > report.at),
    );
    const latest = later.at(-1);
    return latest ? { report, course, later, latest } : [];
  });
  const on = (list: typeof followed) => {
    const builders = new Set(list.flatMap(({ report }) => report.header?.builder ?? []));
    return reports.length > 1 && builders.size > 0
      ? md` on ${listed([...builders].map(code))}`
      : [];
  };

  const red = followed.filter(({ latest }) => showsFailure(latest));
  if (red[0]) {
    const { report, course, latest } = red[0];
    const since = redSince(report, course, latest);
    const words = md`${bold(md`Still red`)}${on(red)} since ${since}, most recently in ${buildLink(latest)}.`;
    return { isGreen: false, words };
  }
  const unsure = followed.find(({ latest }) => latest.shows === "unknown");
  if (unsure) {
    const words = md`${bold(md`Still red`)}${on([unsure])} in ${buildLink(unsure.latest)}, perhaps for another reason.`;
    return { isGreen: false, words };
  }
  if (!followed[0]) return null;
  const { later, latest } = followed[0];
  const first = later[later.findLastIndex(({ shows }) => shows !== "absent") + 1] ?? latest;
  const state = bold(own(first.outcome === "passed" ? "Green again" : "This failure is gone"));
  return {
    isGreen: followed.length === reports.length,
    words: md`${state}${on(followed)} since ${buildLink(first)}.`,
  };
}

/** The first build of the streak that `latest` is in. */
function redSince(report: ReportFacts, course: Course, latest: PlacedBuild): Phrase {
  const lastAbsent = course.after.findLastIndex(({ shows }) => shows === "absent");
  const cameBack = course.after.slice(lastAbsent + 1).find(showsFailure) ?? latest;
  if (lastAbsent >= 0) return buildLink(cameBack);
  const first = course.streak.find(({ isTrial }) => !isTrial);
  if (first && first.position < course.position) return buildLink(first);
  return link(md`the reported build`, report.header?.url ?? null);
}

/** How many commits can have caused the failure, and which of them is likeliest. */
export function describeRange({ courses, verdict }: Entry): Phrase {
  const size = ({ range }: Course) => (range.isWhole ? range.commits.length : Infinity);
  const [course] = courses.map((each) => each.course).sort((a, b) => size(a) - size(b));
  if (!course) return [];
  const isTold = verdict.evidence.some(({ rule }) => ["only-commit", "ranks-first"].includes(rule));
  if (isTold) return [];

  const [first] = course.ranking.suspects;
  const [signal] = first?.signals ?? [];
  const likeliest =
    first && signal && course.range.commits.length > 1
      ? sentences([
          md`The likeliest is ${commitLink(first.commit)}${byAuthor(first.commit)}.`,
          describeSignal(signal, first.commit.url),
        ])
      : [];
  return sentences([countCommits(course), likeliest]);
}

function countCommits({ range, source, position }: Course): Phrase {
  const commits = counted(range.commits.length, "commit");
  if (source === "given") return md`The build held ${commits}.`;
  if (!range.isWhole || !range.lastGood)
    return md`The build held ${commits} or more; the range is partial.`;
  const build = own(range.end < position ? "The first build to fail" : "The build");
  return md`${build} held ${commits} that ${buildLink(range.lastGood)}, the last without this failure, did not.`;
}

/** For a build or a range, which has no change of its own. */
export function suspectBlocks({ suspects, firstSuspect, entries }: Triage): Block[] {
  if (!firstSuspect) return [];
  const isPartial = entries.some(({ courses }) => courses.some((c) => !c.course.range.isWhole));
  const order = own(suspects.length > 1 ? ", likeliest first" : "");
  const partial = own(
    isPartial ? " The range is partial, so the culprit may be none of these." : "",
  );
  const items = suspects.slice(0, MOST_SUSPECTS).map(describeSuspect);
  const left = suspects.length - items.length;
  return [
    paragraph(md`${bold(md`Suspects:`)} ${counted(suspects.length, "commit")}${order}.${partial}`),
    bullets(left > 0 ? [...items, md`And ${counted(left, "more commit")}.`] : items),
  ];
}

export function describeSuspect({ commit, blame, evidence }: Suspect): Phrase {
  const reasons =
    blame === "not-this-change" ? evidence.slice(0, 1) : evidence.filter(pointsTowards);
  return sentences([
    md`${commitLink(commit)} ${code(titleOf(commit))}${byAuthor(commit)}.`,
    own({ "this-change": "Likely the cause.", "not-this-change": "Cleared.", unclear: "" }[blame]),
    ...reasons.slice(0, 2).map((each) => describeEvidence(each, { diff: commit.url, log: null })),
    commit.filesComplete ? [] : md`Not all of its files are known.`,
  ]);
}

function byAuthor({ author }: Suspect["commit"]): Phrase {
  return author ? md` by ${code(author)}` : [];
}
