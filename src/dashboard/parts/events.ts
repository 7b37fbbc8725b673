import { html, type SafeHtml } from "@remix-run/html-template";
import { outsideLink, threadPath } from "../links.js";
import type { ShownMark, ShownOutcome } from "../queries/sightings.js";
import { date } from "./words.js";

export interface TimelineEvent {
  at: Date;
  words: SafeHtml;
}

const ENDINGS = {
  reverted: "reverted in",
  relanded: "relanded in",
  fixed: "fixed by",
} as const;

/** Newest first. */
export function eventList(events: TimelineEvent[]) {
  const items = events
    .toSorted((a, b) => b.at.getTime() - a.at.getTime())
    .map(({ at, words }) => html`<li>${date(at)}<div>${words}</div></li>`);
  return html`<ul class="events">${items}</ul>`;
}

export function markEvent(
  repository: string,
  mark: ShownMark & { title?: string | null },
): TimelineEvent {
  const { author, thread, note, url, at, title } = mark;
  const words = html`<strong>${author}</strong> ${outsideLink(describeMarking(mark), url)} on
    <a href="${threadPath(repository, thread)}">#${thread}</a> <span class="muted">${title}</span>
    ${note ? html`<blockquote>${note}</blockquote>` : null}`;
  return { at, words };
}

/** "reverted in PR 12" */
export function outcomeWords({ kind, byNumber, byCommit, url }: ShownOutcome) {
  if (kind === "closed") return outsideLink("closed", url);
  const by = byNumber === null ? (byCommit?.slice(0, 10) ?? "a commit") : `PR ${byNumber}`;
  return html`${ENDINGS[kind]} ${outsideLink(by, url)}`;
}

function describeMarking({ kind, worker, other }: ShownMark): string {
  switch (kind) {
    case "flaky":
      return "marked a failure as flaky";
    case "infra":
      return "marked a failure as an infrastructure fault";
    case "worker":
      return `marked the worker ${worker ?? ""} as faulty`;
    case "caused":
      return "blamed the change";
    case "unrelated":
      return "cleared the change";
    case "same-as":
      return `joined a failure with that of #${other?.number ?? ""}`;
    case "fixed-by":
      return `recorded ${other?.commit?.slice(0, 10) ?? `#${other?.number ?? ""}`} as the fix`;
  }
}
