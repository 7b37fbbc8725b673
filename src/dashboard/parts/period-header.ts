import { html } from "@remix-run/html-template";
import { DAY } from "../../history/incident.js";
import { MOST_DAYS, type Period } from "../queries/period.js";
import { changed } from "./links.js";
import { longDate } from "./words.js";

const PRESETS = [
  { name: "7 days", days: 7 },
  { name: "30 days", days: 30 },
  { name: "90 days", days: 90 },
  { name: "1 year", days: 365 },
];

/** A page's title, with the period that it shows and the means to choose another. */
export function periodHeader(title: string, period: Period, url: URL) {
  const { from, until, days, history } = period;
  if (!history) return html`<h1>${title}</h1>`;
  const allDays = (Date.parse(history.until) - Date.parse(history.from)) / DAY + 1;
  const all = { name: "All", days: Math.min(allDays, MOST_DAYS), until: null };
  const current = PRESETS.find((each) => each.days === days) ?? (days === all.days ? all : null);
  const choice = (preset: { name: string; days: number }) => {
    const { name, ...parameters } = preset;
    const href = changed(url, { ...parameters, page: null });
    return html`<a href="${href}" aria-current="${preset === current}">${name}</a>`;
  };
  const latest = html`<a href="${changed(url, { until: null, page: null })}">${longDate(history.until)}</a>`;
  return html`<div class="title">
    <div>
      <h1>${title}</h1>
      <p class="muted">
        ${longDate(from)} to ${longDate(until)} (UTC)${until === history.until ? ", ending at the latest failure" : html`. The latest failure was on ${latest}`}
      </p>
    </div>
    <form class="period" action="${url.pathname}">
      <nav class="choices" aria-label="Period">${[...PRESETS, all].map(choice)}</nav>
      <input type="hidden" name="days" value="${days}">
      <label><span class="muted">until</span> <input type="date" name="until" value="${until}" min="1970-01-01"></label>
      <button>Show</button>
    </form>
  </div>`;
}
