import { html, type SafeHtml } from "@remix-run/html-template";
import { anyThreadPath, incidentPath, listPath, outsideLink, type InPeriod } from "../links.js";
import type { ListedThread } from "../queries/listings.js";
import type { MachineSummary } from "../queries/overview.js";
import type { Verdicts } from "../queries/period.js";
import type { RankedIncident } from "../queries/rank-incidents.js";
import type { NamedThread, ShownSighting } from "../queries/sightings.js";
import { emptyNote, total } from "./cards.js";
import { sparkline, verdictBar } from "./charts.js";
import { date, dateAndTime, number, threadName, verdictBadge } from "./words.js";

export interface NoisyMachine {
  name: string;
  failures: number;
  verdicts: Verdicts;
}

export function incidentTable(at: InPeriod, incidents: RankedIncident[], ifNone: string) {
  if (incidents.length === 0) return emptyNote(ifNone);
  const row = (incident: RankedIncident) => {
    const { fingerprint, summary, kind, subject, signature, hasCause, joined } = incident;
    const innocent = listPath(at, "threads", { incident: fingerprint, verdict: "not-this-change" });
    const failures = listPath(at, "failures", { incident: fingerprint });
    return html`<tr>
      <th scope="row">
        <a class="summary" href="${incidentPath(at.repository.name, fingerprint)}">${summary}</a>
        <p class="details">
          <span class="tag">${kind}</span>
          ${signature ? html`<span class="tag known">${signature}</span>` : null}
          ${joined > 0 ? html`<span class="tag">joined with ${number(joined)} more</span>` : null}
          ${hasCause ? null : html`<span class="tag missing">no cause in the log</span>`}
          ${subject && !summary.includes(subject) ? html`<span>${subject}</span>` : null}
        </p>
      </th>
      <td class="trend">${sparkline(incident.trend)}</td>
      <td class="count" data-label="Innocent PRs">${total(incident.innocentPulls, innocent, "innocent PRs")}</td>
      <td class="count" data-label="Failures">${total(incident.failures, failures, "failures")}</td>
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

export function machineTable(at: InPeriod, machine: MachineSummary, machines: NoisyMachine[]) {
  if (machines.length === 0) return emptyNote(`No report of this period names a ${machine}.`);
  const highest = Math.max(...machines.map(({ failures }) => failures));
  const row = ({ name, failures, verdicts }: NoisyMachine) => {
    const path = (verdict?: string) => listPath(at, "failures", { [machine]: name, verdict });
    return html`<tr>
      <th scope="row">${name}</th>
      <td class="share">${verdictBar(verdicts, highest, path)}</td>
      <td class="count">${total(failures, path(), `failures on ${name}`)}</td>
    </tr>`;
  };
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
  cell: ({ repository, thread }) => threadCell(repository, thread),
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
    const path = anyThreadPath(repository, thread);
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
      <td class="when">${dateAndTime(at)}</td>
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

export function threadTable(repository: string, threads: ListedThread[]) {
  const row = (thread: ListedThread) => html`<tr>
    <th scope="row">${threadCell(repository, thread)}</th>
    <td class="judged">${thread.verdict && verdictBadge(thread.verdict)}</td>
    <td class="when">${dateAndTime(thread.lastReportAt)}</td>
  </tr>`;
  return html`<table class="stacking">
    <thead><tr>
      <th scope="col">Thread</th>
      <th scope="col">Verdict</th>
      <th scope="col" class="when">Last reported</th>
    </tr></thead>
    <tbody>${threads.map(row)}</tbody>
  </table>`;
}

export function threadCell(repository: string, thread: NamedThread) {
  return html`
    <a class="summary" href="${anyThreadPath(repository, thread)}">${thread.title ?? threadName(thread)}</a>
    <p class="details">${threadName(thread)}${thread.author ? ` by ${thread.author}` : null}</p>`;
}

function failureCell(sighting: ShownSighting, thread: SafeHtml | null) {
  const { repository, fingerprint, summary, kind, subjects } = sighting;
  const shown = subjects.slice(0, MAX_SUBJECTS).map((subject) => subject.replace(SUITE, ""));
  const more = subjects.length > shown.length ? ` and ${subjects.length - shown.length} more` : "";
  return html`
    <a class="summary" href="${incidentPath(repository, fingerprint)}">${summary}</a>
    <p class="details"><span class="tag">${kind}</span> ${thread} <span>${shown.join(", ")}${more}</span></p>`;
}
