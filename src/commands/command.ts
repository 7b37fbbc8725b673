export const VERBS = [
  "similar",
  "help",
  "flaky",
  "infra",
  "caused",
  "unrelated",
  "same-as",
  "fixed-by",
  "undo",
  "signature",
  "mute",
  "unmute",
] as const;

export type Verb = (typeof VERBS)[number];

interface AboutFailure {
  /** As the comment numbers it. */
  failure: number | null;
}

export type MarkCommand =
  | (AboutFailure & { verb: "flaky" | "infra" | "caused" | "unrelated"; note: string | null })
  | (AboutFailure & { verb: "worker"; note: string | null })
  | (AboutFailure & {
      verb: "same-as" | "fixed-by";
      note: string | null;
      other: ThreadName | null;
    });

export interface ThreadName {
  /** Null for the repository that the command was given in. */
  repository: string | null;
  number: number;
}

export type Command =
  | { verb: "triage"; pasted: string | null }
  | { verb: "help" | "undo" | "mute" | "unmute" }
  | (AboutFailure & { verb: "similar" | "signature" })
  | MarkCommand
  | { verb: "unknown"; typed: string; nearest: Verb | null }
  | { verb: "too-many"; most: number };
