import type { Fingerprinted } from "../history/fingerprint.js";
import { anchorTo, findAnchored } from "../history/mark.js";
import type { ReportFacts } from "../verdict/scene.js";
import type { Numbered } from "./facts.js";

/** Gives new failures the next numbers. One that was read anew keeps its own, and none is reused. */
export function numberFailures(numbering: Numbered[], reports: ReportFacts[]): Numbered[] {
  const shown = new Set(reports.flatMap(({ failures }) => failures.map((f) => f.fingerprint)));
  const taken = new Set(numbering.map(({ fingerprint }) => fingerprint));
  const take = (report: ReportFacts, failure: Fingerprinted): Numbered => {
    taken.add(failure.fingerprint);
    return { fingerprint: failure.fingerprint, anchor: anchorTo(report.key, failure) };
  };
  const isFree = ({ fingerprint }: Fingerprinted) => !taken.has(fingerprint);

  const kept = numbering.map((numbered) => {
    const { fingerprint, anchor } = numbered;
    const report = reports.find(({ key }) => key === anchor.report);
    if (shown.has(fingerprint) || !report) return numbered;
    const free = report.failures.filter(isFree);
    // An excerpt that showed neither cause nor test stood for whatever the full log shows first.
    const replacement =
      anchor.cause === null && anchor.test === null ? free[0] : findAnchored(anchor, free);
    return replacement ? take(report, replacement) : numbered;
  });
  const added = reports.flatMap((report) =>
    report.failures.filter(isFree).map((failure) => take(report, failure)),
  );
  return [...kept, ...added];
}
