import type { Outcome } from "../../history/incident.js";
import type { Mark } from "../../history/mark.js";
import { webUrl } from "../web-url.js";

export type ShownMark = ReturnType<typeof describeMark>;
export type ShownOutcome = ReturnType<typeof describeOutcome>;

export function describeMark({ kind, number, author, note, at, url, worker, other }: Mark) {
  return {
    ...{ kind, author, note, worker },
    thread: number,
    at: new Date(at),
    url: webUrl(url),
    other: other && { number: other.number, url: webUrl(other.url) },
  };
}

export function describeOutcome({ kind, at, byNumber, byCommit, url }: Outcome) {
  return { kind, at: new Date(at), byNumber, byCommit, url: webUrl(url) };
}
