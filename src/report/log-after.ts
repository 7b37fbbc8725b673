import type { Report } from "./report.js";
import { headOf } from "./wrapped-text.js";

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
