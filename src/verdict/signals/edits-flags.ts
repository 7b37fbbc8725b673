import { dirname } from "node:path/posix";
import type { Failure } from "../../log/failure.js";
import type { EditedLine } from "../change.js";
import { normalizePath } from "../match-path.js";
import { linesOfBuildFiles, onlyOf, type Edits } from "./read-edits.js";
import type { Link } from "./signal.js";

const WARNING = /\[-W/;
const WARNING_NAME = /(?:-Werror=|-W(?!error\b))([a-z][\w+-]*)=?\]/;
/** A compiler's own flags, and Meson's and GN's ways to set them. */
const FLAGS =
  /(?<![\w-])(?:-W(?!l,)[a-z]|-std=|\/[Ww][deX\d]|warning_level|werror|(?:cflags|configs) [-+]?=)/;
/** The build files in such a folder serve all the code beside it. */
const SHARED_SETTINGS = /\/(?:cmake|build|mk|config)\/.*/;

/** New flags make a warning of code that nobody touched. */
export function linkFlags({ kind, message, location }: Failure, edits: Edits): Link[] {
  if (kind !== "compile-error" || !location || !WARNING.test(message)) return [];
  const lines = linesOfBuildFiles(edits);
  const name = WARNING_NAME.exec(message)?.[1] ?? "";
  const governing = lines.filter(({ path }) => governs(path, normalizePath(location.file)));
  const enabling = name && findEnabling(name, governing);
  if (enabling) {
    const signal = { rule: "enables-warning", edit: enabling, name } as const;
    return [{ signal, measure: "removal", value: 1, fact: "warning", redeclares: { name: null } }];
  }
  const silences = ({ type, text }: EditedLine) => type === "add" && /-Wno-|\/wd/.test(text);
  const edit = lines.find((line) => FLAGS.test(line.text) && !silences(line));
  if (!edit) return [];
  const signal = { rule: "edits-flags", edit } as const;
  return [{ signal, measure: "name", value: 0.6, fact: "flags" }];
}

function governs(buildFile: string, source: string): boolean {
  const folder = dirname(buildFile) === "." ? "/" : `/${dirname(buildFile)}/`;
  return `/${source}`.includes(folder.replace(SHARED_SETTINGS, "/"));
}

/** The line that turns this very warning on, or that no longer turns it off. */
function findEnabling(warning: string, lines: EditedLine[]): EditedLine | undefined {
  const withFlag = (prefix: string) => {
    const flag = new RegExp(
      String.raw`${prefix}(?:error=)?${warning.replaceAll("+", "\\+")}(?![\w-])`,
    );
    return lines.filter(({ text }) => flag.test(text));
  };
  return onlyOf("add", withFlag("-W")) ?? onlyOf("del", withFlag("-Wno-"));
}
