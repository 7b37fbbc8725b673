import { html } from "@remix-run/html-template";
import type { Frame } from "../../log/failure.js";
import { incidentPath, listPath, threadPath } from "../links.js";
import { card, emptyNote, fact, tile, total, withPager } from "../parts/cards.js";
import { legend } from "../parts/charts.js";
import { eventList, markEvent, outcomeWords } from "../parts/events.js";
import { markdown } from "../parts/markdown.js";
import { sightingTable, THREAD_COLUMN } from "../parts/tables.js";
import { timelineChart } from "../parts/timeline.js";
import { counted, longDate, place } from "../parts/words.js";
import type { ShownIncident } from "../queries/incident.js";
import { countFailures, periodBetween } from "../queries/period.js";
import type { Page } from "./layout.js";

type Incident = ShownIncident & { repository: { name: string } };

const GENERIC = html`<p class="notice">
  Unrelated faults look just like this one, so these sightings need not share a cause.
</p>`;

export function incidentPage(incident: Incident, url: URL): Page {
  const { summary, kind, fingerprint, timeline, sightings, verdicts } = incident;
  const builders = [...timeline.builders, ...timeline.otherBuilders].filter(({ name }) => name);
  const at = { ...incident, period: periodBetween(timeline.from, timeline.until) };
  const path = (list: string, builder?: string) =>
    listPath(at, list, { incident: fingerprint, builder });
  const chart = timelineChart(timeline, (builder) => path("failures", builder));
  const body = html`
    <div>
      <h1 class="long">${summary}</h1>
      <p class="details">
        <span class="tag">${kind}</span> ${status(incident)} <span>Incident ${fingerprint}</span>
      </p>
    </div>
    ${incident.isGeneric ? GENERIC : null}
    <dl class="tiles">
      ${tile("All sightings", total(countFailures(verdicts), path("failures")), `on ${counted(builders.length, "builder")}`)}
      ${tile("Threads", total(incident.threads, path("threads")), "")}
      ${tile("First seen", longDate(incident.firstSeenAt), "")}
      ${tile("Last seen", longDate(incident.lastSeenAt), "")}
    </dl>
    ${card({ title: "Cause" }, cause(incident))}
    <div class="pair">
      ${signatureCard(incident)}
      ${card({ title: "Marks and resolution" }, events(incident))}
    </div>
    ${card({ title: "Sightings by builder", aside: legend() }, chart)}
    ${card({ title: "Latest sightings" }, withPager(sightings, url, sightingTable(sightings.items, THREAD_COLUMN)))}`;
  return { title: summary, repository: incident.repository.name, body };
}

function status({ resolutions }: Incident) {
  const last = resolutions.at(-1);
  if (!last) return null;
  return last.hasRecurred
    ? html`<span class="tag missing">seen again since it was resolved</span>`
    : html`<span class="tag known">resolved</span>`;
}

function cause(incident: Incident) {
  const { cause, location, tests, targets, frames, reproduce, joined, repository } = incident;
  const folded = (label: string, text: string | null) =>
    text
      ? html`<details><summary>${label}</summary><pre><code>${text}</code></pre></details>`
      : null;
  const others = joined.map(
    ({ fingerprint, summary }) =>
      html`<dt>Joined with</dt><dd><a href="${incidentPath(repository.name, fingerprint)}">${summary}</a></dd>`,
  );
  return html`
    ${cause ? html`<pre><code>${cause}</code></pre>` : emptyNote("The log does not show the cause. Each sighting below links to its build.")}
    <dl class="facts">
      ${fact("Location", location ? [place(location)] : [])}${fact(incident.mayHaveMoreTests ? "Commonest tests" : "Tests", tests)}${fact("Targets", targets)}${others}
    </dl>
    ${folded("Reproduce", reproduce)}
    ${folded("Stack", frames.map(describeFrame).join("\n"))}`;
}

function signatureCard({ signature }: Incident) {
  if (!signature) {
    const advice = html`None matches. Say <code>/triage signature</code> on one of its threads to get a draft.`;
    return card({ title: "Signature" }, emptyNote(advice));
  }
  const { id, title, explanation, advice } = signature;
  const body = explanation
    ? html`<h3>${title}</h3>${markdown(explanation)}${advice ? markdown(`**Next:** ${advice}`) : null}`
    : emptyNote("It has since been removed or switched off.");
  return card({ title: "Signature", aside: html`<span class="tag known">${id}</span>` }, body);
}

function events({ marks, resolutions, repository: { name } }: Incident) {
  const isMarked = (at: Date) => marks.some((mark) => mark.kind === "fixed-by" && +mark.at === +at);
  const subject = (thread: number | null) =>
    thread === null ? "A commit" : html`<a href="${threadPath(name, thread)}">#${thread}</a>`;
  const endings = resolutions
    .filter(({ at }) => !isMarked(at))
    .map((ending) => ({
      at: ending.at,
      words: html`${subject(ending.thread)} was ${outcomeWords(ending)}`,
    }));
  const all = [...marks.map((mark) => markEvent(name, mark)), ...endings];
  if (all.length > 0) return eventList(all);
  return emptyNote(html`None yet. On one of its threads, a maintainer can say <code>/triage flaky</code>,
    <code>/triage infra</code> or <code>/triage fixed-by</code>.`);
}

function describeFrame({ function: name, file, line }: Frame): string {
  return file === null ? name : `${name}  ${place({ file, line })}`;
}
