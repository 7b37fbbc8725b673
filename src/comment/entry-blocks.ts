import { basename } from "node:path/posix";
import type { Frame } from "../log/failure.js";
import { pointsTowards, type Evidence } from "../verdict/evidence.js";
import type { Gap } from "../verdict/proofs/proof.js";
import { describeEvidence, describeMark, type Links } from "./describe-evidence.js";
import { logUrlOf, otherSymbols, whereItHappened, withShortPath } from "./describe-failure.js";
import { describeAdvice, describeSignature } from "./describe-signature.js";
import { describeSimilar, describeTotal } from "./describe-similar.js";
import { describeRange } from "./describe-suspects.js";
import { hasChangeToJudge } from "./headline.js";
import {
  bold,
  bullets,
  details,
  fence,
  link,
  md,
  own,
  paragraph,
  verbatim,
  type Block,
  type Phrase,
} from "./markdown.js";
import type { Entry, Triage } from "./triage.js";
import { sentences } from "./words.js";

const MOST_SIMILAR = 3;
const MOST_FRAMES = 8;
const EXIT_STATUS = /^(?:Exit Code|(?:# )?error: command failed with exit status): \S+$/;

const GAPS: Record<Gap, Phrase> = {
  linked: [],
  "unread-failures": md`That is not enough to clear it, as the build has failures that were not read.`,
  "new-details": md`That is not enough to clear it, as the further errors or the failing line may be new.`,
  "files-unknown": md`That is not enough to clear it, as the list of its files is incomplete.`,
  "patch-unknown": md`That is not enough to clear it, as part of its patch could not be read.`,
  "test-file-unknown": md`That is not enough to clear it, as the failing test's file is not known.`,
  "grown-worse": md`That is not enough to clear it, as the failure has shown more often or on more builders since this change.`,
  "original-failed": md`That is not enough to clear it, as it lands again a change that failed in this way too.`,
  "may-land-again": md`That is not enough to clear it, as it may land again a change that was reverted, perhaps for this failure.`,
  "may-edit-test": md`That is not enough to clear it, as it edits what may be the failing test's file.`,
  mended: md`That is not enough to clear it, as it has been reverted or fixed since.`,
  "may-provoke": md`That is not enough to clear it, as it edits how the project is fetched or built, which can cause this fault too.`,
  "no-pass-since": md`That is not enough to clear it, as other faults look just like this one, and the builds do not show that it stopped without a fix.`,
};

export function causeBlocks(entry: Entry): Block[] {
  const { cause, location } = entry.failure;
  const where = sentences([whereItHappened(entry), otherSymbols(entry.failure), caveat(entry)]);
  return [
    ...(cause ? [fence(withShortPath(cause.text, location))] : []),
    ...(where.length > 0 ? [paragraph(where)] : []),
  ];
}

/** Says so when the quoted line is not surely the cause. */
function caveat({ failure: { cause, certain }, reports: [report] }: Entry): Phrase {
  const fullLog = report.logUrl ?? report.header?.url ?? null;
  const seeLog = fullLog ? md`; see ${link(md`the full log`, fullLog)}` : [];
  const shown = own(report.header && !report.logUrl ? "excerpt" : "log");
  if (!cause) return md`The ${shown} does not show the cause${seeLog}.`;
  if (EXIT_STATUS.test(cause.text)) return md`The ${shown} shows only the exit status${seeLog}.`;
  if (certain) return [];
  return md`This line is only the likeliest cause, as its format is not a known one${seeLog}.`;
}

export function reasonBlocks(entry: Entry, triage: Triage): Block[] {
  const { signature } = entry;
  const fixes = (entry.incident?.marks ?? []).filter(
    ({ kind, number }) => kind === "fixed-by" && number === triage.thread?.number,
  );
  const needsAdvice = fixes.length === 0 && entry.verdict.blame !== "not-this-change";
  return [
    ...labelled("Known signature", signature ? describeSignature(signature) : []),
    ...labelled("Advice", signature && needsAdvice ? describeAdvice(signature) : []),
    ...evidenceBlocks(entry, triage),
    ...labelled(
      "Commits",
      (triage.firstSuspect ?? triage.premerge) ? [] : describeRange(entry, triage),
    ),
    ...similarBlocks(entry, triage),
    ...labelled("Fix", sentences(fixes.slice(-1).map(describeMark))),
  ];
}

export function detailBlocks({ failure }: Entry): Block[] {
  const { reproduce, command, frames } = failure;
  const commands = [reproduce, command && `# The command that failed:\n${command}`].filter(Boolean);
  const stack = frames.slice(0, MOST_FRAMES).map(describeFrame).join("\n");
  return [
    ...(commands.length > 0 ? details("Reproduce", [verbatim(commands.join("\n"), "sh")]) : []),
    ...(stack ? details("Stack", [fence(stack)]) : []),
  ];
}

export function linksOf(entry: Entry, { thread, firstSuspect }: Triage): Links {
  const diff = firstSuspect ? firstSuspect.url : thread && `${thread.url}/files`;
  return { diff, log: logUrlOf(entry.reports[0]) };
}

function evidenceBlocks(entry: Entry, triage: Triage): Block[] {
  const { blame, evidence, gap } = entry.verdict;
  const tell = (list: Evidence[]) =>
    list.map((each) => describeEvidence(each, linksOf(entry, triage)));
  const towards = tell(evidence.filter(pointsTowards));
  const away = tell(evidence.filter((each) => !pointsTowards(each)));
  if (!hasChangeToJudge(triage)) return labelled("Known", sentences(away));
  const notEnough = gap && blame === "unclear" ? GAPS[gap] : [];
  return [
    ...labelled(
      blame === "this-change" ? "Why this change" : "Points to this change",
      sentences(towards),
    ),
    ...labelled(
      blame === "not-this-change" ? "Why not this change" : "Points away from it",
      sentences([...away, notEnough]),
    ),
  ];
}

function similarBlocks({ similar, incident, failure }: Entry, { dashboardUrl }: Triage): Block[] {
  const page = dashboardUrl && `${dashboardUrl}/incidents/${failure.fingerprint}`;
  const shown = similar.slice(0, MOST_SIMILAR).map(describeSimilar);
  if (shown.length === 0) return [];
  const same = similar.filter(({ match }) => match === "same");
  const total = incident && same.length > 1 ? link(describeTotal(incident), page) : [];
  const label = bold(same.length > 0 ? md`Seen before:` : md`Possibly related:`);
  if (shown.length === 1) return [paragraph(sentences([label, ...shown]))];
  return [paragraph(sentences([label, total])), bullets(shown)];
}

function labelled(label: string, phrase: Phrase): Block[] {
  return phrase.length > 0 ? [paragraph(md`${bold(own(`${label}:`))} ${phrase}`)] : [];
}

function describeFrame({ function: name, file, line }: Frame): string {
  return file === null ? name : `${name}  ${basename(file)}${line ? `:${line}` : ""}`;
}
