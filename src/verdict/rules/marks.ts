import { DAY } from "../../history/incident.js";
import { endsBetween, resolutionsOf } from "../../history/resolutions.js";
import type { Rule } from "../evidence.js";

const INCIDENT_MARK_LIFE = 90 * DAY;
const WORKER_MARK_LIFE = 3 * DAY;

export const markedIncident: Rule = ({ incident, report, failure, thread }) => {
  if (!incident) return null;
  const resolutions = resolutionsOf(incident);
  const mark = incident.marks.findLast(
    ({ kind, at, number }) =>
      (kind === "flaky" || kind === "infra") &&
      (!failure.generic || number === thread?.number) &&
      (number === thread?.number || Math.abs(report.at - at) <= INCIDENT_MARK_LIFE) &&
      !endsBetween(resolutions, at, report.at),
  );
  return mark ? { rule: "marked", mark } : null;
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
