import type { Fingerprinted } from "./fingerprint.js";

/** A longer text in which nothing was found is more likely the log of a build that passed. */
const LONGEST_FRAGMENT = 30;

/**
 * Stands for the failure in a quotation that lacks the lines by which a parser would know it. It is
 * never stored, and only its text can resemble anything.
 */
export const FRAGMENT: Fingerprinted = {
  ...{ fingerprint: "", generic: true, kind: "unknown", certain: false },
  ...{ summary: "", message: "", context: "", cause: null, location: null, function: null },
  ...{ frames: [], tests: [], targets: [], symbols: [] },
  ...{ tool: null, pass: null, command: null, reproduce: null, workerFault: null },
};

interface ReadText {
  failures: Fingerprinted[];
  passages?: Record<string, string>;
}

export function failuresToLookUp({ failures, passages }: ReadText): Fingerprinted[] {
  const text = passages?.[FRAGMENT.fingerprint];
  const isFragment = failures.length === 0 && text && text.split("\n").length <= LONGEST_FRAGMENT;
  return isFragment ? [FRAGMENT] : failures;
}
