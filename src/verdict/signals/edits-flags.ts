import type { Failure } from "../../log/failure.js";
import type { EditedLine } from "../change.js";
import type { Link } from "./signal.js";

const WARNING_NAME = /(?:-Werror=|-W(?!error\b))([a-z][\w+-]*)=?\]/;
const WARNING = /\[-W/;
/** A compiler's own flags, and Meson's and GN's ways to set them. */
const FLAGS =
  /(?<![\w-])(?:-W(?!l,)[a-z]|-std=|\/[Ww][deX\d]|warning_level|werror|(?:cflags|configs) [-+]?=)/;

/** New flags make a warning of code that nobody touched. `lines` are the edits to build files. */
export function linkFlags({ kind, message, location }: Failure, lines: EditedLine[]): Link[] {
  if (kind !== "compile-error" || !location || !WARNING.test(message)) return [];
  const name = WARNING_NAME.exec(message)?.[1] ?? "";
  const enabling = name && findEnabling(name, lines);
  if (enabling) {
    const signal = { rule: "edits-symbol", edit: enabling, name } as const;
    return [{ signal, measure: "removal", value: 1, fact: "warning", redeclares: { name: null } }];
  }
  const silences = ({ type, text }: EditedLine) => type === "add" && /-Wno-|\/wd/.test(text);
  const edit = lines.find((line) => FLAGS.test(line.text) && !silences(line));
  if (!edit) return [];
  const signal = { rule: "edits-flags", edit } as const;
  return [{ signal, measure: "name", value: 0.6, fact: "flags" }];
}

/** The line that turns this very warning on, or that no longer turns it off. */
function findEnabling(warning: string, lines: EditedLine[]): EditedLine | undefined {
  const only = (type: EditedLine["type"], flag: RegExp) => {
    const found = lines.filter(({ text }) => flag.test(text));
    return found.every((line) => line.type === type) ? found[0] : undefined;
  };
  const name = String.raw`${warning.replaceAll("+", "\\+")}(?![\w-])`;
  return (
    only("add", new RegExp(`-W(?:error=)?${name}`)) ??
    only("del", new RegExp(`-Wno-(?:error=)?${name}`))
  );
}
