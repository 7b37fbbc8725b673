import { readNote } from "../outline/condensed-notes.js";
import type { Scan } from "../outline/scan.js";
import type { Log } from "../text/log.js";
import type { Draft } from "./draft.js";

/** Gives the names in a condensed log's notes to the block above them. `drafts` are in order. */
export function applyNotes(drafts: readonly Draft[], log: Log, scan: Scan): void {
  let position = -1;
  for (const at of scan.cuedLines("note", log)) {
    while ((drafts[position + 1]?.line ?? Infinity) < at) position++;
    const note = readNote(log.text(at));
    const draft = drafts[position];
    if (note?.type === "test") draft?.tests.push(note.name);
    if (note?.type === "target") draft?.targets.push(note.name);
  }
}

export function hasUnreadNote(log: Log, scan: Scan): boolean {
  return scan.cuedLines("note", log).some((at) => readNote(log.text(at))?.type === "unread");
}
