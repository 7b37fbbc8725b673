import { html } from "@remix-run/html-template";
import type { Machine } from "../queries/noisiest.js";
import type { RankedIncident } from "../queries/rank-incidents.js";
import type { Verdicts } from "../queries/verdicts.js";
import { nothing } from "./card.js";
import { incidentPath, withParameters } from "./links.js";
import { sparkline, verdictBar } from "./small-charts.js";
import { date, number } from "./words.js";

export interface NoisyMachine {
  name: string;
  failures: number;
  verdicts: Verdicts;
}

export function incidentTable(repository: string, incidents: RankedIncident[], ifNone: string) {
  if (incidents.length === 0) return nothing(ifNone);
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
  if (machines.length === 0) return nothing(`No report of this period names a ${machine}.`);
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
