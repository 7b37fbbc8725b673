import type { Failure } from "../log/failure.js";
import { testKey } from "./subjects.js";

export const MARK_KINDS = [
  "flaky",
  "infra",
  "worker",
  "caused",
  "unrelated",
  "same-as",
  "fixed-by",
] as const;

export type MarkKind = (typeof MARK_KINDS)[number];

/** The failure that a mark is about, in terms that outlive a change of parser or fingerprint. */
export interface Anchor {
  report: string;
  cause: string | null;
  test: string | null;
}

/** What a person said about a failure, a worker or a whole thread. */
export interface Mark {
  /** The command's identity, so that a redelivered command marks once. */
  key: string;
  kind: MarkKind;
  /** The thread on which it was said. */
  number: number;
  author: string;
  note: string | null;
  at: number;
  url: string;
  /** Null when it is about the whole thread or a worker. */
  anchor: Anchor | null;
  worker: string | null;
  /** The thread or commit that `same-as` or `fixed-by` names, with the failure there for `same-as`. */
  other: { number: number | null; commit?: string; url: string; anchor: Anchor | null } | null;
}

/** A stored mark, with the fingerprint that its anchor has today. */
export interface PlacedMark extends Mark {
  fingerprint: string | null;
}

export function anchorTo(report: string, failure: Failure): Anchor {
  return { report, cause: failure.cause?.text ?? null, test: failure.tests[0] ?? null };
}

/** Finds an anchor's failure again after its report was read anew. */
export function findAnchored<T extends Failure>(anchor: Anchor, failures: T[]): T | undefined {
  const { cause, test } = anchor;
  const sharesCause = (failure: T) => {
    const text = failure.cause?.text;
    return cause !== null && text !== undefined && (text.includes(cause) || cause.includes(text));
  };
  const sharesTest = (failure: T) =>
    test !== null && failure.tests.some((each) => testKey(each) === testKey(test));
  return (
    failures.find((failure) => sharesCause(failure) && sharesTest(failure)) ??
    failures.find(sharesCause) ??
    failures.find(sharesTest) ??
    failures.find((failure) => !failure.cause && cause === null && test === null)
  );
}
