import { basename } from "node:path/posix";
import type { Failure } from "../../log/failure.js";
import type { EditedLine } from "../change.js";
import { stemOf } from "../match-path.js";
import type { Clues } from "./read-clues.js";
import { onlyOf, type Edits } from "./read-edits.js";
import { wordsOf } from "./read-names.js";
import type { Link } from "./signal.js";

const IMPORT = /^\s*(?:#\s*include|import|from|use|using|require)\b(.*)/;
const UNDECLARED =
  /undeclared|not (?:been )?declared|implicit declaration|unknown type name|does not name a type|incomplete type|in namespace|not a member of/;
/** Clang suggests no header. These hold the standard names that go missing most often. */
const STANDARD_NAMES = new Map(
  Object.entries({
    algorithm: /^(?:min|max|(?:stable_)?sort|(?:find|remove|count)(?:_if)?|(?:all|any|none)_of)$/,
    functional: /^(?:function|bind)$/,
    limits: /^(?:numeric_limits|U?(?:INT|LONG)_M(?:AX|IN))$/,
    memory: /^(?:(?:unique|shared|weak)_ptr|make_(?:unique|shared))$/,
    stdint: /^u?int(?:\d+|ptr)_t$/,
    stdio: /^(?:(?:f|s|sn)?printf|FILE|std(?:err|out))$/,
    stdlib: /^(?:(?:m|c|re)alloc|free|abort|exit|getenv|strtou?l)$/,
    string: /^(?:mem(?:cpy|set|cmp|move)|str(?:n?len|n?cmp|n?cpy|chr)|to_string)$/,
  }),
);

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
  const edit = onlyOf("add", found);
  if (!edit) return [];
  const signal = { rule: "shares-identifier", edit, name } as const;
  return [{ signal, measure: "name", value: 0.6, fact: `include ${name}` }];
}

/** The patch drops an include or an import that may have brought the missing name. */
function linkDropped(imports: EditedLine[], clues: Clues): Link[] {
  const { isMissing, subjects, mentions, wording, text } = clues;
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
  const sure = dropped.find(
    (edit) =>
      bringsName(edit.text, name, text) &&
      (failing.includes(basename(edit.path)) || ofHeaders.includes(edit)),
  );
  const edit = sure ?? likely ?? (UNDECLARED.test(wording) ? ofHeaders[0] : undefined);
  if (!edit) return [];
  const signal = { rule: "removes-import", edit, name } as const;
  const fact = `import ${edit.text.trim()}`;
  if (!sure) return [{ signal, measure: likely ? "removal" : "name", value: 0.4, fact }];
  // Only the failing file and its own header are known to be compiled with it.
  const isIncluded = failing.some((file) => stemOf(file) === stemOf(basename(sure.path)));
  const link = { signal, measure: "removal", value: 1, fact } as const;
  return [isIncluded ? { ...link, redeclares: { name } } : link];
}

/** The header is named after the missing name, or is the one that the compiler suggests. */
function bringsName(include: string, name: string, log: string): boolean {
  const header = /#\s*include\s*[<"](.+?)[>"]/.exec(include)?.[1];
  if (header === undefined) return false;
  const stem = stemOf(basename(header)).replace(/^c(?=str|std|math|limits|assert|errno)/, "");
  const suggested = [`<${header}>`, `<c${stem}>`, `<${stem}.h>`].some((each) => log.includes(each));
  return stem === name.toLowerCase() || suggested || STANDARD_NAMES.get(stem)?.test(name) === true;
}
