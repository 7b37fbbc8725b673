import { failedAlike } from "../verdict/rules/other-builds.js";
import { buildLink } from "./describe-evidence.js";
import { code, md, type Phrase } from "./markdown.js";
import type { Entry } from "./triage.js";
import { counted, sentences } from "./words.js";

const BUILD_RULES = ["passed-later", "passed-after-mending"];

/** What the builds before and after add, beyond the evidence. */
export function describeBuilder({ reports, failure, verdict }: Entry): Phrase {
  const report = reports.find(({ build }) => build !== null);
  if (!report?.build) return [];
  const { before, after } = report.build;
  const builder = report.header?.builder ? code(report.header.builder) : md`The builder`;
  const isAlike = (build: (typeof before)[number]) =>
    !failure.generic && failedAlike(build, failure.fingerprint);

  const failed = before.filter(({ outcome }) => outcome === "failed");
  const alike = failed.filter(isAlike).length;
  const lately = md`${builder} had failed ${failed.length} of its last ${counted(before.length, "build")}${alike > 0 ? md`, ${alike} of them in this way` : []}.`;

  const passing = after.find(({ outcome }) => outcome === "passed");
  const red = passing ? after.slice(0, after.indexOf(passing)) : after;
  const same = red.filter(isAlike).length;
  const way =
    same === red.length
      ? md` in the same way`
      : same > 0
        ? md`, at least ${same} in the same way`
        : [];
  const isTold = verdict.evidence.some(({ rule }) => BUILD_RULES.includes(rule));
  const subject = failed.length > 0 ? md`It` : builder;
  const since = passing
    ? md`${subject} passed again in ${buildLink(passing)}.`
    : md`${subject} is still failing${way}, ${counted(red.length, "build")} later.`;

  return sentences([failed.length > 0 ? lately : [], after.length > 0 && !isTold ? since : []]);
}
