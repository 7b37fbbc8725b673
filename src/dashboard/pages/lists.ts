import { html, type SafeHtml } from "@remix-run/html-template";
import { card, emptyNote, periodHeader, withPager } from "../parts/cards.js";
import { eventList, markEvent } from "../parts/events.js";
import { incidentTable, machineTable, type NoisyMachine } from "../parts/tables.js";
import { counted, number } from "../parts/words.js";
import type { Machine, Overview } from "../queries/overview.js";
import type { Period } from "../queries/period.js";
import type { RankedIncident } from "../queries/rank-incidents.js";
import type { Paged } from "../queries/sightings.js";
import type { Page } from "./layout.js";

export interface InPeriod {
  repository: { name: string };
  period: Period;
}

/** A list whose head is on the repository's page, and which has a page of its own. */
export interface List {
  title: string;
  note: SafeHtml | string;
  body: SafeHtml;
}

export function topIncidents(repository: string, { items }: Paged<RankedIncident>): List {
  return {
    title: "Top incidents",
    note: "By innocent PRs hit, which are those whose verdict was “not this change”",
    body: incidentTable(repository, items, "Nothing failed in this period."),
  };
}

export function unexplained(repository: string, { items }: Paged<RankedIncident>): List {
  return {
    title: "Still unexplained",
    note: html`No signature matches these. For a draft of one, say <code>/triage signature</code> on a thread`,
    body: incidentTable(repository, items, "No failure of this period lacks a signature."),
  };
}

export function noisiest(
  repository: string,
  machine: Machine,
  { items }: Paged<NoisyMachine>,
): List {
  return {
    title: `Noisiest ${machine}s`,
    note: "By failures reported",
    body: machineTable(repository, machine, items),
  };
}

export function overruled(repository: string, overrules: Overview["overrules"]): List {
  const { threads, caused, unrelated, items } = overrules;
  return {
    title: "Overruled verdicts",
    note: `Of ${counted(threads, "thread")} with a report, maintainers blamed ${number(caused)} and cleared ${number(unrelated)}`,
    body:
      items.length > 0
        ? eventList(items.map((mark) => markEvent(repository, mark)))
        : emptyNote(
            html`To overrule a verdict, say <code>/triage caused</code> or <code>/triage unrelated</code>.`,
          ),
  };
}

export const incidentsPage = listPage(topIncidents);
export const unexplainedPage = listPage(unexplained);
export const overrulesPage = listPage(overruled);
export const buildersPage = listPage((name, list: Paged<NoisyMachine>) =>
  noisiest(name, "builder", list),
);
export const workersPage = listPage((name, list: Paged<NoisyMachine>) =>
  noisiest(name, "worker", list),
);

function listPage<Data extends Paged<unknown>>(make: (repository: string, data: Data) => List) {
  return (data: Data & InPeriod, url: URL): Page => {
    const { name } = data.repository;
    const list = make(name, data);
    const body = html`${periodHeader(name, data.period, url)}${card(list, withPager(data, url, list.body))}`;
    return { title: `${list.title} · ${name}`, repository: name, body };
  };
}
