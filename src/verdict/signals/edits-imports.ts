import { basename } from "node:path/posix";
import type { Failure } from "../../log/failure.js";
import type { EditedLine } from "../change.js";
import type { Clues } from "./read-clues.js";
import type { Edits } from "./read-edits.js";
import { wordsOf } from "./read-names.js";
import type { Link } from "./signal.js";

const IMPORT = /^\s*(?:#\s*include|import|from|use|using|require)\b(.*)/;
const UNDECLARED =
  /undeclared|not (?:been )?declared|implicit declaration|unknown type name|does not name a type|incomplete type|in namespace|not a member of/;

/** Links from a failure to the includes and imports that a patch adds or drops. */
export function linkImports({ editsByName }: Edits, clues: Clues, failure: Failure): Link[] {
  const imports = ["include", "import", "use", "using", "require"]
    .flatMap((keyword) => editsByName.get(keyword) ?? [])
    .filter(({ text }) => IMPORT.test(text));
  return [...linkAdded(imports, failure), ...linkDropped(imports, clues)];
}

/** A header that is unfit for some builder fails only once something includes it there. */
function linkAdded(imports: EditedLine[], { kind, location }: Failure): Link[] {
  if (kind !== "compile-error" || !location) return [];
  const name = basename(location.file);
  const found = imports.filter(({ text }) => text.split(/[/<>"]/).includes(name));
  const [edit] = found;
  if (!edit || found.some(({ type }) => type === "del")) return [];
  const signal = { rule: "shares-identifier", edit, name } as const;
  return [{ signal, measure: "name", value: 0.6, fact: `include ${name}` }];
}

/** The patch drops an include or an import that may have brought the missing name. */
function linkDropped(imports: EditedLine[], clues: Clues): Link[] {
  const { isMissing, subjects, mentions, wording } = clues;
  const [name] = subjects;
  if (!isMissing || name === undefined) return [];
  const keyOf = ({ path, text }: EditedLine) => `${path} ${text.replace(/\W/g, "")}`;
  const kept = new Set(imports.filter(({ type }) => type === "add").map(keyOf));
  const failing = mentions.filter(({ role }) => role === "error").map(({ file }) => basename(file));
  const words = wordsOf(name).filter((word) => word.length > 2);
  const dropped = imports.filter((each) => each.type === "del" && !kept.has(keyOf(each)));
  // Whatever includes a header may have relied on that header's own includes.
  const ofHeaders = dropped.filter(({ path }) => /\.h\w*$|(?:^|\/)include\//.test(path));
  const likely =
    dropped.find(({ path }) => failing.includes(basename(path))) ??
    ofHeaders.find(
      ({ text }) => words.filter((word) => text.toLowerCase().includes(word)).length >= 2,
    );
  const edit = likely ?? (UNDECLARED.test(wording) ? ofHeaders[0] : undefined);
  if (!edit) return [];
  const signal = { rule: "removes-import", edit, name } as const;
  const fact = `import ${edit.text.trim()}`;
  return [{ signal, measure: likely ? "removal" : "name", value: 0.4, fact }];
}
