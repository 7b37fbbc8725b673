import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { SafeHtml } from "@remix-run/html-template";

export interface Reply {
  status: number;
  headers: OutgoingHttpHeaders;
  body: string;
}

/** A request that has no page at its address, with the reason in words for its sender. */
export class Problem extends Error {
  constructor(
    readonly status: 302 | 400 | 404 | 405 | 413,
    message: string,
    readonly headers: OutgoingHttpHeaders = {},
  ) {
    super(message);
  }
}

/** Characters that could make stored text read as something else. */
// eslint-disable-next-line no-control-regex
const CONTROL_OR_BIDI = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  // Public pages too, since a repository may turn private at any moment.
  "cache-control": "no-store",
};

/** The one answer for what is missing and for what is hidden. */
export function notFound(): Problem {
  const hint = "A private repository is shown only to those who give DASHBOARD_TOKEN.";
  return new Problem(404, `There is nothing at this address. ${hint}`);
}

export function htmlReply(page: SafeHtml, status = 200): Reply {
  const body = String(page).replace(CONTROL_OR_BIDI, "");
  return { status, headers: { "content-type": "text/html; charset=utf-8" }, body };
}

export function jsonReply(data: unknown, status = 200): Reply {
  const headers = { "content-type": "application/json; charset=utf-8" };
  return { status, headers, body: JSON.stringify(data) };
}

export function send(response: ServerResponse, { status, headers, body }: Reply): void {
  response.writeHead(status, { ...HEADERS, ...headers, "content-length": Buffer.byteLength(body) });
  response.end(body);
}
