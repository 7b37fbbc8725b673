import { html } from "@remix-run/html-template";
import { BLAMES, type Blame } from "../../verdict/evidence.js";
import { listPath, type InPeriod } from "../links.js";
import { sumVerdicts, countFailures, type Day, type Verdicts } from "../queries/period.js";
import { total } from "./cards.js";
import {
  counted,
  describeVerdicts,
  longDate,
  number,
  shortDate,
  VERDICT_NAMES,
  verdictBadge,
} from "./words.js";

export function percent(fraction: number): string {
  return `${(fraction * 100).toFixed(2)}%`;
}

export function legend() {
  return html`<p class="legend">${BLAMES.map(verdictBadge)}</p>`;
}

export function sparkline(counts: number[]) {
  const highest = Math.max(...counts);
  const width = 1 / counts.length;
  const bars = counts.map((count, index) => {
    if (count === 0) return null;
    const height = Math.max(0.12, count / highest);
    return html`<rect x="${percent(index * width)}" y="${percent(1 - height)}"
      width="${percent(0.75 * width)}" height="${percent(height)}"/>`;
  });
  const label = `Failures over the period, at most ${highest} in a bar`;
  return html`<svg class="sparkline" role="img" aria-label="${label}">${bars}</svg>`;
}

/** As wide as its share of `highest`. Below it stand its values, which link to their failures. */
export function verdictBar(verdicts: Verdicts, highest: number, pathOf: (blame: Blame) => string) {
  let end = 0;
  const parts = BLAMES.map((blame) => {
    const width = verdicts[blame] / highest;
    end += width;
    return html`<rect class="${blame}" x="${percent(end - width)}" width="${percent(width)}" height="100%"/>`;
  });
  const values = BLAMES.filter((blame) => verdicts[blame] > 0).map((blame) => {
    const link = total(verdicts[blame], pathOf(blame), VERDICT_NAMES[blame].toLowerCase());
    return html`<span class="verdict ${blame}">${link}</span>`;
  });
  return html`<svg class="bar" aria-hidden="true">${parts}</svg><p class="details">${values}</p>`;
}

const MAX_BARS = 120;
const DATE_LABELS = 4;
const STEPS = [
  { days: 1, name: "day" },
  { days: 7, name: "week" },
] as const;
const LONGEST_STEP = { days: 30, name: "30 days" };

export function stepFor(days: Day[]) {
  return STEPS.find((step) => days.length / step.days <= MAX_BARS) ?? LONGEST_STEP;
}

/** Laid out in percentages with no viewBox, so that the text keeps its size on a phone. */
export function dailyChart(repository: InPeriod["repository"], days: Day[]) {
  const step = stepFor(days);
  const bars = inSteps(days, step.days);
  const top = roundUp(Math.max(...bars.map((bar) => countFailures(bar.verdicts))));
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

  const all = counted(countFailures(sumVerdicts(bars.map(({ verdicts }) => verdicts))), "failure");
  return html`
    <div class="chart">
      <svg role="img" aria-label="${all} by ${step.name} and verdict; the numbers follow in a table">
        ${[0, 0.5, 1].map(gridLine)}${bars.map(bar)}
      </svg>
    </div>
    <details class="numbers"><summary>As a table</summary>${dailyTable(repository, bars)}</details>`;
}

/** Some days in a row, from `date`. */
type Bar = Day & { period: InPeriod["period"] };

function dailyTable(repository: InPeriod["repository"], bars: Bar[]) {
  const row = ({ date, verdicts, period }: Bar) => {
    const link = (verdict: Blame) =>
      total(verdicts[verdict], listPath({ repository, period }, "failures", { verdict }));
    return html`<tr>
      <th scope="row">${longDate(date)}</th>
      ${BLAMES.map((blame) => html`<td class="count">${link(blame)}</td>`)}
    </tr>`;
  };
  return html`<table>
    <thead><tr>
      <th scope="col">From</th>
      ${BLAMES.map((blame) => html`<th scope="col" class="count">${verdictBadge(blame)}</th>`)}
    </tr></thead>
    <tbody>${bars.map(row)}</tbody>
  </table>`;
}

/** Counted back from the end, so that the latest bar is a full one and not a false drop. */
function inSteps(days: Day[], size: number): Bar[] {
  const bars: Bar[] = [];
  for (let end = days.length; end > 0; end -= size) {
    const part = days.slice(Math.max(0, end - size), end);
    bars.unshift({
      date: part[0]?.date ?? "",
      period: { days: part.length, until: part.at(-1)?.date ?? "" },
      verdicts: sumVerdicts(part.map((day) => day.verdicts)),
    });
  }
  return bars;
}

/** To a round number whose half is whole. */
function roundUp(highest: number): number {
  const unit = 2 * 10 ** Math.max(0, Math.floor(Math.log10(highest / 4)));
  return Math.max(2, Math.ceil(highest / unit) * unit);
}
