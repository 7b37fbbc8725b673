import { html, type SafeHtml } from "@remix-run/html-template";
import type { ShownSighting } from "../queries/sightings.js";
import { incidentPath, outsideLink, threadPath } from "./links.js";
import { date, threadName, verdictBadge } from "./words.js";

interface Column {
  title: string;
  cell: (sighting: ShownSighting) => SafeHtml;
}

const MOST_SUBJECTS = 2;
const SUITE = /^[^:]*:/;

export const THREAD_COLUMN: Column = {
  title: "Thread",
  cell: ({ repository, thread }) => html`
    <a class="summary" href="${threadPath(repository, thread.number)}">${thread.title ?? threadName(thread)}</a>
    <p class="details">${threadName(thread)}${thread.author ? ` by ${thread.author}` : null}</p>`,
};

export const FAILURE_COLUMN: Column = {
  title: "Failure",
  cell: (sighting) => failureCell(sighting, null),
};

/** For a list that spans threads and incidents. */
export const FAILURE_AND_THREAD_COLUMN: Column = {
  title: "Failure",
  cell: (sighting) => {
    const { repository, thread } = sighting;
    const path = threadPath(repository, thread.number);
    return failureCell(sighting, html`<a href="${path}">${repository} ${threadName(thread)}</a>`);
  },
};

export function sightingTable(sightings: ShownSighting[], first: Column) {
  const row = (sighting: ShownSighting) => {
    const { builder, worker, buildUrl, source, verdict, at } = sighting;
    const origin = builder ?? (source === "person" ? "Given by a person" : "No builder named");
    return html`<tr>
      <th scope="row">${first.cell(sighting)}</th>
      <td class="machine">${outsideLink(origin, buildUrl)}<p class="details">${worker}</p></td>
      <td class="judged">${verdictBadge(verdict)}</td>
      <td class="when">${date(at)}</td>
    </tr>`;
  };
  return html`<table class="stacking">
    <thead><tr>
      <th scope="col">${first.title}</th>
      <th scope="col">Builder and worker</th>
      <th scope="col">Verdict</th>
      <th scope="col" class="when">Reported</th>
    </tr></thead>
    <tbody>${sightings.map(row)}</tbody>
  </table>`;
}

function failureCell(sighting: ShownSighting, thread: SafeHtml | null) {
  const { repository, fingerprint, summary, kind, subjects } = sighting;
  const shown = subjects.slice(0, MOST_SUBJECTS).map((subject) => subject.replace(SUITE, ""));
  const more = subjects.length > shown.length ? ` and ${subjects.length - shown.length} more` : "";
  return html`
    <a class="summary" href="${incidentPath(repository, fingerprint)}">${summary}</a>
    <p class="details"><span class="tag">${kind}</span> ${thread} <span>${shown.join(", ")}${more}</span></p>`;
}
