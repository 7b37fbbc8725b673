import { html } from "@remix-run/html-template";
import { BLAMES } from "../../verdict/evidence.js";
import { sumOf, totalOf, type Day } from "../queries/verdicts.js";
import { percent } from "./small-charts.js";
import { counted, describeVerdicts, longDate, number, shortDate, verdictBadge } from "./words.js";

const MOST_BARS = 120;
const DATE_LABELS = 4;
const STEPS = [
  { days: 1, name: "day" },
  { days: 7, name: "week" },
] as const;
const LONGEST_STEP = { days: 30, name: "30 days" };

export function stepFor(days: Day[]) {
  return STEPS.find((step) => days.length / step.days <= MOST_BARS) ?? LONGEST_STEP;
}

/** Laid out in percentages with no viewBox, so that the text keeps its size on a phone. */
export function dailyChart(days: Day[]) {
  const step = stepFor(days);
  const bars = inSteps(days, step.days);
  const top = roundUp(Math.max(...bars.map((bar) => totalOf(bar.verdicts))));
  const width = 1 / bars.length;
  const labelled = Math.ceil(bars.length / DATE_LABELS);
  const name = days.length > 180 ? (day: string) => longDate(day).replace(/^\d+ /, "") : shortDate;

  const gridLine = (level: number) => {
    const y = percent(1 - level);
    return html`<line x2="100%" y1="${y}" y2="${y}"/>
      <text x="-8" y="${y}" dy="4" text-anchor="end">${number(top * level)}</text>`;
  };
  const bar = ({ date, verdicts }: Day, index: number) => {
    let y = 1;
    const parts = BLAMES.filter((blame) => verdicts[blame] > 0).map((blame) => {
      const height = verdicts[blame] / top;
      y -= height;
      return html`<rect class="${blame}" x="${percent((index + 0.12) * width)}" y="${percent(y)}"
        width="${percent(0.76 * width)}" height="${percent(height)}"/>`;
    });
    const label = html`<text x="${percent((index + 0.5) * width)}" y="100%" dy="18"
      text-anchor="middle">${name(date)}</text>`;
    return html`<g><title>${longDate(date)}: ${describeVerdicts(verdicts)}</title>${parts}</g>
      ${index % labelled === Math.floor(labelled / 2) ? label : null}`;
  };

  const total = counted(totalOf(sumOf(bars.map(({ verdicts }) => verdicts))), "failure");
  return html`
    <div class="chart">
      <svg role="img" aria-label="${total} by ${step.name} and verdict; the numbers follow in a table">
        ${[0, 0.5, 1].map(gridLine)}${bars.map(bar)}
      </svg>
    </div>
    <details class="numbers"><summary>As a table</summary>${table(bars)}</details>`;
}

function table(bars: Day[]) {
  const row = ({ date, verdicts }: Day) => html`<tr>
    <th scope="row">${longDate(date)}</th>
    ${BLAMES.map((blame) => html`<td class="count">${number(verdicts[blame])}</td>`)}
  </tr>`;
  return html`<table>
    <thead><tr>
      <th scope="col">From</th>
      ${BLAMES.map((blame) => html`<th scope="col" class="count">${verdictBadge(blame)}</th>`)}
    </tr></thead>
    <tbody>${bars.map(row)}</tbody>
  </table>`;
}

/** Counted back from the end, so that the latest bar is a full one and not a false drop. */
function inSteps(days: Day[], size: number): Day[] {
  const bars: Day[] = [];
  for (let end = days.length; end > 0; end -= size) {
    const part = days.slice(Math.max(0, end - size), end);
    bars.unshift({ date: part[0]?.date ?? "", verdicts: sumOf(part.map((day) => day.verdicts)) });
  }
  return bars;
}

/** To a round number whose half is whole. */
function roundUp(highest: number): number {
  const unit = 2 * 10 ** Math.max(0, Math.floor(Math.log10(highest / 4)));
  return Math.max(2, Math.ceil(highest / unit) * unit);
}
