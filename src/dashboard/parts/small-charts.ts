import { html } from "@remix-run/html-template";
import { BLAMES } from "../../verdict/evidence.js";
import type { Verdicts } from "../queries/verdicts.js";
import { describeVerdicts, verdictBadge } from "./words.js";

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

/** As wide as its share of `highest`. */
export function verdictBar(verdicts: Verdicts, highest: number) {
  let end = 0;
  const parts = BLAMES.map((blame) => {
    const width = verdicts[blame] / highest;
    end += width;
    return html`<rect class="${blame}" x="${percent(end - width)}" width="${percent(width)}" height="100%"/>`;
  });
  return html`<svg class="bar" role="img"><title>${describeVerdicts(verdicts)}</title>${parts}</svg>`;
}
