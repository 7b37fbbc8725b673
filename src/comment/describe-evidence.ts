import type { Mark } from "../history/mark.js";
import type { WorkerFault } from "../log/failure.js";
import type { Evidence } from "../verdict/evidence.js";
import { describeSignal } from "./describe-signal.js";
import { code, link, md, own, prose, type Phrase } from "./markdown.js";
import {
  buildLink,
  commitLink,
  outcomeLink,
  counted,
  date,
  describeOutcome,
  listed,
  threadLink,
} from "./words.js";

/** Where a sentence can send its reader to check it. */
export interface Links {
  /** The page that shows the change's patch. */
  diff: string | null;
  log: string | null;
}

const LONGEST_NOTE = 300;
const WORKER_FAULTS: Record<WorkerFault, string> = {
  disk: "had trouble with its disk",
  checkout: "could not check out the source",
  "file-lock": "found a file locked",
  network: "could not reach the network",
  memory: "ran out of memory",
  "lost-worker": "lost its connection",
};

/** One sentence, with a link by which to check it. */
export function describeEvidence(evidence: Evidence, { diff, log }: Links): Phrase {
  switch (evidence.rule) {
    case "only-commit": {
      const { lastGood, others } = evidence;
      const range = lastGood
        ? md`since ${buildLink(lastGood)}, the last without this failure`
        : md`in the range`;
      return others > 0
        ? md`Of the ${others + 1} commits ${range}, only this one can affect what failed.`
        : md`It is the only commit ${range}.`;
    }
    case "fails-again":
      return md`The same failure shows in ${buildLink(evidence.build)} too.`;
    case "ranks-first":
      return md`${link(md`The build`, log)} held ${counted(evidence.commits, "commit")}, and no other is linked to the failure as closely.`;
    case "reported-alone":
      return md`The bot ${link(md`reported it`, log)}, which it does only for a single commit after a green build.`;
    case "ended-with-revert":
      return md`The failure began with it, and has not been seen since it was ${describeOutcome(evidence.outcome)}.`;
    case "passed-after-mending":
      return md`The builder passed again in ${buildLink(evidence.build)}, once ${commitLink(evidence.commit)} had ${own(evidence.how)} this change.`;
    case "bisected":
      return md`It fails at this change in ${buildLink(evidence.failed)}, and passes at its parent in ${buildLink(evidence.passed)}.`;
    case "passed-with-it":
      return md`The failure did not show in ${buildLink(evidence.build)}, which held this change.`;
    case "relands":
      return md`It relands ${threadLink(evidence.thread)}, which failed in the same way.`;
    case "several-builders":
      return md`The same new failure shows on ${link(counted(evidence.builders.length, "builder"), log)}.`;
    case "worker-failed":
      return md`The worker ${code(evidence.worker ?? "")}${own(evidence.worker ? " " : "")}${link(own(WORKER_FAULTS[evidence.fault]), log)}.`;
    case "recurs":
      return md`It failed in the same way in builds without this change, on ${listed(evidence.threads.map(threadLink))}.`;
    case "passed-later":
      return md`The step passed in ${buildLink(evidence.build)}, on the same worker, with this change still in and nothing in between that could have fixed it.`;
    case "out-of-reach": {
      const touches = link(md`touches only`, diff);
      if (evidence.touched.length === 0)
        return md`It ${touches} documentation, which what failed does not read.`;
      return md`It ${touches} ${listed(evidence.touched.map(code), 6)}, which the ${listed(evidence.tested.map(code))} tests do not depend on.`;
    }
    case "seen-earlier":
      return md`The failure is older than this change: see ${threadLink(evidence.sighting.thread)} of ${date(evidence.sighting.at)}.`;
    case "other-commit":
      return evidence.how === "parent"
        ? md`It fails at ${commitLink(evidence.commit)}, and passed at that commit's parent in ${buildLink(evidence.passed)}.`
        : md`It passed in ${buildLink(evidence.passed)} once ${commitLink(evidence.commit)} was reverted, with this change still in.`;
    case "likelier-commit":
      return md`Another commit of the build, ${commitLink(evidence.commit)}, is linked to the failure more closely.`;
    case "not-built":
      return md`${link(md`The build`, log)} is of commit ${code(evidence.commit.slice(0, 10))}, not of this pull request's own, so it may be of a backport or a revert.`;
    case "comes-and-goes":
      return md`The failure had come and gone before this change, in ${buildLink(evidence.build)}.`;
    case "red-before":
    case "failed-earlier":
      return md`It failed in the same way without this change, in ${buildLink(evidence.build)}.`;
    case "blamed-elsewhere":
      return md`It was reported first on ${threadLink(evidence.sighting.thread)}, which is likely to blame.`;
    case "marked-other-tests":
      return md`${describeMark(evidence.mark)} Not all that fails here had failed there.`;
    case "marked":
    case "said-caused":
    case "said-unrelated":
      return describeMark(evidence.mark);
    default:
      return describeSignal(evidence, diff);
  }
}

export function describeMark(mark: Mark): Phrase {
  const note = mark.note === null ? md`` : md`: “${prose(mark.note.slice(0, LONGEST_NOTE))}”`;
  return md`${code(mark.author)} ${saying(mark)} ${link(md`on ${date(mark.at)}`, mark.url)}${note}.`;
}

function saying({ kind, worker, other }: Mark): Phrase {
  const otherThread = link(own(`thread ${other?.number ?? ""}`), other?.url ?? null);
  switch (kind) {
    case "flaky":
      return md`marked this failure as flaky`;
    case "infra":
      return md`marked this failure as an infrastructure fault`;
    case "worker":
      return md`marked the worker ${code(worker ?? "")} as faulty`;
    case "caused":
      return md`said that this change caused it`;
    case "unrelated":
      return md`said that it is unrelated to this change`;
    case "same-as":
      return md`joined this failure with that of ${otherThread}`;
    case "fixed-by":
      return md`recorded ${other ? outcomeLink({ byNumber: other.number, byCommit: other.commit ?? null, url: other.url }) : []} as the fix`;
  }
}
