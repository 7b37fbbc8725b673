import { DAY } from "../../history/incident.js";
import type { Mark } from "../../history/mark.js";
import { endsBetween, resolutionsOf } from "../../history/resolutions.js";
import { subjectsOf } from "../../history/subjects.js";
import { testKey } from "../../history/test-name.js";
import type { Rule } from "../evidence.js";
import type { Scene } from "../scene.js";

const INCIDENT_MARK_LIFE = 90 * DAY;
const WORKER_MARK_LIFE = 3 * DAY;

export const markedIncident: Rule = (scene) => {
  const mark = standingMarks(scene).findLast((each) => covers(each, scene));
  return mark ? { rule: "marked", mark } : null;
};

/** Worth telling, but one flaky test must not excuse others that fail in the same words. */
export const markedOtherTests: Rule = (scene) => {
  const mark = standingMarks(scene).at(-1);
  return mark && !markedIncident(scene) ? { rule: "marked-other-tests", mark } : null;
};

export const markedWorker: Rule = ({ marks, report, thread }) => {
  const mark = marks.findLast(({ kind, worker, at, number }) => {
    if (kind !== "worker" || worker !== report.header?.worker) return false;
    return report.at < at ? number === thread?.number : report.at - at <= WORKER_MARK_LIFE;
  });
  return mark ? { rule: "marked", mark } : null;
};

/** The last word on this thread. "Unrelated" cannot speak for failures that came after it. */
export const overruled: Rule = ({ marks, reports, failure, thread }) => {
  const wasShownBy = (time: number) =>
    reports.some(
      ({ at, failures }) =>
        at <= time && failures.some(({ fingerprint }) => fingerprint === failure.fingerprint),
    );
  const mark = marks.findLast(({ kind, number, anchor, fingerprint, at }) => {
    if ((kind !== "caused" && kind !== "unrelated") || number !== thread?.number) return false;
    return anchor ? fingerprint === failure.fingerprint : wasShownBy(at);
  });
  if (!mark) return null;
  return { rule: mark.kind === "caused" ? "said-caused" : "said-unrelated", mark };
};

function standingMarks({ incident, report, failure, thread }: Scene): Mark[] {
  if (!incident) return [];
  const resolutions = resolutionsOf(incident);
  return incident.marks.filter(
    ({ kind, at, number }) =>
      (kind === "flaky" || kind === "infra") &&
      (number === thread?.number ||
        (!failure.generic && Math.abs(report.at - at) <= INCIDENT_MARK_LIFE)) &&
      !endsBetween(resolutions, at, report.at),
  );
}

/** Whether all that fails here also failed on a thread that a maintainer looked at. */
function covers(mark: Mark, { incident, failure, thread }: Scene): boolean {
  // A machine's fault hits any test, but a timeout is known by nothing else than its test.
  if (mark.kind === "infra" && failure.kind !== "timeout") return true;
  const said = [mark, ...(incident?.marks ?? []).filter(({ kind }) => kind === "same-as")];
  const places = said.flatMap((each) => (each.other ? [each, each.other] : [each]));
  const wasLookedAt = (number?: number) => places.some((place) => place.number === number);
  if (wasLookedAt(thread?.number)) return true;
  const sightings = (incident?.sightings ?? []).filter((each) => wasLookedAt(each.thread.number));
  const known = new Set([
    ...sightings.flatMap(({ subjects }) => subjects),
    ...places.flatMap(({ anchor }) => (anchor?.test ? testKey(anchor.test) : [])),
  ]);
  return subjectsOf(failure).every((subject) => known.has(subject));
}
