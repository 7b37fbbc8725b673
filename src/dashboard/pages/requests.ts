import { html } from "@remix-run/html-template";
import { outsideLink, type Named } from "../links.js";
import { card, emptyNote, withPager } from "../parts/cards.js";
import { threadCell } from "../parts/tables.js";
import { counted, dateAndTime, withCode } from "../parts/words.js";
import type { ShownRequest } from "../queries/requests.js";
import type { Paged } from "../queries/sightings.js";
import type { Page } from "./layout.js";

const NONE = html`None yet. On a pull request, a maintainer can say <code>/triage rebuild</code>,
  <code>/triage bisect</code> or <code>/triage revert</code>.`;

export function requestsPage(requests: Paged<ShownRequest> & Named, url: URL): Page {
  const { name } = requests.repository;
  const heading = { title: "Requests", note: "Who asked for a rebuild, a bisection or a revert" };
  const list = requests.items.length > 0 ? table(name, requests.items) : emptyNote(NONE);
  const body = html`<h1>${name}</h1>${card(heading, withPager(requests, url, list))}`;
  return { title: `Requests · ${name}`, repository: name, body };
}

function table(repository: string, requests: ShownRequest[]) {
  const row = (request: ShownRequest) => {
    const { kind, requestedBy, thread, build, buildsStarted, at } = request;
    return html`<tr>
      <th scope="row">${threadCell(repository, thread)}</th>
      <td class="machine">
        <strong>${requestedBy ?? "The config"}</strong> asked to ${kind}
        <p class="details">${build && outsideLink(build.builder ?? "The build", build.url)}</p>
      </td>
      <td class="machine">
        ${describeOutcome(request)}
        <p class="details">${buildsStarted > 0 ? `${counted(buildsStarted, "build")} started` : null}</p>
      </td>
      <td class="when">${dateAndTime(at)}</td>
    </tr>`;
  };
  return html`<table class="stacking">
    <thead><tr>
      <th scope="col">Thread</th>
      <th scope="col">Request</th>
      <th scope="col">Outcome</th>
      <th scope="col" class="when">Asked</th>
    </tr></thead>
    <tbody>${requests.map(row)}</tbody>
  </table>`;
}

function describeOutcome({ outcome, isByHand }: ShownRequest) {
  switch (outcome?.type) {
    case undefined:
    case "requested":
      return isByHand ? "Waiting for a person to start a build" : "Under way";
    case "proven":
      return html`<code>${outcome.sha.slice(0, 10)}</code> ${outsideLink("fails", outcome.failedUrl)},
        and its parent ${outsideLink("passes", outcome.passedUrl)}`;
    case "done":
      return "Its builds have run";
    case "drafted":
      return html`Drafted as ${outsideLink(`PR ${outcome.number}`, outcome.url)}`;
    case "already-open":
      return html`${outsideLink(`PR ${outcome.number}`, outcome.url)} was open already`;
    case "dry-run":
      return "Not done, as the repository was in dry-run";
    case "stopped":
      return html`Stopped. ${withCode(outcome.problem)}`;
  }
}
