import { html } from "@remix-run/html-template";
import type { Location } from "../../log/failure.js";
import { BLAMES, type Blame } from "../../verdict/evidence.js";
import type { Verdicts } from "../queries/period.js";

export const VERDICT_NAMES: Record<Blame, string> = {
  "this-change": "This change",
  "not-this-change": "Not this change",
  unclear: "Unclear",
};

const NUMBER = new Intl.NumberFormat("en");
const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

export function number(count: number): string {
  // A timeline has thousands of small counts, and `Intl` is slow.
  return Number.isInteger(count) && count < 1000 ? String(count) : NUMBER.format(count);
}

export function counted(count: number, noun: string): string {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function share(part: number, whole: number): string {
  return PERCENT.format(whole === 0 ? 0 : part / whole);
}

export function shortDate(day: string | Date): string {
  const time = new Date(day);
  return `${time.getUTCDate()} ${MONTHS[time.getUTCMonth()] ?? ""}`;
}

export function longDate(day: string | Date): string {
  return `${shortDate(day)} ${new Date(day).getUTCFullYear()}`;
}

export function date(time: Date) {
  return html`<time datetime="${time.toISOString()}">${longDate(time)}</time>`;
}

export function dateAndTime(at: Date | number) {
  const time = new Date(at);
  const exact = time.toISOString();
  return html`<time datetime="${exact}">${longDate(time)}, ${exact.slice(-13, -8)}</time>`;
}

export function duration(milliseconds: number): string {
  const minutes = Math.max(1, Math.round(milliseconds / 60_000));
  if (minutes < 120) return counted(minutes, "minute");
  const hours = Math.round(minutes / 60);
  return hours < 48 ? counted(hours, "hour") : counted(Math.round(hours / 24), "day");
}

/** A sentence of the App's own, in which names stand between backticks. */
export function withCode(text: string) {
  const parts = text.split(/`([^`]+)`/);
  return html`${parts.map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part))}`;
}

export function place({ file, line }: Location): string {
  return line === null ? file : `${file}:${line}`;
}

export function describeVerdicts(verdicts: Verdicts): string {
  return BLAMES.map(
    (blame) => `${number(verdicts[blame])} ${VERDICT_NAMES[blame].toLowerCase()}`,
  ).join(", ");
}

export function verdictBadge(blame: Blame) {
  return html`<span class="verdict ${blame}">${VERDICT_NAMES[blame]}</span>`;
}

export function threadName({ type, number }: { type: string; number: number | null }): string {
  if (number === null) return "A failed build";
  return `${type === "pull" ? "PR" : "Issue"} ${number}`;
}
