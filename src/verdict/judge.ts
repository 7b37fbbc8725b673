import { pointsTowards, weightOf, type Blame, type Evidence, type Rule } from "./evidence.js";
import { markedIncident, markedOtherTests, markedWorker, overruled } from "./rules/marks.js";
import { failedEarlier, passedAfterMending, passedLater } from "./rules/other-builds.js";
import { outOfReach } from "./rules/out-of-reach.js";
import {
  blamedElsewhere,
  endedWithRevert,
  recurs,
  relands,
  seenEarlier,
  severalBuilders,
} from "./rules/past-sightings.js";
import { workerFailed } from "./rules/worker-failed.js";
import type { ReportFacts, Scene } from "./scene.js";
import { measure } from "./signals/measure.js";

export interface Verdict {
  blame: Blame;
  evidence: Evidence[];
  /** Why evidence that points away, with none against it, does not clear the change. */
  withheld: "files-unknown" | "unread-failures" | null;
}

const afterMending: Rule = (scene) => passedAfterMending(scene) ?? endedWithRevert(scene);

const TOWARDS = [relands, afterMending, severalBuilders];
const AWAY = [markedWorker, markedIncident, workerFailed, outOfReach, recurs, passedLater];

/** The verdict on one failure of one report. */
export function judge(scene: Scene): Verdict {
  const apply = (rules: Rule[]) => rules.flatMap((rule) => rule(scene) ?? []);
  if (scene.thread?.type === "issue") {
    return {
      blame: "unclear",
      evidence: apply([markedIncident, markedOtherTests]),
      withheld: null,
    };
  }
  const towards = [...measure(scene.change, scene), ...apply(TOWARDS)];
  const away = scene.report.source === "reporter" ? apply(AWAY) : [];
  const evidence = [...towards, ...away, ...doubts(scene, towards, away)];

  const word = overruled(scene);
  if (word) {
    const blame = pointsTowards(word) ? "this-change" : "not-this-change";
    return { blame, evidence: [word, ...evidence], withheld: null };
  }
  if (towards.length > 0) {
    const isEnough = towards.length > 1 || towards.some((each) => weightOf(each) === "strong");
    const isUnopposed = evidence.length === towards.length;
    return { blame: isEnough && isUnopposed ? "this-change" : "unclear", evidence, withheld: null };
  }
  if (away.length === 0) return { blame: "unclear", evidence, withheld: null };
  const withheld = whyWithheld(scene, away);
  return { blame: withheld ? "unclear" : "not-this-change", evidence, withheld };
}

/** One guilty failure blames the change. To clear it, there must be failures, all cleared. */
export function combine(blames: Blame[]): Blame {
  if (blames.includes("this-change")) return "this-change";
  const isCleared = blames.length > 0 && blames.every((blame) => blame === "not-this-change");
  return isCleared ? "not-this-change" : "unclear";
}

/** Signs that the failure is older than the change. A reland's failure is meant to be. */
function doubts(scene: Scene, towards: Evidence[], away: Evidence[]): Evidence[] {
  if (towards.some(({ rule }) => rule === "relands")) return [];
  const needsOtherSide = towards.length > 0 && !away.some(({ rule }) => rule === "recurs");
  const otherSide = needsOtherSide ? (seenEarlier(scene) ?? blamedElsewhere(scene)) : null;
  return [markedOtherTests(scene), otherSide, failedEarlier(scene)].filter((each) => each !== null);
}

function whyWithheld({ change, report }: Scene, away: Evidence[]): Verdict["withheld"] {
  if (hasUnreadFailures(report)) return "unread-failures";
  return change.filesComplete || away.some(holdsWithoutFiles) ? null : "files-unknown";
}

function hasUnreadFailures({ hasUnread, build }: ReportFacts): boolean {
  return hasUnread || build?.logsComplete === false;
}

function holdsWithoutFiles(evidence: Evidence): boolean {
  if (evidence.rule === "marked") return evidence.mark.kind === "worker";
  return evidence.rule === "worker-failed" || evidence.rule === "out-of-reach";
}
