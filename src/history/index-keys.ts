import { featuresOf, type Feature } from "./features.js";
import type { Fingerprinted } from "./fingerprint.js";
import { searchTokensOf, type Machine } from "./search-tokens.js";
import { termsOf, type NumberedTerm } from "./terms.js";

/** All by which the indexes find a failure again. */
export interface IndexKeys {
  readonly features: Feature[];
  readonly terms: NumberedTerm[];
  /** For search, with a space between them. */
  readonly tokens: string;
}

/** The parts of a report's reading that bear on the keys of its failures. */
export interface FailureContext {
  header?: Machine | null;
  passages?: Record<string, string>;
  ahead?: Map<Fingerprinted, { keys: IndexKeys }>;
}

/** Each sort of key is worked out when it is read, as most callers need only some. */
export function indexKeysOf(failure: Fingerprinted, report: FailureContext = {}): IndexKeys {
  const passage = report.passages?.[failure.fingerprint];
  return (
    report.ahead?.get(failure)?.keys ?? {
      get features() {
        return featuresOf(failure);
      },
      get terms() {
        return termsOf(failure, passage);
      },
      get tokens() {
        return searchTokensOf(failure, report.header, passage).join(" ");
      },
    }
  );
}
