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
  "rebuild",
  "bisect",
  "revert",
] as const;

export type Verb = (typeof VERBS)[number];

interface AboutFailure {
  /** As the comment numbers it. */
  failure: number | null;
}

export type MarkCommand =
  | (AboutFailure & { verb: "flaky" | "infra" | "caused" | "unrelated"; note: string | null })
  | (AboutFailure & { verb: "worker"; note: string | null })
  | (AboutFailure & { verb: "same-as"; note: string | null; other: ThreadName | null })
  | (AboutFailure & {
      verb: "fixed-by";
      note: string | null;
      other: ThreadName | CommitName | null;
    });

export type ActionCommand = AboutFailure & { verb: "rebuild" | "bisect" | "revert" };

export interface ThreadName {
  /** Null for the repository that the command was given in. */
  repository: string | null;
  number: number;
}

export interface CommitName extends Pick<ThreadName, "repository"> {
  sha: string;
}

export type Command =
  | { verb: "triage"; pasted: string | null }
  | { verb: "help" | "undo" | "mute" | "unmute" }
  | (AboutFailure & { verb: "similar" | "signature" })
  | MarkCommand
  | ActionCommand
  | { verb: "unknown"; typed: string; nearest: Verb | null }
  | { verb: "too-many"; most: number };

/** Who may give a command. `triager` is the triage role or above. */
export type Standing = "anyone" | "author" | "triager";

const TRIAGE_OR_ABOVE = ["triage", "write", "maintain", "admin"];

export function standingNeeded(verb: Command["verb"]): Standing {
  switch (verb) {
    case "flaky":
    case "infra":
    case "worker":
    case "unrelated":
    case "same-as":
    case "fixed-by":
    case "rebuild":
    case "bisect":
      return "triager";
    case "caused":
    case "mute":
    case "unmute":
    case "revert":
      return "author";
    default:
      return "anyone";
  }
}

/** `permission` calls the triage role `read`, and `role` may be an organisation's custom one. */
export function isTriager({ role, permission }: { role: string; permission: string }): boolean {
  return TRIAGE_OR_ABOVE.includes(role) || TRIAGE_OR_ABOVE.includes(permission);
}
