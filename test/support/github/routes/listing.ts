import type { Answer } from "../answer.js";
import { timestamp } from "../timestamp.js";

export function pageSize(url: URL): number {
  return Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
}

export function link(url: URL, rel: string, parameter: string, value: string | number): string {
  const target = new URL(url);
  target.searchParams.set(parameter, String(value));
  return `<${target.href}>; rel="${rel}"`;
}

export function page<T>(url: URL, items: readonly T[], toJson: (item: T) => unknown): Answer {
  const size = pageSize(url);
  const number = Number(url.searchParams.get("page") ?? 1);
  const last = Math.ceil(items.length / size);
  const body = items.slice((number - 1) * size, number * size).map(toJson);
  if (number >= last) return { status: 200, body };
  const links = [link(url, "next", "page", number + 1), link(url, "last", "page", last)];
  return { status: 200, headers: { link: links.join(", ") }, body };
}

interface Dated {
  id: number;
  createdAt: string;
  updatedAt: string;
}

export function updatedSince<T extends Dated>(url: URL, items: Iterable<T>): T[] {
  const since = timestamp(url.searchParams.get("since") ?? 0);
  return [...items].filter(({ updatedAt }) => updatedAt >= since);
}

export function sortByDate<T extends Dated>(url: URL, items: T[]): T[] {
  const key = url.searchParams.get("sort") === "updated" ? "updatedAt" : "createdAt";
  const ascending = items.toSorted((a, b) => a[key].localeCompare(b[key]) || a.id - b.id);
  return url.searchParams.get("direction") === "asc" ? ascending : ascending.reverse();
}
