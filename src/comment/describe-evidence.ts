import type { Mark } from "../history/mark.js";
import type { WorkerFault } from "../log/failure.js";
import type { OtherBuild } from "../verdict/build.js";
import type { Evidence } from "../verdict/evidence.js";
import { describeSignal } from "./describe-signal.js";
import { code, link, md, own, prose, type Phrase } from "./markdown.js";
import { counted, date, describeOutcome, listed, threadLink } from "./words.js";

/** Where a sentence can send its reader to check it. */
export interface Links {
  pull: string | null;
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
export function describeEvidence(evidence: Evidence, { pull, log }: Links): Phrase {
  switch (evidence.rule) {
    case "ended-with-revert":
      return md`The failure began with it, and has not been seen since it was ${describeOutcome(evidence.outcome)}.`;
    case "passed-after-mending":
      return md`The builder passed again in ${buildLink(evidence.build)}, once ${code(evidence.commit.revision.slice(0, 10))} had ${own(evidence.how)} this change.`;
    case "relands":
      return md`It relands ${threadLink(evidence.thread)}, which failed in the same way.`;
    case "several-builders":
      return md`The same new failure shows on ${link(counted(evidence.builders.length, "builder"), log)}.`;
    case "worker-failed":
      return md`The worker ${code(evidence.worker ?? "")}${own(evidence.worker ? " " : "")}${link(own(WORKER_FAULTS[evidence.fault]), log)}.`;
    case "recurs":
      return md`It failed in the same way on other authors' ${listed(evidence.threads.map(threadLink))} in the 30 days before.`;
    case "passed-later":
      return md`The step passed in ${buildLink(evidence.build)}, with this change still in and no sign of a fix in between.`;
    case "out-of-reach":
      return md`It ${link(
        md`touches only`,
        pull && `${pull}/files`,
      )} ${listed(evidence.touched.map(code), 6)}, which the ${listed(evidence.tested.map(code))} tests do not depend on.`;
    case "seen-earlier":
      return md`The failure is older than this change: see ${threadLink(evidence.sighting.thread)} of ${date(evidence.sighting.at)}.`;
    case "failed-earlier":
      return md`The builder failed in the same way before this change, in ${buildLink(evidence.build)}.`;
    case "blamed-elsewhere":
      return md`It was reported first on ${threadLink(evidence.sighting.thread)}, which is likely to blame.`;
    case "marked-other-tests":
      return md`${describeMark(evidence.mark)} Not all that fails here had failed there.`;
    case "marked":
    case "said-caused":
    case "said-unrelated":
      return describeMark(evidence.mark);
    default:
      return describeSignal(evidence, pull && `${pull}/files`);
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
      return md`recorded ${other ? threadLink({ ...other, type: "pull" }) : []} as the fix`;
  }
}

export function buildLink({ number, url }: OtherBuild): Phrase {
  return link(md`build ${number}`, url);
}
