import { basename } from "node:path/posix";
import { isMended } from "../history/resolutions.js";
import type { Frame } from "../log/failure.js";
import { pointsTowards, type Evidence } from "../verdict/evidence.js";
import { describeBuilder } from "./describe-builder.js";
import { describeEvidence, describeMark, type Links } from "./describe-evidence.js";
import { logUrlOf, otherSymbols, whereItHappened, withShortPath } from "./describe-failure.js";
import { describeAdvice, describeSignature } from "./describe-signature.js";
import { describeSimilar, describeTotal } from "./describe-similar.js";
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

const WITHHELD = {
  "files-unknown": md`That is not enough to clear it, as the list of its files is incomplete.`,
  "unread-failures": md`That is not enough to clear it, as the build has failures that were not read.`,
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
  return [
    ...labelled("Known signature", signature ? describeSignature(signature) : []),
    ...evidenceBlocks(entry, triage),
    ...labelled("Builder", describeBuilder(entry)),
    ...similarBlocks(entry, triage),
    ...labelled("Fix", sentences(fixes.slice(-1).map(describeMark))),
    ...labelled("Next", fixes.length > 0 ? [] : nextStep(entry, triage)),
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

export function linksOf(entry: Entry, { thread }: Triage): Links {
  return { pull: thread?.url ?? null, log: logUrlOf(entry.reports[0]) };
}

function evidenceBlocks(entry: Entry, triage: Triage): Block[] {
  const { blame, evidence, withheld } = entry.verdict;
  const tell = (list: Evidence[]) =>
    list.map((each) => describeEvidence(each, linksOf(entry, triage)));
  const towards = tell(evidence.filter(pointsTowards));
  const away = tell(evidence.filter((each) => !pointsTowards(each)));
  if (!hasChangeToJudge(triage)) return labelled("Known", sentences(away));
  const notEnough = withheld && blame === "unclear" ? WITHHELD[withheld] : [];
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

function nextStep(entry: Entry, triage: Triage): Phrase {
  const { signature, verdict } = entry;
  const advice = signature ? describeAdvice(signature) : [];
  if (!hasChangeToJudge(triage)) return advice;
  if (triage.thread && isMended(triage.thread))
    return verdict.blame === "this-change" ? advice : [];
  // What goes for the whole thread is said once, under its first failure.
  if (entry !== triage.entries[0]) return verdict.blame === "not-this-change" ? [] : advice;
  switch (triage.blame) {
    case "this-change":
      return sentences([advice, md`Fix forward, or revert if that will take a while.`]);
    case "not-this-change":
      return md`Nothing for this change's author to do.`;
    case "unclear":
      if (verdict.blame === "not-this-change") return [];
      if (advice.length > 0) return advice;
      return sentences([
        verdict.evidence.length === 0 ? whyUnclear(triage) : [],
        awaitsBuilds(entry) ? md`See whether the builder's next builds fail too.` : [],
      ]);
  }
}

function awaitsBuilds({ reports: [{ header, build }] }: Entry): boolean {
  return header !== null && (build?.after.length ?? 0) === 0;
}

function whyUnclear({ change }: Triage): Phrase {
  return change.files.length === 0
    ? md`The change's files are not known, so it cannot be compared with the failure.`
    : md`Nothing known ties it to this change or rules the change out.`;
}

function labelled(label: string, phrase: Phrase): Block[] {
  return phrase.length > 0 ? [paragraph(md`${bold(own(`${label}:`))} ${phrase}`)] : [];
}

function describeFrame({ function: name, file, line }: Frame): string {
  return file === null ? name : `${name}  ${basename(file)}${line ? `:${line}` : ""}`;
}
