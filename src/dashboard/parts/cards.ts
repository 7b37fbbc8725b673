import { html, type SafeHtml } from "@remix-run/html-template";
import { changeParameters } from "../links.js";
import { periodBetween, type Period } from "../queries/period.js";
import type { Paged } from "../queries/sightings.js";
import { longDate, number } from "./words.js";

interface Card {
  title: string;
  note?: SafeHtml | string;
  /** Beside the title: a legend or a link. */
  aside?: SafeHtml | null;
}

export function card({ title, note, aside }: Card, body: SafeHtml) {
  return html`<section class="card">
    <header>
      <div><h2>${title}</h2>${note ? html`<p class="muted">${note}</p>` : null}</div>
      ${aside}
    </header>
    ${body}
  </section>`;
}

export function tile(label: SafeHtml | string, value: SafeHtml | string, note: SafeHtml | string) {
  return html`<div><dt>${label}</dt><dd><strong>${value}</strong> <span class="muted">${note}</span></dd></div>`;
}

export function emptyNote(words: SafeHtml | string) {
  return html`<p class="nothing">${words}</p>`;
}

/** A number, as a link to the list that has so many rows. */
export function total(count: number, href: string, label?: string) {
  if (count === 0) return html`0`;
  const name = label && html`aria-label="${number(count)} ${label}"`;
  return html`<a class="total" href="${href}" ${name}>${number(count)}</a>`;
}

const MAX_NAMES = 5;

/** The first few, and the rest in a fold. */
export function names(list: string[]) {
  const all = list.map((name) => html`<code>${name}</code> `);
  const rest = all.slice(MAX_NAMES);
  const fold = html`<details><summary>And ${number(rest.length)} more</summary>${rest}</details>`;
  return html`${all.slice(0, MAX_NAMES)}${rest.length > 0 ? fold : null}`;
}

/** One entry of a list with the class `facts`. */
export function fact(label: string, list: string[]) {
  return list.length > 0 ? html`<dt>${label}</dt><dd>${names(list)}</dd>` : null;
}

/** The filters that narrow a list, each as a link that removes it. */
export function filterTags(filter: object, url: URL) {
  const tags = Object.entries(filter).map(
    ([name, value]: [
      string,
      string,
    ]) => html`<a class="tag" href="${changeParameters(url, { [name]: null })}"
      aria-label="Remove the filter ${name}: ${value}">${name}: ${value} ×</a>`,
  );
  return tags.length > 0 ? html`<p class="details">${tags}</p>` : null;
}

export function withPager(paged: Paged<unknown>, url: URL, list: SafeHtml) {
  const { items, page, nextPage, asOf } = paged;
  if (page === 1 && nextPage === null) return list;
  const to = (other: number) =>
    changeParameters(url, other === 1 ? {} : { page: other, asOf: asOf?.toISOString() });
  if (items.length === 0) {
    return emptyNote(
      html`The list ends before page ${page}. <a href="${to(1)}">Go to its start</a>.`,
    );
  }
  return html`${list}
    <nav class="pager" aria-label="Pages">
      ${page > 1 ? html`<a rel="prev" href="${to(page - 1)}">Previous</a>` : null}
      <span class="muted">Page ${page}</span>
      ${nextPage ? html`<a rel="next" href="${to(nextPage)}">Next</a>` : null}
    </nav>`;
}

const PRESETS = [
  { name: "7 days", days: 7 },
  { name: "30 days", days: 30 },
  { name: "90 days", days: 90 },
  { name: "1 year", days: 365 },
];

/** A heading, with the period that it shows and the means to choose another. */
export function periodHeader(heading: SafeHtml, period: Period, url: URL) {
  const { from, until, days, history } = period;
  if (!history) return heading;
  const all = { name: "All", days: periodBetween(history.from, history.until).days, until: null };
  const current = PRESETS.find((each) => each.days === days) ?? (days === all.days ? all : null);
  const choice = (preset: { name: string; days: number }) => {
    const { name, ...parameters } = preset;
    const href = changeParameters(url, parameters);
    return html`<a href="${href}" aria-current="${preset === current}">${name}</a>`;
  };
  const latest = html`<a href="${changeParameters(url, { until: history.until })}">${longDate(history.until)}</a>`;
  const kept = [...url.searchParams]
    .filter(([name]) => !["days", "until", "page", "asOf"].includes(name))
    .map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`);
  return html`<div class="title">
    <div>
      ${heading}
      <p class="muted">
        ${longDate(from)} to ${longDate(until)} (UTC)${until === history.until ? ", ending at the latest failure" : html`. The latest failure was on ${latest}`}
      </p>
    </div>
    <form class="period" action="${url.pathname}">
      <nav class="choices" aria-label="Period">${[...PRESETS, all].map(choice)}</nav>
      <input type="hidden" name="days" value="${days}">${kept}
      <label><span class="muted">until</span> <input type="date" name="until" value="${until}" min="1970-01-01"></label>
      <button>Show</button>
    </form>
  </div>`;
}
