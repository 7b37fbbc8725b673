import type { Report } from "./report.js";

// What every layout needs: a header that mail may have wrapped, its link, and the log after it.

/** A header is looked for this far into a message, which leaves room for a mail's own headers. */
const HEAD_LENGTH = 16_384;
const LINE_BREAK = /[ \t]*\r?\n[ \t>]*/g;

export function headOf(message: string): string {
  return message.slice(0, HEAD_LENGTH);
}

/** A pattern whose every space also matches a line break with quoting, as mail clients re-wrap. */
export function wrapped(source: string): RegExp {
  return new RegExp(source.replaceAll(" ", String.raw`[\s>]{1,20}`), "i");
}

/** One field of a header, on one line and without its backticks. */
export function unwrap(field: string | undefined): string | null {
  return field?.replace(LINE_BREAK, " ").replaceAll("`", "").trim() || null;
}

export function splitProjects(field: string | undefined): string[] | null {
  const projects = unwrap(field)?.match(/[^\s,]+/g);
  return projects ?? null;
}

const WEB_URL = /https?:\/\/[^\s<>()[\]`"']{1,500}/gi;
const SENTENCE_END = /[.,;:!]$/;
const BUILD_PAGE = /#\/?builders\/[^/]+\/builds\/\d+/;

function urlsIn(text: string): string[] {
  const urls = (text.match(WEB_URL) ?? []).map((url) => url.replace(SENTENCE_END, ""));
  return urls.filter((url) => URL.canParse(url));
}

export function findUrl(text: string): string | null {
  return urlsIn(text)[0] ?? null;
}

export function findBuildUrl(text: string): string | null {
  return urlsIn(text).find((url) => BUILD_PAGE.test(url)) ?? null;
}

/** A build's link as Buildbot writes it today, and as it did before 3.8. */
export function spellingsOfLink(url: string): [string, string] {
  return [url.replace("#builders/", "#/builders/"), url.replace("#/builders/", "#builders/")];
}

const LOG_START = /^[ \t>]*(?:(?<fence>```).*(?:\r?\n|\r)|(?=Step (?:\d+|\?) \())/m;

/** The log that follows a header: the inside of its fence, or all from its first `Step` line. */
export function logAfter(message: string, headerEnd: number): Pick<Report, "log" | "firstLine"> {
  const found = LOG_START.exec(headOf(message.slice(headerEnd)));
  const start = headerEnd + (found ? found.index + found[0].length : 0);
  // Bots do not escape their fence, so only the last one can be the log's end.
  const closingFence = found?.groups?.fence ? message.lastIndexOf("\n```") : -1;
  const isClosed = closingFence >= start - 1 && isOnlyFooter(message.slice(closingFence));
  return logBetween(message, start, isClosed ? closingFence : message.length);
}

export function logBetween(message: string, start: number, end = message.length) {
  return { log: message.slice(start, end), firstLine: message.slice(0, start).split("\n").length };
}

/** Anything longer is the rest of a log that holds a fence and was cut before its own. */
function isOnlyFooter(rest: string): boolean {
  return rest.length < 1000 && /^\s*`{3,}\s*(?:<\/details>[\s\S]*|https?:\S+\s*)?$/.test(rest);
}
