import { html, type SafeHtml } from "@remix-run/html-template";
import { incidentPath, outsideLink, threadPath, withParameters } from "../links.js";
import type { Machine } from "../queries/overview.js";
import type { Verdicts } from "../queries/period.js";
import type { RankedIncident } from "../queries/rank-incidents.js";
import type { ShownSighting } from "../queries/sightings.js";
import { emptyNote } from "./cards.js";
import { sparkline, verdictBar } from "./charts.js";
import { date, number, threadName, verdictBadge } from "./words.js";

export interface NoisyMachine {
  name: string;
  failures: number;
  verdicts: Verdicts;
}

export function incidentTable(repository: string, incidents: RankedIncident[], ifNone: string) {
  if (incidents.length === 0) return emptyNote(ifNone);
  const row = (incident: RankedIncident) => {
    const { fingerprint, summary, kind, subject, signature, hasCause } = incident;
    return html`<tr>
      <th scope="row">
        <a class="summary" href="${incidentPath(repository, fingerprint)}">${summary}</a>
        <p class="details">
          <span class="tag">${kind}</span>
          ${signature ? html`<span class="tag known">${signature}</span>` : null}
          ${hasCause ? null : html`<span class="tag missing">no cause in the log</span>`}
          ${subject && !summary.includes(subject) ? html`<span>${subject}</span>` : null}
        </p>
      </th>
      <td class="trend">${sparkline(incident.trend)}</td>
      <td class="count" data-label="Innocent PRs">${number(incident.innocentPulls)}</td>
      <td class="count" data-label="Failures">${number(incident.failures)}</td>
      <td class="when">${date(incident.lastSeenAt)}</td>
    </tr>`;
  };
  return html`<table class="stacking">
    <thead><tr>
      <th scope="col">Incident</th>
      <th scope="col">Trend</th>
      <th scope="col" class="count">Innocent PRs</th>
      <th scope="col" class="count">Failures</th>
      <th scope="col" class="when">Last seen</th>
    </tr></thead>
    <tbody>${incidents.map(row)}</tbody>
  </table>`;
}

export function machineTable(repository: string, machine: Machine, machines: NoisyMachine[]) {
  if (machines.length === 0) return emptyNote(`No report of this period names a ${machine}.`);
  const highest = Math.max(...machines.map(({ failures }) => failures));
  const row = ({ name, failures, verdicts }: NoisyMachine) => html`<tr>
    <th scope="row"><a href="${withParameters("/search", { repo: repository, [machine]: name })}">${name}</a></th>
    <td class="share">${verdictBar(verdicts, highest)}</td>
    <td class="count">${number(failures)}</td>
  </tr>`;
  return html`<table>
    <thead><tr>
      <th scope="col">Name</th>
      <th scope="col">Verdicts</th>
      <th scope="col" class="count">Failures</th>
    </tr></thead>
    <tbody>${machines.map(row)}</tbody>
  </table>`;
}

interface Column {
  title: string;
  cell: (sighting: ShownSighting) => SafeHtml;
}

const MAX_SUBJECTS = 2;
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
  const shown = subjects.slice(0, MAX_SUBJECTS).map((subject) => subject.replace(SUITE, ""));
  const more = subjects.length > shown.length ? ` and ${subjects.length - shown.length} more` : "";
  return html`
    <a class="summary" href="${incidentPath(repository, fingerprint)}">${summary}</a>
    <p class="details"><span class="tag">${kind}</span> ${thread} <span>${shown.join(", ")}${more}</span></p>`;
}
