import { html, type SafeHtml } from "@remix-run/html-template";

/** What every page about one repository has in its data. */
export interface Named {
  repository: { name: string };
}

export interface InPeriod extends Named {
  period: { days: number; until: string };
}

type Parameters = Record<string, string | number | null | undefined>;

export function repositoryPath(repository: string): string {
  return `/repos/${repository}`;
}

export function incidentPath(repository: string, fingerprint: string): string {
  return `/repos/${repository}/incidents/${fingerprint}`;
}

export function threadPath(repository: string, number: number): string {
  return `/repos/${repository}/threads/${number}`;
}

/** For a thread that may be a failed build, which has an id instead of a number. */
export function anyThreadPath(repository: string, thread: { number: number | null; id?: number }) {
  const { number, id } = thread;
  return number === null
    ? `/repos/${repository}/builds/${id ?? 0}`
    : threadPath(repository, number);
}

export function breakagePath(repository: string, id: number): string {
  return `/repos/${repository}/breakages/${id}`;
}

export function withParameters(path: string, parameters: Parameters): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters))
    if (value) query.append(name, String(value));
  return query.size > 0 ? `${path}?${query.toString()}` : path;
}

/** The same page with some parameters changed, or removed by null. Its list starts anew. */
export function changeParameters(url: URL, parameters: Parameters): string {
  const kept = { ...Object.fromEntries(url.searchParams), page: null, asOf: null };
  return withParameters(url.pathname, { ...kept, ...parameters });
}

/** One of a repository's lists, for the same period. */
export function listPath({ repository, period }: InPeriod, list: string, filter: Parameters = {}) {
  const { days, until } = period;
  return withParameters(`${repositoryPath(repository.name)}/${list}`, { ...filter, days, until });
}

/** Plain text, when there is no web address. */
export function outsideLink(text: SafeHtml | string, address: string | null) {
  const url = webUrl(address);
  return url ? html`<a href="${url}" rel="nofollow noreferrer">${text}</a>` : html`${text}`;
}

const WEB_PROTOCOL = /^https?:$/;

/** A stored address may be anything, and only a web address may become a link. */
export function webUrl(address: string | null | undefined): string | null {
  const url = URL.parse(address ?? "");
  return url && WEB_PROTOCOL.test(url.protocol) ? url.href : null;
}
