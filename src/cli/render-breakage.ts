import { isBlamed, type Breakage } from "../decide/breakage.js";
import type { WorkerFaults } from "../store/worker-faults.js";
import { heading } from "./render-terminal.js";
import { harmless } from "./terminal.js";

const MOST_SUSPECTS = 5;
const MOST_BUILDERS = 8;

/** One breakage for a terminal: its cause, its builders and its likeliest suspects. */
export function renderBreakage(breakage: Breakage): string {
  const { failure, branch, redSince, buildUrl, builders, remedies, formerCause } = breakage;
  const lines = [
    ...(failure.cause?.text.split("\n") ?? []).map((line) => `  ${line}`),
    ...(failure.tests.length > 0 ? [`Tests: ${listed(failure.tests, 3)}`] : []),
    ...(formerCause === null ? [] : [`The cause has changed. It was: ${formerCause}`]),
    `Red since ${timeOf(redSince)}${branch === null ? "" : ` on ${branch}`}: ${listed(builders, MOST_BUILDERS)}`,
    buildUrl,
    ...remedies.map(
      ({ kind, landedAt, url }) =>
        `A ${kind} ${landedAt === null ? "is open" : "has landed"}: ${url}`,
    ),
    ...describeSuspects(breakage),
  ];
  const body = lines.map((line) => `  ${oneLine(line)}`);
  return [heading(oneLine(failure.summary)), ...body].join("\n");
}

export function renderBadWorker({ worker, admin, count, since, latest }: WorkerFaults): string {
  const keeper = admin === null ? "" : `, kept by ${admin},`;
  return [
    heading(oneLine(`Worker ${worker}${keeper} keeps failing`)),
    `  ${count} builds in a row since ${timeOf(since)}: ${oneLine(latest.summary)}`,
    `  ${oneLine(latest.url)}`,
  ].join("\n");
}

function timeOf(time: number): string {
  return `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

function describeSuspects({ suspects, isRangeWhole }: Breakage): string[] {
  if (suspects.length === 0) return ["No commit is known to be in its range."];
  const count = `${suspects.length} commit${suspects.length === 1 ? "" : "s"}`;
  const shown = suspects.slice(0, MOST_SUSPECTS).flatMap((suspect) => {
    const { sha, number, title, author, blame, evidence } = suspect;
    const verdict = isBlamed(suspect) ? "likely" : blame === "unclear" ? "unclear" : "cleared";
    const pull = number === null || title?.includes(`#${number}`) ? "" : ` (#${number})`;
    return [
      `  ${verdict.padEnd(7)} ${sha.slice(0, 8)} ${title ?? ""}${pull}${author ? `, by ${author}` : ""}`,
      ...evidence.map(({ text }) => `            ${text}`),
    ];
  });
  const more = suspects.length - MOST_SUSPECTS;
  return [
    isRangeWhole ? `Its range holds ${count}:` : `Its range is partial, and holds ${count}:`,
    ...shown,
    ...(more > 0 ? [`  and ${more} more`] : []),
  ];
}

function listed(names: string[], most: number): string {
  const more = names.length - most;
  return names.slice(0, most).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function oneLine(text: string): string {
  return harmless(text).replaceAll("\n", " ");
}
