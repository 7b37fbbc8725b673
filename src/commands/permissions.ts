import type { Command } from "./command.js";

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
      return "triager";
    case "caused":
    case "mute":
    case "unmute":
      return "author";
    default:
      return "anyone";
  }
}

/** `permission` calls the triage role `read`, and `role` may be an organisation's custom one. */
export function isTriager({ role, permission }: { role: string; permission: string }): boolean {
  return TRIAGE_OR_ABOVE.includes(role) || TRIAGE_OR_ABOVE.includes(permission);
}
