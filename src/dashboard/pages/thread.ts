import { html, type SafeHtml } from "@remix-run/html-template";
import { TRIAGE_KEY } from "../../decide/plan.js";
import { outsideLink, threadPath, type Named } from "../links.js";
import { breakageTable, suspectList } from "../parts/breakages.js";
import { card, emptyNote, withPager } from "../parts/cards.js";
import { eventList, markEvent, outcomeWords } from "../parts/events.js";
import { markdown } from "../parts/markdown.js";
import { FAILURE_COLUMN, sightingTable } from "../parts/tables.js";
import { threadName, verdictBadge } from "../parts/words.js";
import type { CommentState, ShownBuild, ShownThread } from "../queries/thread.js";
import type { Page } from "./layout.js";

const STATES: Record<CommentState, SafeHtml | string> = {
  posted: "As it was posted",
  outdated: "GitHub still shows an earlier wording",
  deleted: html`It was posted, and a maintainer deleted it. <code>/triage</code> brings it back`,
  muted: "Not posted, as the thread is muted. This is what it would say",
  "dry-run": "Not posted, as the repository is in dry-run",
  "not-posted": html`Not posted. This is what <code>/triage</code> on the thread would answer`,
};

export function threadPage(thread: ShownThread & Named, url: URL): Page {
  const { title, author, verdict, sightings, repository } = thread;
  const name = threadName(thread);
  const events = [
    ...thread.marks.map((mark) => markEvent(repository.name, mark)),
    ...thread.outcomes.map((outcome) => ({
      at: outcome.at,
      words: html`It was ${outcomeWords(outcome)}`,
    })),
  ];
  const failures =
    sightings.items.length > 0
      ? sightingTable(sightings.items, FAILURE_COLUMN)
      : emptyNote("No report on this thread shows a failure.");
  const body = html`
    <div>
      <h1 class="long">${title ?? name}</h1>
      <p class="details">
        ${verdict && thread.type === "pull" ? verdictBadge(verdict) : null}
        <span>${outsideLink(name, thread.url)}${author ? ` by ${author}` : null}</span>
        ${thread.hasBuilds ? html`<a href="${threadPath(repository.name, thread.number)}/builds">All its builds</a>` : null}
      </p>
    </div>
    ${dryRunCard(thread)}
    ${thread.comment?.state === "dry-run" ? null : commentCard(thread)}
    ${card({ title: "Failures" }, withPager(sightings, url, failures))}
    ${events.length > 0 ? card({ title: "Marks and outcome" }, eventList(events)) : null}`;
  return { title: title ? `${name}: ${title}` : name, repository: repository.name, body };
}

export function buildPage(build: ShownBuild & Named, url: URL): Page {
  const { builder, suspects, breakages, sightings, repository } = build;
  const title = builder ? `A failed build of ${builder}` : "A failed build";
  const failures = withPager(sightings, url, sightingTable(sightings.items, FAILURE_COLUMN));
  const commits =
    suspects.length > 0
      ? suspectList(repository.name, suspects)
      : emptyNote("The commits that can have caused it are not known.");
  const body = html`
    <div>
      <h1 class="long">${title}</h1>
      <p class="details">${build.url && outsideLink("See the build", build.url)}</p>
    </div>
    ${breakages.length > 0 ? card({ title: "Breakages" }, breakageTable(repository.name, breakages)) : null}
    ${sightings.items.length > 0 ? card({ title: "Failures" }, failures) : null}
    ${card({ title: "Suspects", note: "Likeliest first" }, commits)}`;
  return { title, repository: repository.name, body };
}

function dryRunCard({ dryRun }: ShownThread) {
  if (!dryRun) return null;
  const { comments, label, reactions } = dryRun;
  const nameOf = (key: string) => {
    if (key === TRIAGE_KEY) return "Post this comment";
    return key.startsWith("reply")
      ? "Reply to a command"
      : "Post a second comment, to notify the author";
  };
  const steps = [
    ...comments.map(
      ({ key, body }) => html`<h3>${nameOf(key)}</h3><div class="planned">${markdown(body)}</div>`,
    ),
    ...(label === null ? [] : [html`<h3>Add the label <span class="tag">${label}</span></h3>`]),
    ...reactions.map(
      ({ reaction, url }) =>
        html`<h3>React to ${outsideLink("a command", url)} with <code>${reaction}</code></h3>`,
    ),
  ];
  const note = "The repository is in dry-run, so none of this reached GitHub";
  return card(
    { title: "What the App would do", note },
    steps.length > 0 ? html`${steps}` : emptyNote("Nothing. It would stay silent on this thread."),
  );
}

function commentCard({ comment }: ShownThread) {
  if (!comment) {
    const advice = html`There is no report to answer yet. Say <code>/triage</code> on the thread, with a log.`;
    return card({ title: "Comment" }, emptyNote(advice));
  }
  const aside = comment.url ? outsideLink("See it on GitHub", comment.url) : null;
  return card(
    { title: "Comment", note: STATES[comment.state], aside },
    html`<div class="comment">${markdown(comment.body)}</div>`,
  );
}
