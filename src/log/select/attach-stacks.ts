import type { Finding } from "../parsers/parser.js";

/** A crash prints its words, perhaps a dump of what it worked on, and then its stack. */
const REACH = 300;
const REPEAT_REACH = 3;

/** Gives each stack dump to the finding that it explains. One that follows none is a cause itself. */
export function attachStacks(findings: readonly Finding[]): Finding[] {
  const result: Finding[] = [];
  let owner: Finding | undefined;
  let ownerEnd = 0;
  for (const finding of findings) {
    const isStack =
      finding.role === "stack" || (finding.role === "echo" && finding.frames !== undefined);
    const reach = owner?.frames?.length ? REPEAT_REACH : REACH;
    if (isStack && owner && (finding.start ?? finding.lines[0]) <= ownerEnd + reach) {
      if (!owner.frames?.length) {
        owner.frames = finding.frames;
        owner.stack = { start: finding.start ?? finding.lines[0], end: finding.end };
      }
      owner.pass ??= finding.pass;
      owner.tool ??= finding.tool;
      owner.command ??= finding.command;
      ownerEnd = finding.end;
      continue;
    }
    const kept: Finding = { ...finding, role: finding.role === "stack" ? "cause" : finding.role };
    result.push(kept);
    if (ownsStack(kept)) [owner, ownerEnd] = [kept, kept.end];
  }
  return result;
}

function ownsStack({ kind, role }: Finding): boolean {
  return role === "cause" && ["crash", "sanitizer", "infrastructure", "timeout"].includes(kind);
}
