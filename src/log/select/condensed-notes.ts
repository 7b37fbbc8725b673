import type { Cued } from "../text/cue-scanner.js";

/** The lines that `condenseLog` writes in place of what it drops. */
export type Note = { type: "test" | "target"; name: string } | { type: "unread" };

export const NOTES: Cued = { cues: ["[condensed]"] };

const UNREAD = "[condensed] The full log shows more failures.";
const FAILED_ALIKE = /^\[condensed\] This (test|target) failed the same way: (.+)/;

export function writeNote(note: Note): string {
  if (note.type === "unread") return UNREAD;
  return `[condensed] This ${note.type} failed the same way: ${note.name}`;
}

export function readNote(text: string): Note | null {
  if (text === UNREAD) return { type: "unread" };
  const [, type, name] = FAILED_ALIKE.exec(text) ?? [];
  return name ? { type: type === "test" ? "test" : "target", name } : null;
}
