import { html } from "@remix-run/html-template";
import type { Breakage } from "../../decide/breakage.js";
import { MOST_LAG } from "../../store/watches.js";
import type { WorkerFaults } from "../../store/worker-faults.js";
import { outsideLink, repositoryPath, type Named } from "../links.js";
import { breakageTable } from "../parts/breakages.js";
import { card, emptyNote } from "../parts/cards.js";
import { counted, dateAndTime, duration, number } from "../parts/words.js";
import type { Now } from "../queries/breakages.js";
import type { Paged } from "../queries/sightings.js";
import type { Page } from "./layout.js";
import { listPage } from "./lists.js";

const NOT_WATCHED = html`The App has followed no build of this repository, so it knows only what bots
  report. Put the master's address in <code>BUILDBOT_WATCH</code> on the server, or
  <code>actions: true</code> in the repository's config.`;

export function nowPage(now: Now & Named): Page {
  const { name } = now.repository;
  const body = html`<h1>${name}</h1>${nowCards(name, now)}`;
  return { title: `Red now · ${name}`, repository: name, body };
}

/** What is red, and the workers that keep failing. Beyond `most` breakages, it links to the rest. */
export function nowCards(repository: string, now: Now, most = Infinity) {
  const { isWatched, masters, breakages, badWorkers } = now;
  if (!isWatched) return card({ title: "Red now" }, emptyNote(NOT_WATCHED));
  const builders = new Set(breakages.flatMap((breakage) => breakage.builders));
  const note = `${counted(breakages.length, "breakage")} on ${counted(builders.size, "builder")}`;
  const all = html`<a href="${repositoryPath(repository)}/now" aria-label="See all: Red now">See all</a>`;
  const red =
    breakages.length > 0
      ? card(
          { title: "Red now", note, aside: breakages.length > most ? all : null },
          breakageTable(repository, breakages.slice(0, most)),
        )
      : card({ title: "Red now" }, emptyNote("Nothing is red."));
  return html`${masters.map(lagNotice)}${red}${badWorkers.length > 0 ? workersCard(badWorkers) : null}`;
}

export const breakagesPage = listPage(({ repository }, { items }: Paged<Breakage>) => ({
  title: "Breakages",
  note: "Red or mended, newest first",
  body:
    items.length > 0
      ? breakageTable(repository.name, items)
      : emptyNote("None began in this period. Only a watched master gives breakages."),
}));

function lagNotice({ url, caughtUpAt }: Now["masters"][number]) {
  const lag = Date.now() - caughtUpAt;
  if (lag < MOST_LAG) return null;
  return html`<p class="notice">
    <strong>This may be out of date.</strong> The App last caught up with ${outsideLink(url, url)} ${duration(lag)} ago.
  </p>`;
}

function workersCard(workers: WorkerFaults[]) {
  const row = ({ worker, admin, count, since, latest }: WorkerFaults) => html`<tr>
    <th scope="row">${worker}<p class="details">${outsideLink(latest.summary, latest.url)}</p></th>
    <td class="machine" data-label="Admin">${admin ?? html`<span class="muted">Not named</span>`}</td>
    <td class="count" data-label="Builds in a row">${number(count)}</td>
    <td class="when">${dateAndTime(since)}</td>
  </tr>`;
  const table = html`<table class="stacking">
    <thead><tr>
      <th scope="col">Worker and latest fault</th>
      <th scope="col">Admin</th>
      <th scope="col" class="count">Builds in a row</th>
      <th scope="col" class="when">Since</th>
    </tr></thead>
    <tbody>${workers.map(row)}</tbody>
  </table>`;
  const note = "Their latest builds all ended in a fault of the machine";
  return card({ title: "Workers that keep failing", note }, table);
}
