import type { Log } from "../text/log.js";

/** One of Buildbot's steps, or the text before the first `Step N` line. */
export interface Step {
  /** Null for text under no `Step N` line. */
  heading: { line: number; name: string; summary: string } | null;
  log: Log;
}

export const STEP_CUES = ["Step "];

const STEP_HEADING = /^\s*Step (?:\d+|\?) \((.*?)\) (?:failure|exception):? ?(.*)/;

export function splitSteps(log: Log, cuedLines: readonly number[]): Step[] {
  const headings = cuedLines.flatMap((line) => {
    const [heading, name = "", summary = ""] = STEP_HEADING.exec(log.text(line)) ?? [];
    return heading && log.line(line).origin === "log" ? [{ line, name, summary }] : [];
  });
  return [null, ...headings].map((heading, position) => ({
    heading,
    log: log.slice(heading ? heading.line + 1 : 0, headings[position]?.line ?? log.end),
  }));
}
