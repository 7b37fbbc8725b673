import { html } from "@remix-run/html-template";
import { BLAMES } from "../../verdict/evidence.js";
import type { IncidentTimeline } from "../queries/incident.js";
import { countFailures, type Day } from "../queries/period.js";
import { total } from "./cards.js";
import { percent } from "./charts.js";
import { counted, describeVerdicts, longDate, number, verdictBadge } from "./words.js";

type Row = IncidentTimeline["builders"][number];

const UNNAMED = "No builder named";

/** An incident's sightings as dots on one line for each builder. `pathOf` lists a builder's. */
export function timelineChart(timeline: IncidentTimeline, pathOf: (builder: string) => string) {
  const { from, until, builders, otherBuilders } = timeline;
  const start = Date.parse(from);
  const span = Date.parse(until) - start;
  const highest = Math.max(
    ...builders.flatMap(({ steps }) => steps.map((it) => countFailures(it.verdicts))),
  );

  const dot = ({ date, verdicts }: Day) => {
    const place = span === 0 ? 0.5 : (Date.parse(date) - start) / span;
    const radius = 3.5 + 3.5 * Math.sqrt(countFailures(verdicts) / Math.max(highest, 4));
    const commonest = BLAMES.reduce((best, blame) =>
      verdicts[blame] > verdicts[best] ? blame : best,
    );
    return html`<circle class="${commonest}" cx="${percent(place)}" cy="50%" r="${radius.toFixed(1)}">
      <title>${longDate(date)}: ${describeVerdicts(verdicts)}</title></circle>`;
  };
  const heading = ({ name, failures }: Row) =>
    name === null
      ? html`${UNNAMED} (${number(failures)})`
      : html`${name} (${total(failures, pathOf(name), `on ${name}`)})`;
  const row = (builder: Row) => {
    const { failures, steps } = builder;
    const label = `${counted(failures, "sighting")}, from ${longDate(steps[0]?.date ?? from)}`;
    return html`<li>
      <span>${heading(builder)}</span>
      <svg role="img" aria-label="${label}"><line x2="100%" y1="50%" y2="50%"/>${steps.map(dot)}</svg>
    </li>`;
  };
  const ends = [...new Set([from, until])].map((day) => html`<span>${longDate(day)}</span>`);
  // With their dots, 200 builders would make a page of over a megabyte.
  const others = html`<details>
    <summary>And ${counted(otherBuilders.length, "more builder")}</summary>
    <ul>${otherBuilders.map((builder) => html`<li>${heading(builder)}</li>`)}</ul>
  </details>`;
  return html`
    <ul class="timeline">
      ${builders.map(row)}
      <li class="muted"><span></span><span class="ends">${ends}</span></li>
    </ul>
    ${otherBuilders.length > 0 ? others : null}
    <details class="numbers"><summary>The chart as a table</summary>${table(builders)}</details>`;
}

function table(builders: Row[]) {
  const rows = builders.flatMap(({ name, steps }) =>
    steps.map(
      ({ date, verdicts }) => html`<tr>
        <th scope="row">${name ?? UNNAMED}<p class="details">from ${longDate(date)}</p></th>
        ${BLAMES.map((blame) => html`<td class="count">${number(verdicts[blame])}</td>`)}
      </tr>`,
    ),
  );
  return html`<table>
    <thead><tr>
      <th scope="col">Builder</th>
      ${BLAMES.map((blame) => html`<th scope="col" class="count">${verdictBadge(blame)}</th>`)}
    </tr></thead>
    <tbody>${rows}</tbody>
  </table>`;
}
