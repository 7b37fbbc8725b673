import { html, type SafeHtml } from "@remix-run/html-template";
import type { InPeriod } from "../links.js";
import { card, emptyNote, filterTags, periodHeader, withPager } from "../parts/cards.js";
import { legend } from "../parts/charts.js";
import { eventList, markEvent } from "../parts/events.js";
import {
  FAILURE_AND_THREAD_COLUMN,
  incidentTable,
  machineTable,
  sightingTable,
  threadTable,
  type NoisyMachine,
} from "../parts/tables.js";
import { counted, number } from "../parts/words.js";
import type { FailureListing, ThreadListing } from "../queries/listings.js";
import type { MachineSummary, Overview } from "../queries/overview.js";
import type { Period } from "../queries/period.js";
import type { RankedIncident } from "../queries/rank-incidents.js";
import type { Paged } from "../queries/sightings.js";
import type { Page } from "./layout.js";

export interface ListData extends InPeriod {
  period: Period;
}

/** A list whose head is on the repository's page, and which has a page of its own. */
export interface List {
  title: string;
  note: SafeHtml | string;
  body: SafeHtml;
}

const NO_MATCH = "Nothing matches in this period.";

export function topIncidents(at: InPeriod, { items }: Paged<RankedIncident>): List {
  return {
    title: "Top incidents",
    note: "By innocent PRs hit, which are those that were cleared of every failure",
    body: incidentTable(at, items, "Nothing failed in this period."),
  };
}

export function unexplained(at: InPeriod, { items }: Paged<RankedIncident>): List {
  return {
    title: "Still unexplained",
    note: html`No signature matches these. For a draft of one, say <code>/triage signature</code> on a thread`,
    body: incidentTable(at, items, "No failure of this period lacks a signature."),
  };
}

export function noisiest(
  at: InPeriod,
  machine: MachineSummary,
  { items }: Paged<NoisyMachine>,
): List {
  return {
    title: `Noisiest ${machine}s`,
    note: "By failures reported",
    body: html`${items.length > 0 ? legend() : null}${machineTable(at, machine, items)}`,
  };
}

export function overruled(at: InPeriod, overrules: Overview["overrules"]): List {
  const { threads, caused, unrelated, items } = overrules;
  return {
    title: "Overruled verdicts",
    note: `Of ${counted(threads, "thread")} with a report, maintainers blamed ${number(caused)} and cleared ${number(unrelated)}`,
    body:
      items.length > 0
        ? eventList(items.map((mark) => markEvent(at.repository.name, mark)))
        : emptyNote(
            html`To overrule a verdict, say <code>/triage caused</code> or <code>/triage unrelated</code>.`,
          ),
  };
}

export const incidentsPage = listPage(topIncidents);
export const unexplainedPage = listPage(unexplained);
export const overrulesPage = listPage(overruled);
export const buildersPage = listPage((at, list: Paged<NoisyMachine>) =>
  noisiest(at, "builder", list),
);
export const workersPage = listPage((at, list: Paged<NoisyMachine>) =>
  noisiest(at, "worker", list),
);
export const failuresPage = listPage((_at, { total, items }: FailureListing) => ({
  title: counted(total, "failure"),
  note: "Newest first",
  body: total > 0 ? sightingTable(items, FAILURE_AND_THREAD_COLUMN) : emptyNote(NO_MATCH),
}));
export const threadsPage = listPage(({ repository }, { total, items }: ThreadListing) => ({
  title: counted(total, "thread"),
  note: "By their latest report",
  body: total > 0 ? threadTable(repository.name, items) : emptyNote(NO_MATCH),
}));

export function listPage<Data extends Paged<unknown>>(make: (at: InPeriod, data: Data) => List) {
  return (data: Data & ListData & { filter?: object }, url: URL): Page => {
    const { name } = data.repository;
    const list = make(data, data);
    const body = html`
      ${periodHeader(html`<h1>${name}</h1>`, data.period, url)}
      ${filterTags(data.filter ?? {}, url)}
      ${card(list, withPager(data, url, list.body))}`;
    return { title: `${list.title} · ${name}`, repository: name, body };
  };
}
