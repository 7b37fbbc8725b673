import { html } from "@remix-run/html-template";
import { BLAMES } from "../../verdict/evidence.js";
import type { Timeline } from "../queries/timeline.js";
import { totalOf, type Day } from "../queries/verdicts.js";
import { percent } from "./small-charts.js";
import { counted, describeVerdicts, longDate, number } from "./words.js";

export function timelineChart({ from, until, builders, moreBuilders }: Timeline) {
  const start = Date.parse(from);
  const span = Date.parse(until) - start;
  const highest = Math.max(
    ...builders.flatMap(({ steps }) => steps.map((it) => totalOf(it.verdicts))),
  );

  const dot = ({ date, verdicts }: Day) => {
    const place = span === 0 ? 0.5 : (Date.parse(date) - start) / span;
    const radius = 3.5 + 3.5 * Math.sqrt(totalOf(verdicts) / Math.max(highest, 4));
    const commonest = BLAMES.reduce((best, blame) =>
      verdicts[blame] > verdicts[best] ? blame : best,
    );
    return html`<circle class="${commonest}" cx="${percent(place)}" cy="50%" r="${radius.toFixed(1)}">
      <title>${longDate(date)}: ${describeVerdicts(verdicts)}</title></circle>`;
  };
  const row = ({ name, failures, steps }: Timeline["builders"][number]) => {
    const label = `${counted(failures, "sighting")}, from ${longDate(steps[0]?.date ?? from)}`;
    return html`<li>
      <span class="name">${name ?? "No builder named"} <span class="muted">${number(failures)}</span></span>
      <svg role="img" aria-label="${label}"><line x2="100%" y1="50%" y2="50%"/>${steps.map(dot)}</svg>
    </li>`;
  };
  const ends = [...new Set([from, until])].map((day) => html`<span>${longDate(day)}</span>`);
  return html`<ul class="timeline">
    ${builders.map(row)}
    <li class="muted">
      <span>${moreBuilders > 0 ? `And ${counted(moreBuilders, "more builder")}` : null}</span>
      <span class="ends">${ends}</span>
    </li>
  </ul>`;
}
