import { showsFailure, untilAbsent, type Course, type PlacedBuild } from "../verdict/range.js";
import type { ReportFacts } from "../verdict/scene.js";
import { bold, code, link, md, own, type Phrase } from "./markdown.js";
import type { Entry } from "./triage.js";
import { buildLink, listed } from "./words.js";

/** Where a failure stands now, on the builders whose later builds are known. */
export interface State {
  isGreen: boolean;
  words: Phrase;
}

/** Once the change `wasMended` and the builder has passed, a new failure is somebody else's. */
export function describeState({ courses, reports }: Entry, wasMended = false): State | null {
  const followed = courses.flatMap(({ report, course }) => {
    // A build of the same revision may be the older of the two.
    const all = course.after.filter(
      ({ position, finishedAt, isTrial }) =>
        !isTrial && (position > course.position || finishedAt > report.at),
    );
    const later = wasMended ? all.slice(0, untilAbsent(all).length + 1) : all;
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
  const hasPassed = first.outcome === "passed" && !first.failedOtherStep;
  const state = bold(own(hasPassed ? "Green again" : "This failure is gone"));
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
