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
  const place = ({ path, line, nearest }: Extract<Signal, { nearest: unknown }>) =>
    nearest ? edited(nearest) : file(path, line ? `R${line}` : "");

  switch (signal.rule) {
    case "adds-failing-line":
      return md`It adds the line that the error quotes, in ${edited(signal.edit)}.`;
    case "removes-file":
      if (signal.movedTo === undefined)
        return md`It deletes ${file(signal.path)}, which the error says is missing.`;
      return md`It moves ${code(signal.path)}, which the error says is missing, to ${link(code(signal.movedTo), diffUrl(diff, signal.movedTo, ""))}.`;
    case "edits-file":
      if (signal.isNoted) return md`It edits ${place(signal)}, on a line that the error refers to.`;
      return md`It edits ${place(signal)}, ${describeDistance(signal.line, signal.nearest)} this fails.`;
    case "edits-frame":
      return md`It edits ${place(signal)}, which is near the top of the stack.`;
    case "edits-namesake":
      return md`It edits a file named ${place(signal)}, and the log names one without its directory.`;
    case "edits-related-file":
      return md`It edits ${place(signal)}, which the log names with the error.`;
    case "edits-test":
      return md`It edits the failing test, ${file(signal.path)}.`;
    case "edits-test-case":
      return md`It edits a line with the failing test's name, ${code(signal.name)}, in ${edited(signal.edit)}.`;
    case "edits-named-module":
      return md`It edits ${file(signal.path)}, and the log names ${code(signal.name)}.`;
    case "edits-companion":
      return md`It edits ${file(signal.path)}, which belongs with the failing ${code(basename(signal.failingFile))}.`;
    case "edits-build-file":
      return md`It edits ${file(signal.path)}, a build file above the failing ${code(basename(signal.failingFile))}.`;
    case "edits-flags":
      return md`It changes the compiler's flags in ${edited(signal.edit)}, and the error is a warning.`;
    case "removes-build-input":
      return md`It takes ${code(signal.edit.text.trim())} out of ${edited(signal.edit)}, and with it perhaps what is missing.`;
    case "edits-directory":
      return md`It edits ${link(code(signal.directory), diffUrl(diff, signal.path, ""))}, the directory of the failing code.`;
    case "edits-tested-code":
      return md`It edits ${link(code(signal.path), diffUrl(diff, signal.path, ""))}, in the area that ${code(signal.test)} tests.`;
    case "edits-test-support":
      return md`It edits ${file(signal.path)}, which ${code(signal.test)} may read.`;
    case "adds-message":
      return md`It adds this very message, in ${edited(signal.edit)}.`;
    case "adds-logged-message":
      return md`It adds a message that the log quotes, in ${edited(signal.edit)}.`;
    case "removes-message":
      return md`It removes a message that the log quotes, from ${edited(signal.edit)}.`;
    case "edits-symbol":
      return md`It ${own(signal.edit.type === "add" ? "adds" : "removes")} a line with ${code(signal.name)}, in ${edited(signal.edit)}.`;
    case "edits-called-function":
      return md`It edits ${code(signal.name)} in ${edited(signal.edit)}, which the failing check calls.`;
    case "edits-named-function":
      return md`It edits the function ${code(signal.name)} in ${edited(signal.edit)}, which the log shows at work.`;
    case "edits-named-type":
      return md`It edits the type ${code(signal.name)} in ${edited(signal.edit)}, which the error names.`;
    case "edits-running-pass":
      return md`It edits ${file(signal.path)}, which may be part of ${code(signal.name)}, the pass that was running.`;
    case "edits-used-declaration":
      return md`It changes a declaration of ${code(signal.name)} in ${edited(signal.edit)}, and the failing line uses that name.`;
    case "guards-name":
      return md`It puts a declaration of ${code(signal.name)} behind ${code(signal.edit.text.trim())}, in ${edited(signal.edit)}.`;
    case "adds-pure-virtual":
      return md`It adds a pure virtual function in ${edited(signal.edit)}, and the error is about an abstract class.`;
    case "removes-use":
      return md`It takes away a use of ${code(signal.name)} in ${edited(signal.edit)}, and the error calls that name unused.`;
    case "edits-record":
      return md`It ${own(signal.edit.type === "add" ? "adds" : "removes")} a record in ${edited(signal.edit)} from which ${code(signal.name)} may be generated.`;
    case "enables-warning":
      return md`It turns on ${code(`-W${signal.name}`)}, the warning that fails, in ${edited(signal.edit)}.`;
    case "removes-import":
      return md`It removes ${code(signal.edit.text.trim())} from ${edited(signal.edit)}, which may have brought ${code(signal.name)}.`;
    case "shares-identifier":
      return md`${code(signal.name)} is in both the error and its patch to ${edited(signal.edit)}.`;
  }
}

function describeDistance(line: number | null, nearest: EditedLine | null): Phrase {
  if (line === null || nearest === null) return md`where`;
  const distance = Math.abs(nearest.newLine - line);
  if (distance === 0) return md`on the line where`;
  const side = nearest.newLine < line ? "above" : "below";
  return md`${distance} ${own(distance === 1 ? "line" : "lines")} ${own(side)} where`;
}

/** GitHub anchors a file's diff by the SHA-256 of its path. */
function diffUrl(diff: string | null, path: string, line: string): string | null {
  return diff && `${diff}#diff-${createHash("sha256").update(path).digest("hex")}${line}`;
}
