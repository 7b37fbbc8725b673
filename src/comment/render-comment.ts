import { CONFIG_PATH } from "../config/config.js";
import { describeProblem, type ConfigProblem } from "../config/parse-config.js";
import { experimentBlocks, revertBlocks } from "./describe-actions.js";
import { sources, whatHappened } from "./describe-failure.js";
import { suspectBlocks } from "./describe-suspects.js";
import { checksBlocks, checksHeadline, hasLogProblem } from "./describe-checks.js";
import { causeBlocks, detailBlocks, reasonBlocks } from "./entry-blocks.js";
import { hasChangeToJudge, headline, stateAndNextStep, VERDICTS } from "./headline.js";
import {
  bold,
  bullets,
  code,
  fence,
  link,
  md,
  own,
  paragraph,
  type Block,
  type Phrase,
} from "./markdown.js";
import { renderMarked } from "./markers.js";
import type { Entry, Triage } from "./triage.js";
import { capitalised, counted, sentences } from "./words.js";

const LONGEST_COMMENT = 60_000;
const MOST_LISTED = 20;

/** How many entries are told in full, and with what. */
interface Detail {
  entries: number;
  reasons: boolean;
  extras: boolean;
}

const FULL: Detail = { entries: 4, reasons: true, extras: true };
const BRIEF: Detail = { entries: 2, reasons: true, extras: false };
const BARE: Detail = { entries: 1, reasons: false, extras: false };

/** The comment's Markdown, with as much detail as GitHub's size limit allows. */
export function renderComment(triage: Triage, { takesCommands = true } = {}): string {
  const end = takesCommands ? [footer(triage)] : [];
  const renderAt = (detail: Detail) =>
    renderMarked([...commentBlocks(triage, detail), ...end], `verdict ${triage.blame}`);
  for (const detail of [FULL, BRIEF]) {
    const comment = renderAt(detail);
    if (comment.length <= LONGEST_COMMENT) return comment;
  }
  return renderAt(BARE);
}

/** The one extra comment, for edits notify nobody. */
export function renderAlert(triage: Triage, commentUrl: string): string {
  const more = md`The ${link(md`triage comment`, commentUrl)} has the details.`;
  return renderMarked([paragraph(sentences([md`Update:`, headline(triage), more]))], "alert");
}

export function commentBlocks(triage: Triage, detail = FULL): Block[] {
  const { entries, premerge } = triage;
  const blankReports = triage.blankReports.filter((report) => !hasLogProblem(report));
  const told = entries
    .slice(0, detail.entries)
    .flatMap((entry) => [
      ...(entries.length > 1 ? [paragraph(title(entry, triage))] : []),
      ...causeBlocks(entry),
      ...(detail.reasons ? reasonBlocks(entry, triage) : []),
      ...experimentBlocks(entry),
      ...(detail.extras ? detailBlocks(entry) : []),
    ]);
  const blank = sources(blankReports).map((source) =>
    paragraph(md`The report ${source} shows no failure, so only its full log can tell the cause.`),
  );
  const state = premerge ? [] : stateAndNextStep(triage);
  return [
    paragraph(checksHeadline(triage) ?? headline(triage)),
    ...(premerge ? checksBlocks(triage, premerge) : []),
    ...(state.length > 0 ? [paragraph(state)] : []),
    ...revertBlocks(triage),
    ...told,
    ...listBlocks(entries.slice(detail.entries), triage),
    ...entries.slice(detail.entries).flatMap(experimentBlocks).slice(0, MOST_LISTED),
    ...suspectBlocks(triage),
    ...blank.slice(0, 1),
    ...configBlocks(triage.configProblems),
  ];
}

export function configBlocks(problems: ConfigProblem[]): Block[] {
  if (problems.length === 0) return [];
  const intro = md`${code(CONFIG_PATH)} is broken, so the last good settings, or the defaults, apply:`;
  return [paragraph(intro), fence(problems.slice(0, 5).map(describeProblem).join("\n"))];
}

function title({ number, failure, verdict }: Entry, triage: Triage): Phrase {
  const isMixed = new Set(triage.entries.map((entry) => entry.verdict.blame)).size > 1;
  const blame = isMixed && hasChangeToJudge(triage) ? own(`${VERDICTS[verdict.blame]}.`) : [];
  return sentences([
    bold(md`Failure ${number}:`),
    capitalised(md`${whatHappened(failure)}.`),
    blame,
  ]);
}

function listBlocks(entries: Entry[], triage: Triage): Block[] {
  if (entries.length === 0) return [];
  const items = entries.slice(0, MOST_LISTED).map((entry) => {
    const { summary, tests } = entry.failure;
    return sentences([
      title(entry, triage),
      code(summary),
      tests[0] ? md`in ${code(tests[0])}` : [],
    ]);
  });
  const left = entries.length - items.length;
  return [bullets(left > 0 ? [...items, md`And ${counted(left, "more failure")}.`] : items)];
}

function footer({ entries, dashboardUrl }: Triage): Block {
  const fingerprint = entries[0]?.failure.fingerprint;
  const page = dashboardUrl && fingerprint && `${dashboardUrl}/incidents/${fingerprint}`;
  const words = sentences([
    md`Wrong? Say ${code("/triage caused")}, ${code("/triage unrelated")} or ${code("/triage flaky")}; ${code("/triage help")} has more.`,
    page ? md`${link(md`Incident page`, page)}.` : [],
  ]);
  return paragraph([{ type: "html", value: "<sub>" }], words, [{ type: "html", value: "</sub>" }]);
}
