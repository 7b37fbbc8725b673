import { createHash } from "node:crypto";
import { basename } from "node:path/posix";
import type { EditedLine } from "../verdict/change.js";
import type { Signal } from "../verdict/signals/signal.js";
import { code, link, md, own, type Phrase } from "./markdown.js";

/** One sentence, linked to the line. `diff` is the page that shows the change's patch. */
export function describeSignal(signal: Signal, diff: string | null): Phrase {
  const file = (path: string, anchor = "") =>
    link(code(basename(path)), diffUrl(diff, path, anchor));
  const edited = ({ path, type, line }: EditedLine) =>
    file(path, `${type === "add" ? "R" : "L"}${line}`);

  switch (signal.rule) {
    case "edits-file":
      return md`It edits ${file(signal.path, signal.line ? `R${signal.line}` : "")}, where this fails.`;
    case "edits-frame":
      return md`It edits ${file(signal.path)}, which is near the top of the stack.`;
    case "edits-namesake":
      return md`It edits a file named ${file(signal.path)}, and the log names one without its directory.`;
    case "edits-test":
      return md`It edits the failing test, ${file(signal.path)}.`;
    case "edits-directory":
      return md`It edits ${link(code(signal.directory), diffUrl(diff, signal.path, ""))}, the directory of the failing code.`;
    case "adds-message":
      return md`It adds this very message, in ${edited(signal.edit)}.`;
    case "edits-symbol":
      return md`It ${own(signal.edit.type === "add" ? "adds" : "removes")} a line with ${code(signal.name)}, in ${edited(signal.edit)}.`;
    case "shares-identifier":
      return md`${code(signal.name)} is in both the error and its patch to ${edited(signal.edit)}.`;
  }
}

/** GitHub anchors a file's diff by the SHA-256 of its path. */
function diffUrl(diff: string | null, path: string, line: string): string | null {
  return diff && `${diff}#diff-${createHash("sha256").update(path).digest("hex")}${line}`;
}
